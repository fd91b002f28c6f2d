/** The script of a Web Worker, which becomes either a lead or a helper. */
import { expose, type Remote, transfer } from "comlink";
import { type Call, type Caller, type Outcome, runCall } from "./call.ts";
import { Engine } from "./engine.ts";
import { problemOf } from "./error.ts";
import { openFolder } from "./opfs.ts";
import { Pool, serveOrders } from "./pool.ts";
import { BlobStorage } from "./storage.ts";

/** What a lead may ask of the page's thread. */
export interface Owner extends Caller {
  /** Starts a helper, and returns the port to it. */
  spawn(): Promise<MessagePort>;
  /** Returns the name of the call's folder, which is then held for it. */
  claim(): Promise<string>;
}

/** Results of inputs up to this size are Blobs, which are quicker to make than files. */
const SMALL_INPUT = 2 << 20;

let engine: Promise<Engine>;
let owner: Remote<Owner>;
const pool = new Pool(() => owner.spawn());

const roles = {
  help: (module: WebAssembly.Module, port: MessagePort): Promise<void> => serveOrders(module, port),

  async lead(module: WebAssembly.Module, page: Owner): Promise<void> {
    owner = page as unknown as Remote<Owner>;
    engine = Engine.start(module);
    await engine;
  },

  async run(call: Call): Promise<Outcome> {
    const scratch = openFolder(() => owner.claim());
    const small = call.blobs.reduce((sum, blob) => sum + (blob?.size ?? Number.POSITIVE_INFINITY), 0) <= SMALL_INPUT;
    const caller: Caller = {
      pull: (source) => owner.pull(source),
      open: (file) => owner.open(file),
      send: (sink, bytes) => owner.send(sink, transfer(bytes, [bytes])),
      end: (sink) => owner.end(sink),
      progress: (progress) => void owner.progress(progress),
    };
    try {
      return await runCall(await engine, call, caller, { scratch, results: small ? new BlobStorage() : scratch, pool });
    } catch (error) {
      return { problem: problemOf(error), memoryBytes: 0, reusable: false };
    }
  },

  cancel: async (): Promise<void> => (await engine).cancel(),
  warm: (helpers: number): void => void pool.ready(helpers),
};

export type Roles = typeof roles;

expose(roles);
