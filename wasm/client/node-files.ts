import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { open, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import type { Storage, StoredFile } from "./storage.ts";
import type { Input } from "./types.ts";

/**
 * Makes an Input of a file on disk. Prefer it to `fs.openAsBlob`, which is
 * slower, and which in Node 20 gives a wrong size from 4 GiB on.
 */
export async function openFile(path: string | URL): Promise<Input> {
  const file = typeof path === "string" ? resolve(path) : fileURLToPath(path);
  const name = basename(file);
  const opened = await stat(file);
  if (!opened.isFile() || opened.size === 0) {
    return { name, data: Readable.toWeb((await open(file)).createReadStream()) as ReadableStream<Uint8Array> };
  }
  return { name, data: blobOf(opened.size, async (start, end) => readUnchanged(file, opened, start, end)) };
}

/** Opens the file for each read, so that an Input needs no closing. */
function readUnchanged(path: string, opened: fs.Stats, start: number, end: number): ArrayBuffer {
  const descriptor = fs.openSync(path, "r");
  try {
    const bytes = Buffer.allocUnsafeSlow(Math.max(Math.min(end, opened.size) - start, 0));
    const count = readFully(descriptor, bytes, start);
    const { ino, size, mtimeMs } = fs.fstatSync(descriptor);
    if (count < bytes.length || ino !== opened.ino || size !== opened.size || mtimeMs !== opened.mtimeMs) {
      throw new DOMException("the file changed", "NotReadableError");
    }
    return bytes.buffer;
  } finally {
    fs.closeSync(descriptor);
  }
}

function readFully(descriptor: number, into: Uint8Array, offset: number): number {
  let done = 0;
  for (let count = 1; count > 0 && done < into.length; done += count) {
    count = fs.readSync(descriptor, into, done, into.length - done, offset + done);
  }
  return done;
}

/** As much of a Blob as the client uses. */
export function blobOf(size: number, read: (start: number, end: number) => Promise<ArrayBuffer>): Blob {
  const slice = (start: number, end: number) => ({ arrayBuffer: () => read(start, end) });
  return { size, slice, ...slice(0, size) } as Blob;
}

/**
 * Scratch files in the temporary folder. Each loses its name as soon as it is
 * open, so the system takes its space back however the process ends.
 */
export class TemporaryFiles implements Storage {
  readonly #open = new Set<() => void>();

  constructor(private readonly pause: () => Promise<void>) {}

  create(name: string): StoredFile {
    // No folder is made for it, since Windows cannot remove one while a file in it is open.
    const path = join(tmpdir(), `rowmill-${randomUUID()}${name}`);
    const descriptor = fs.openSync(path, "wx+", 0o600);
    fs.unlinkSync(path);
    const close = () => void (this.#open.delete(close) && fs.closeSync(descriptor));
    this.#open.add(close);
    return {
      read: (into, offset) => this.pause().then(() => readFully(descriptor, into(), offset)),
      write(lent, offset) {
        const bytes = lent();
        for (let done = 0; done < bytes.length; ) {
          done += fs.writeSync(descriptor, bytes, done, bytes.length - done, offset + done);
        }
        return bytes.length;
      },
      close,
    };
  }

  remove(): void {}

  blob(): never {
    throw new Error("a scratch file is no result");
  }

  /** Closes what a crashed engine left open. */
  close(): void {
    for (const close of this.#open) close();
  }
}
