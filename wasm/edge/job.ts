import { runCall } from "../client/call.ts";
import { Client } from "../client/client.ts";
import { Engine } from "../client/engine.ts";
import { RowmillError } from "../client/error.ts";
import { formats } from "../client/generated.ts";
import type { Flags, Recipe } from "../client/types.ts";
import { type Download, download } from "./download.ts";
import { Lease, type Slot } from "./lease.ts";
import { ENGINE_ENV, MAIN_SLOT, PATIENCE_SECONDS, RESOURCES, SPARE_SLOT } from "./limits.ts";
import { busy, ELSEWHERE, mebibytes, Refusal } from "./refusal.ts";
import compiled from "./rowmill.wasm";
import { Store } from "./store.ts";
import { Upload } from "./upload.ts";

type Method = "convert" | "inspect";

/** One request to convert or inspect, from its slot to the removal of what it stored. */
export class Job {
  readonly #lease: Lease;
  readonly #store: Store;
  readonly #upload: Upload;

  constructor(
    private readonly request: Request,
    env: EdgeEnv,
  ) {
    this.#lease = new Lease((Number(env.ROWMILL_PATIENCE) || PATIENCE_SECONDS) * 1000);
    this.#store = new Store(this.#lease, env.ROWMILL_BUCKET);
    this.#upload = new Upload(request, this.#lease);
  }

  /** Returns only once the engine has ended, so that the status can tell how. */
  async run(method: Method): Promise<Download> {
    // The answer is made after the upload's end, since a Lease waits for one transfer at a time.
    const answer = await this.#work(method).finally(() => this.#upload.discard());
    return answer();
  }

  async #work(method: Method): Promise<() => Download> {
    let slot: Slot | undefined;
    let engine: Engine | undefined;
    try {
      this.#upload.check();
      const query = new URL(this.request.url).searchParams;
      const output = formats.find(({ name }) => name === query.getAll("to").at(-1))?.write;
      const writesText = method === "inspect" || (output && !output.binary);
      slot = await this.#lease.enter(writesText ? [MAIN_SLOT, SPARE_SLOT] : [MAIN_SLOT]);
      engine = await Engine.start(compiled, ENGINE_ENV, slot.memory);
      const client = this.#clientOn(engine);
      const { configs, name, data, verify } = await this.#upload.open();
      const input = { name: query.get("name") ?? name ?? "", data };
      query.delete("name");
      const flags: Flags = Object.fromEntries([...query.keys()].map((flag) => [flag, query.getAll(flag)]));
      const options = { configs, flags, resources: RESOURCES, signal: this.request.signal };
      if (method === "inspect") {
        const recipe = await client.inspect(input, options);
        await verify();
        return () => ({ response: Response.json(recipe) });
      }
      const { recipe } = await client.ask<{ recipe: Recipe }>("configure", [], options);
      const rejecting = recipe.onError === "reject";
      const report = await client.convert(input, { ...options, rejects: rejecting || undefined });
      await verify();
      return () => download(report, rejecting, this.#lease);
    } catch (error) {
      this.#store.free();
      throw (slot && outOfMemory(error, slot)) ?? this.#upload.failure ?? this.#store.failure ?? error;
    } finally {
      engine?.stop();
      this.#lease.leave();
    }
  }

  #clientOn(engine: Engine): Client {
    return new Client({
      zone: () => undefined,
      helpers: 0,
      start: (call, caller) => ({
        outcome: runCall(engine, call, caller, { results: this.#store, scratch: this.#store }),
        cancel: () => engine.cancel(),
        dispose: async () => {},
      }),
    });
  }

  async end(): Promise<void> {
    try {
      await this.#store.clear();
    } finally {
      this.#lease.end();
    }
  }
}

/** Explains a crash by Go's last words. What outgrew the spare slot may yet fit the main one. */
function outOfMemory(error: unknown, slot: Slot): Refusal | undefined {
  if (
    !(
      error instanceof RowmillError &&
      error.kind === "bug" &&
      /out of memory|cannot allocate memory/.test(error.message)
    )
  )
    return undefined;
  if (slot.size !== MAIN_SLOT) return busy();
  const message = `the job needs more than the ${mebibytes(MAIN_SLOT.bytes)} of memory that the Worker has for one`;
  return new Refusal(413, message, `send fewer columns or smaller parts, or ${ELSEWHERE}`);
}
