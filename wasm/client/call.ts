import type { Answer, Area, Engine, Host } from "./engine.ts";
import { copyOf, type Pool } from "./pool.ts";
import { readBlob, type Storage, type StoredFile } from "./storage.ts";
import type { Progress, ResultFile } from "./types.ts";

/** A call as it travels to the engine's thread. */
export interface Call {
  method: string;
  /** The JSON of `wasm/calls.go`. */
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

/** Runs a call on the engine's thread. */
export async function runCall(engine: Engine, call: Call, caller: Caller, equipment: Equipment): Promise<Outcome> {
  const answer = await engine.call(call.method, call.request, hostFor(call, caller, equipment));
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

function hostFor(call: Call, caller: Caller, equipment: Equipment): Host {
  const files: StoredFile[] = [];
  const unread = new Map<number, Uint8Array>();
  const answers = new Map<number, Uint8Array>();
  const blobOf = (source: number) => call.blobs[source] as Blob;
  const fileOf = (handle: number) => files[handle] as StoredFile;
  let plan = "";
  let shown = { phase: "", at: 0 };

  return {
    lending: {
      read: (into, source, offset) => readBlob(blobOf(source), into, offset),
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
        await caller.send(sink, copyOf(bytes));
        return bytes().length;
      },
      readAt: (into, file, offset) => fileOf(file).read(into, offset),
      writeAt: (bytes, file, offset) => fileOf(file).write(bytes, offset),
      async order(bytes, id, task, source, offset, size) {
        const pool = equipment.pool as Pool;
        const ordersPlan = plan;
        let block: { data: ArrayBuffer; size: number } | { blob: Blob; size: number };
        if (source < 0) block = { data: copyOf(bytes), size: bytes().length };
        else if (pool.sharesBlobs) block = { blob: blobOf(source), size };
        else
          block = {
            data: await blobOf(source)
              .slice(offset, offset + size)
              .arrayBuffer(),
            size,
          };
        const answer = await pool.run(call.helpers, ordersPlan, { task, offset, ...block });
        answers.set(id, answer);
        return answer.length;
      },
      collect(into, id) {
        into().set(answers.get(id) as Uint8Array);
        answers.delete(id);
        return into().length;
      },
    },
    plain: {
      open: (file) => caller.open(JSON.parse(file)),
      end: (sink) => caller.end(sink),
      create: async (area, name) => files.push(await equipment[area].create(name)) - 1,
      close: (file) => fileOf(file).close(),
      remove: (area, name) => equipment[area].remove(name),
      helpers: () => equipment.pool?.ready(call.helpers) ?? 0,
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
  };
}
