import { BlobReader } from "./blob-reader.ts";
import { Buffers, type Bytes } from "./buffers.ts";
import type { Answer, Area, Engine, Host, Lent } from "./engine.ts";
import type { Pool } from "./pool.ts";
import type { Storage, StoredFile } from "./storage.ts";
import type { Progress, ResultFile } from "./types.ts";

/** A call as it travels to the engine's thread. */
export interface Call {
  method: string;
  /** The JSON of `core/host`. */
  request: object;
  /** The inputs, then the configurations. A stream has no Blob, and is pulled. */
  blobs: (Blob | undefined)[];
  helpers: number;
}

/** What stays on the caller's thread. */
export interface Caller {
  /** Returns a stream's next chunk, which is not empty, or undefined at its end. */
  pull(source: number): Promise<Uint8Array | undefined>;
  open(file: ResultFile): Promise<number>;
  send(sink: number, bytes: ArrayBuffer): Promise<void>;
  end(sink: number): Promise<void>;
  progress(progress: Progress): void;
}

export interface Outcome extends Answer {
  memoryBytes: number;
  /** Whether the engine and its helpers can take another call. */
  reusable: boolean;
}

/** What a platform gives the engine for one call. */
export interface Equipment extends Record<Area, Storage> {
  pool?: Pool;
}

/** An instance's memory never shrinks, so one that grew past this is dropped. */
const KEPT_MEMORY = 128 << 20;
const PROGRESS_INTERVAL_MS = 50;
/** Light work needs this many helpers to gain by them, since reading and writing keep two cores busy. */
const LIGHT_HELPERS = 3;

/** Runs a call on the engine's thread. */
export async function runCall(engine: Engine, call: Call, caller: Caller, equipment: Equipment): Promise<Outcome> {
  const host = hostFor(call, caller, equipment);
  const answer = await engine.call(call.method, call.request, host).finally(host.close);
  const files = (answer.result as { files?: (ResultFile & { path?: string })[] } | undefined)?.files;
  for (const file of files ?? []) {
    if (file.path) file.blob = await equipment.results.blob(file.path);
    delete file.path;
  }
  const memoryBytes = engine.memoryBytes + (equipment.pool?.memoryBytes ?? 0);
  const grown =
    Math.max(engine.memoryBytes, (equipment.pool?.memoryBytes ?? 0) / Math.max(call.helpers, 1)) > KEPT_MEMORY;
  return { ...answer, memoryBytes, reusable: engine.alive && equipment.pool?.sound !== false && !grown };
}

function hostFor(call: Call, caller: Caller, equipment: Equipment): Host & { close(): void } {
  const files: StoredFile[] = [];
  const unread = new Map<number, Uint8Array>();
  const answers = new Map<number, Bytes>();
  const buffers = new Buffers();
  const readers = call.blobs.map((blob) => blob && new BlobReader(blob, buffers));
  const readerOf = (source: number) => readers[source] as BlobReader;
  const handOver = (bytes: Bytes, into: Lent) => {
    into().set(bytes);
    buffers.give(bytes);
    return bytes.length;
  };
  const fileOf = (handle: number) => files[handle] as StoredFile;
  let plan = "";
  let shown = { phase: "", at: 0 };

  return {
    lending: {
      read: async (into, source, offset) => handOver(await readerOf(source).read(offset, into().length), into),
      pull(into, source) {
        const take = (chunk: Uint8Array = new Uint8Array()) => {
          const size = Math.min(chunk.length, into().length);
          into().set(chunk.subarray(0, size));
          unread.set(source, chunk.subarray(size));
          return size;
        };
        return unread.get(source)?.length ? take(unread.get(source)) : caller.pull(source).then(take);
      },
      async send(bytes, sink) {
        await caller.send(sink, bytes().slice().buffer);
        return bytes().length;
      },
      readAt: (into, file, offset) => fileOf(file).read(into, offset),
      writeAt: (bytes, file, offset) => fileOf(file).write(bytes, offset),
      async order(bytes, id, task, source, offset, size) {
        const ordersPlan = plan;
        const data = source < 0 ? buffers.take(bytes().length) : await readerOf(source).read(offset, size);
        if (source < 0) data.set(bytes());
        else if (data.length < size) throw new DOMException("a read fell short", "NotReadableError");
        const answer = await (equipment.pool as Pool).run(call.helpers, ordersPlan, task, data);
        answers.set(id, answer);
        return answer.length;
      },
      collect(into, id) {
        const answer = answers.get(id) as Bytes;
        answers.delete(id);
        return handOver(answer, into);
      },
    },
    plain: {
      open: (file) => caller.open(JSON.parse(file)),
      end: (sink) => caller.end(sink),
      create: async (area, name) => files.push(await equipment[area].create(name)) - 1,
      close: (file) => fileOf(file).close(),
      remove: (area, name) => equipment[area].remove(name),
      helpers: (light) => (light && call.helpers < LIGHT_HELPERS ? 0 : (equipment.pool?.ready(call.helpers) ?? 0)),
      plan(text) {
        plan = text;
      },
    },
    progress(progress) {
      const at = performance.now();
      if (progress.phase === shown.phase && progress.done !== progress.total && at - shown.at < PROGRESS_INTERVAL_MS)
        return;
      shown = { phase: progress.phase, at };
      caller.progress(progress);
    },
    close() {
      for (const reader of readers) reader?.close();
    },
  };
}
