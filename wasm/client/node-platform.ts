import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import { type Call, type Caller, type Outcome, runCall } from "./call.ts";
import { deviceZone, type Platform, type Running } from "./client.ts";
import { Engine } from "./engine.ts";
import { blobOf, TemporaryFiles } from "./node-files.ts";
import { Pool, type Port } from "./pool.ts";
import { BlobStorage } from "./storage.ts";
import { Turns } from "./turns.ts";

/** How to reach the engine's two files. */
export interface NodeAssets {
  compile(): Promise<WebAssembly.Module>;
  /** Starts the script built from `node-helper.ts`. */
  spawn(module: WebAssembly.Module): Worker;
}

const MOST_HELPERS = 6;
/** How many instances are kept warm, and how many calls on Blobs alone run at once. */
const INSTANCES = 4;
/** How long the engine may keep the event loop from timers and I/O, give or take a block. */
const BUSY_MS = 10;

/** Helper threads, which all calls share. They keep Node alive only while a call has them. */
class Threads {
  readonly pool: Pool;
  readonly #workers: Worker[] = [];
  #users = 0;
  /** A retired set takes no new calls, and ends with its last one. */
  retired = false;

  constructor(spawn: () => Worker) {
    this.pool = new Pool(async () => {
      const worker = spawn();
      const port: Port = { onmessage: null, postMessage: (message, moved) => worker.postMessage(message, moved) };
      worker.on("message", (data) => port.onmessage?.({ data } as MessageEvent));
      worker.on("error", (error) => this.pool.fail(error));
      this.#workers.push(worker);
      return port;
    });
  }

  async use<T>(work: (pool: Pool) => Promise<T>): Promise<T> {
    if (this.#users++ === 0) for (const worker of this.#workers) worker.ref();
    try {
      return await work(this.pool);
    } finally {
      for (const worker of --this.#users === 0 ? this.#workers : []) {
        if (this.retired) void worker.terminate();
        else worker.unref();
      }
    }
  }
}

/** Runs each call's coordinator on the caller's thread, and a large input's blocks on others. */
export class NodePlatform implements Platform {
  readonly helpers = availableParallelism() > 1 ? Math.min(availableParallelism(), MOST_HELPERS) : 0;
  readonly #idle: Engine[] = [];
  readonly #turns = new Turns(INSTANCES);
  #module: Promise<WebAssembly.Module> | undefined;
  #threads: Threads | undefined;
  #zone: { variable: string | undefined; name: string } | undefined;

  constructor(private readonly assets: NodeAssets) {}

  /** Asking Intl is a tenth of a small job, and Node's zone changes only with TZ. */
  zone(): string {
    const variable = process.env.TZ;
    if (!this.#zone || this.#zone.variable !== variable) this.#zone = { variable, name: deviceZone() };
    return this.#zone.name;
  }

  start(call: Call, caller: Caller): Running {
    const cancelled = new AbortController();
    const run = () => this.#run(call, caller, cancelled.signal);
    // A call with a stream may be waiting for another call, so it never queues.
    const queues = call.blobs.every(Boolean) && !(call.request as { streamed?: boolean }).streamed;
    const outcome = queues ? this.#turns.take(cancelled.signal).then((give) => run().finally(give)) : run();
    return { outcome, cancel: () => cancelled.abort(), dispose: async () => {} };
  }

  async #run(call: Call, caller: Caller, signal: AbortSignal): Promise<Outcome> {
    this.#module ??= this.assets.compile().catch((error) => {
      this.#module = undefined;
      throw error;
    });
    const module = await this.#module;
    const engine = this.#idle.pop() ?? (await Engine.start(module));
    if (!this.#threads || this.#threads.retired) this.#threads = new Threads(() => this.assets.spawn(module));
    const threads = this.#threads;
    const pause = pacer();
    const scratch = new TemporaryFiles(pause);
    const cancel = () => engine.cancel();
    let reusable = true;
    try {
      signal.throwIfAborted();
      signal.addEventListener("abort", cancel);
      return await threads.use(async (pool) => {
        reusable = false;
        const outcome = await runCall(engine, ...paced(call, caller, pause), {
          results: new BlobStorage(),
          scratch,
          pool,
        });
        reusable = outcome.reusable;
        threads.retired ||= !reusable;
        return outcome;
      });
    } finally {
      signal.removeEventListener("abort", cancel);
      scratch.close();
      if (reusable && this.#idle.length < INSTANCES) this.#idle.push(engine);
      else engine.stop();
    }
  }
}

/** Returns a function that lets the event loop turn, if it is due to. */
function pacer(): () => Promise<void> {
  let turned = performance.now();
  return async () => {
    if (performance.now() - turned < BUSY_MS) return;
    await setImmediate();
    turned = performance.now();
  };
}

/** Pauses before reads. Those from memory never leave the microtask queue, which would starve timers. */
function paced(call: Call, caller: Caller, pause: () => Promise<void>): [Call, Caller] {
  const blobs = call.blobs.map(
    (blob) => blob && blobOf(blob.size, (start, end) => pause().then(() => blob.slice(start, end).arrayBuffer())),
  );
  return [
    { ...call, blobs },
    {
      pull: (source) => pause().then(() => caller.pull(source)),
      open: (file) => caller.open(file),
      send: (sink, bytes) => caller.send(sink, bytes).then(pause),
      end: (sink) => caller.end(sink),
      progress: (progress) => caller.progress(progress),
    },
  ];
}
