import { proxy, type Remote, transfer, wrap } from "comlink";
import type { Call, Caller, Outcome } from "./call.ts";
import { deviceZone, type Platform, type Running } from "./client.ts";
import { crash } from "./error.ts";
import { Claim } from "./opfs.ts";
import type { Owner, Roles } from "./worker.ts";

/** How to reach the engine's two files. */
export interface Assets {
  compile(): Promise<WebAssembly.Module>;
  /** Starts the script built from `worker.ts`. */
  spawn(): Worker;
}

/** How long a cancelled engine has to clean up before its threads are ended. */
const CANCEL_GRACE_MS = 500;
const MOST_HELPERS = 6;

/** A lead worker and its helpers. They take one call at a time, and die together. */
class Team {
  readonly #workers: Worker[] = [];
  readonly #lead: Remote<Roles>;
  readonly #started: Promise<void>;
  #call: { caller: Caller; claim: Claim; fail(error: Error): void } | undefined;
  alive = true;

  constructor(
    private readonly assets: Assets,
    module: Promise<WebAssembly.Module>,
  ) {
    this.#lead = this.#spawn();
    const caller = () => (this.#call as { caller: Caller }).caller;
    const owner: Owner = {
      pull: (source) => caller().pull(source),
      open: (file) => caller().open(file),
      send: (sink, bytes) => caller().send(sink, bytes),
      end: (sink) => caller().end(sink),
      progress: (progress) => this.#call?.caller.progress(progress),
      claim: async () => {
        const { claim } = this.#call as { claim: Claim };
        await claim.hold();
        return claim.folder;
      },
      spawn: async () => {
        const { port1, port2 } = new MessageChannel();
        const compiled = await module;
        if (this.alive) await this.#spawn().help(compiled, transfer(port1, [port1]));
        return transfer(port2, [port2]);
      },
    };
    this.#started = module.then((compiled) => this.#lead.lead(compiled, proxy(owner)));
    this.#started.catch((error) => this.end(error));
  }

  #spawn(): Remote<Roles> {
    const worker = this.assets.spawn();
    worker.onerror = (event) => this.end(event.message ?? "its worker could not be started");
    this.#workers.push(worker);
    return wrap<Roles>(worker);
  }

  async warm(helpers: number): Promise<void> {
    await this.#started;
    await this.#lead.warm(helpers);
  }

  run(call: Call, caller: Caller, claim: Claim): Promise<Outcome> {
    return new Promise<Outcome>((resolve, fail) => {
      this.#call = { caller, claim, fail };
      this.#started.then(() => this.#lead.run(call)).then(resolve, (error) => this.end(error));
    }).finally(() => {
      this.#call = undefined;
    });
  }

  cancel(): void {
    const call = this.#call;
    this.#started.then(() => (call === this.#call ? this.#lead.cancel() : undefined)).catch(() => {});
    setTimeout(() => call && call === this.#call && this.end("it was cancelled"), CANCEL_GRACE_MS);
  }

  end(cause: unknown): void {
    this.alive = false;
    for (const worker of this.#workers) worker.terminate();
    this.#call?.fail(crash(cause));
  }
}

/** Runs each call in a Web Worker of its own, and keeps one warm for the next. */
export class BrowserPlatform implements Platform {
  readonly helpers = navigator.hardwareConcurrency > 1 ? Math.min(navigator.hardwareConcurrency, MOST_HELPERS) : 0;
  readonly zone = deviceZone;
  #module: Promise<WebAssembly.Module> | undefined;
  #idle: Team | undefined;
  #calls = 0;

  constructor(private readonly assets: Assets) {}

  #team(): Team {
    this.#module ??= this.assets.compile().catch((error) => {
      this.#module = undefined;
      throw error;
    });
    return this.#idle?.alive ? this.#idle : new Team(this.assets, this.#module);
  }

  /** Starts the engine ahead of a call, with its helpers if the call will be large. One at work will be warm. */
  warm(large = false): Promise<void> {
    if (this.#calls > 0) return Promise.resolve();
    this.#idle = this.#team();
    return this.#idle.warm(large ? this.helpers : 0);
  }

  start(call: Call, caller: Caller): Running {
    const team = this.#team();
    const claim = new Claim();
    this.#idle = undefined;
    let over = false;
    this.#calls++;
    const ended = team.run(call, caller, claim).finally(() => this.#calls--);
    const outcome = ended.then((outcome) => {
      over = true;
      if (outcome.reusable && !this.#idle?.alive) this.#idle = team;
      else team.end("it is no longer needed");
      return outcome;
    });
    return { outcome, cancel: () => over || team.cancel(), dispose: () => claim.release() };
  }
}
