import { runCall } from "../client/call.ts";
import { Client } from "../client/client.ts";
import { Engine } from "../client/engine.ts";
import type { Flags, Recipe } from "../client/types.ts";
import { type Download, download } from "./download.ts";
import { Lease } from "./lease.ts";
import { GO_ENV, PATIENCE_SECONDS, RESOURCES } from "./limits.ts";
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
    let engine: Engine | undefined;
    try {
      this.#upload.check();
      engine = await Engine.start(compiled, GO_ENV, await this.#lease.enter());
      const client = this.#clientOn(engine);
      const query = new URL(this.request.url).searchParams;
      const { configs, name, data, verify } = await this.#upload.open();
      const input = { name: query.get("name") ?? name ?? "", data };
      query.delete("name");
      const flags: Flags = Object.fromEntries([...query.keys()].map((flag) => [flag, query.getAll(flag)]));
      const options = { configs, flags, resources: RESOURCES };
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
      throw this.#upload.failure ?? this.#store.failure ?? error;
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
