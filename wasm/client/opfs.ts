import type { Lent } from "./engine.ts";
import { BlobStorage, type Storage, type StoredFile } from "./storage.ts";

/** Each job has a folder in this one, and holds a Web Lock of the same name while it needs it. */
const ROOT = "rowmill-jobs";

async function jobFolders(): Promise<FileSystemDirectoryHandle> {
  return (await navigator.storage.getDirectory()).getDirectoryHandle(ROOT, { create: true });
}

/** A job's claim on its folder, made on the thread that outlives its worker. */
export class Claim {
  readonly folder = `${Date.now()}-${Math.random().toString(36).slice(2)}`;
  #unlock: (() => void) | undefined;

  /** Keeps other tabs' sweeps away from the folder. */
  hold(): Promise<void> {
    return new Promise((held, failed) => {
      navigator.locks
        .request(`${ROOT}/${this.folder}`, () => {
          held();
          return new Promise<void>((unlock) => {
            this.#unlock = unlock;
          });
        })
        .catch(failed);
    });
  }

  /** Deletes the folder. A terminated worker's handles take a moment to close. */
  async release(): Promise<void> {
    const unlock = this.#unlock;
    if (!unlock) return;
    this.#unlock = undefined;
    for (let wait = 25; wait < 8000 && !(await removeFolder(this.folder)); wait *= 2) {
      await new Promise((later) => setTimeout(later, wait));
    }
    unlock();
  }
}

async function removeFolder(name: string): Promise<boolean> {
  try {
    await (await jobFolders()).removeEntry(name, { recursive: true });
    return true;
  } catch (error) {
    return (
      (error as Error).name !== "NoModificationAllowedError" && (error as Error).name !== "InvalidModificationError"
    );
  }
}

/** Deletes the folders that no living tab holds, unless `spare`, told when one was made, says to wait. */
export async function sweep(spare: (made: number) => boolean = () => false): Promise<void> {
  const folders = await jobFolders().catch(() => undefined);
  for await (const name of folders?.keys() ?? []) {
    if (spare(Number.parseInt(name, 10))) continue;
    await navigator.locks.request(`${ROOT}/${name}`, { ifAvailable: true }, (lock) => lock && removeFolder(name));
  }
}

/** Stores a stream from the page's thread, until `dispose`. Where files are refused, it becomes a Blob. */
export async function stage(stream: ReadableStream<Uint8Array>): Promise<{ blob: Blob; dispose(): Promise<void> }> {
  const claim = new Claim();
  const dispose = () => claim.release();
  const create = async () => {
    const folders = await jobFolders();
    await claim.hold();
    const folder = await folders.getDirectoryHandle(claim.folder, { create: true });
    const file = await folder.getFileHandle("staged", { create: true });
    return { file, writable: await file.createWritable() };
  };
  try {
    const created = await create().catch(() => undefined);
    if (!created) return { blob: await new Response(stream).blob(), dispose };
    await stream.pipeTo(created.writable);
    return { blob: await created.file.getFile(), dispose };
  } catch (error) {
    await dispose();
    throw error;
  }
}

/**
 * A job's folder in the origin's private file system, for a worker. Where that
 * is refused, as from file:// or in a private window, the files are Blobs.
 */
export function openFolder(claim: () => Promise<string>): Storage {
  let opened: Promise<[Storage, StoredFile]> | undefined;
  // A browser may give the folder and refuse only its files, so the first file decides.
  const open = async (first: string): Promise<[Storage, StoredFile]> => {
    try {
      const folders = await jobFolders();
      const storage = new OpfsStorage(await folders.getDirectoryHandle(await claim(), { create: true }));
      return [storage, await storage.create(first)];
    } catch (error) {
      if ((error as Error).name === "QuotaExceededError") throw error;
      const storage = new BlobStorage();
      return [storage, storage.create(first)];
    }
  };
  const storage = async () => ((await opened) as [Storage, StoredFile])[0];
  return {
    async create(name) {
      if (opened) return (await storage()).create(name);
      opened = open(name);
      return (await opened)[1];
    },
    remove: async (name) => (await storage()).remove(name),
    blob: async (name) => (await storage()).blob(name),
  };
}

class OpfsStorage implements Storage {
  /** If Chromium collects a file's handle while the file is being opened, that never ends. */
  readonly #opening = new Set<FileSystemFileHandle>();

  constructor(private readonly folder: FileSystemDirectoryHandle) {}

  async create(name: string): Promise<StoredFile> {
    const file = await this.folder.getFileHandle(name, { create: true });
    this.#opening.add(file);
    const handle = await file.createSyncAccessHandle().finally(() => this.#opening.delete(file));
    return {
      read: (into: Lent, at: number) => handle.read(into(), { at }),
      write: (bytes: Lent, at: number) => {
        const written = handle.write(bytes(), { at });
        if (written !== bytes().length) throw new DOMException("a write fell short", "QuotaExceededError");
        return written;
      },
      close: () => handle.close(),
    };
  }

  remove(name: string): Promise<void> {
    return this.folder.removeEntry(name);
  }

  async blob(name: string): Promise<Blob> {
    return (await this.folder.getFileHandle(name)).getFile();
  }
}
