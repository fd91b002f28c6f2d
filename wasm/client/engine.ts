import createGo from "go-runtime";
import { crash, problemOf } from "./error.ts";
import type { Problem, Progress } from "./types.ts";

export type Awaitable<T> = T | Promise<T>;

/**
 * Returns a stretch of the engine's memory. The memory may grow and move at any
 * await, so call it anew after one, and copy what must outlive the operation.
 */
export type Lent = () => Uint8Array<ArrayBuffer>;

/** What the engine asks of JavaScript during a call: the other side of `wasm/caller.go`. */
export interface Host {
  /** Operations that read or fill lent memory. Each gives a count of bytes. */
  lending: {
    read(into: Lent, source: number, offset: number): Awaitable<number>;
    pull(into: Lent, source: number): Awaitable<number>;
    send(bytes: Lent, sink: number): Awaitable<number>;
    readAt(into: Lent, file: number, offset: number): Awaitable<number>;
    writeAt(bytes: Lent, file: number, offset: number): Awaitable<number>;
    order(bytes: Lent, id: number, task: string, source: number, offset: number, size: number): Awaitable<number>;
    collect(into: Lent, id: number): number;
  };
  plain: {
    open(file: string): Awaitable<number>;
    end(sink: number): Awaitable<void>;
    create(area: Area, name: string): Awaitable<number>;
    close(file: number): Awaitable<void>;
    remove(area: Area, name: string): Awaitable<void>;
    helpers(light: boolean): number;
    plan(plan: string): void;
  };
  progress(progress: Progress): void;
}

export type Area = "results" | "scratch";

export interface Answer {
  result?: unknown;
  problem?: Problem;
  /** The problem as one sentence. */
  message?: string;
}

interface Exports {
  start(method: string, request: string, host: object): void;
  cancel(): void;
  settle(ticket: number, value: number, problem?: string): void;
  lend(size: number): number;
  help(plan: string, task: string): [address: number, size: number] | string;
}

type Operation = (...args: unknown[]) => Awaitable<number | undefined>;

/** One instance of the Go engine, on this thread. It takes one call at a time. */
export class Engine {
  readonly #exports = {} as Exports;
  readonly #timers = new Set<ReturnType<typeof setTimeout>>();
  #memory!: WebAssembly.Memory;
  #log = "";
  #failure: Error | undefined;
  #failCall: ((error: Error) => void) | undefined;

  /** `memory` is for a module that imports it, as the edge Worker's does. */
  static async start(
    module: WebAssembly.Module,
    env: Record<string, string> = {},
    memory?: WebAssembly.Memory,
  ): Promise<Engine> {
    const engine = new Engine();
    const go = engine.#runtime();
    go.env = env;
    const instance = await WebAssembly.instantiate(module, { ...go.importObject, ...(memory && { env: { memory } }) });
    engine.#memory = instance.exports.mem as WebAssembly.Memory;
    go.run(instance).catch((error) => engine.#fail(error));
    return engine;
  }

  #runtime() {
    const decoder = new TextDecoder();
    const fs = {
      constants: { O_WRONLY: -1, O_RDWR: -1, O_CREAT: -1, O_TRUNC: -1, O_APPEND: -1, O_EXCL: -1, O_DIRECTORY: -1 },
      // Only a dying runtime prints, and its first line says why.
      writeSync: (_fd: number, bytes: Uint8Array) => {
        if (this.#log.length < 200) this.#log += decoder.decode(bytes);
        return bytes.length;
      },
      // The time package looks for zone files before it uses its own.
      open: (...args: unknown[]) => (args.at(-1) as (error: object) => void)({ code: "ENOENT" }),
    };
    const globals = {
      rowmill: this.#exports,
      fs,
      crypto,
      performance,
      TextEncoder,
      TextDecoder,
      Object,
      Array,
      Date,
      Uint8Array,
    };
    const go = createGo(globals, fs, {
      setTimeout: (callback, delay) => {
        const timer = setTimeout(() => this.#timers.delete(timer) && this.#guard(callback), delay);
        // An idle runtime's housekeeping must not keep Node alive.
        if (!this.#failCall || delay > 100) (timer as { unref?(): void }).unref?.();
        this.#timers.add(timer);
        return timer;
      },
      clearTimeout: (timer) => this.#timers.delete(timer) && clearTimeout(timer),
    });
    go.exit = () => this.#fail(this.#log.split("\n").slice(0, 2).join("; "));
    return go;
  }

  get memoryBytes(): number {
    return this.#memory.buffer.byteLength;
  }

  /** False once the instance has crashed or been stopped. */
  get alive(): boolean {
    return !this.#failure;
  }

  call(method: string, request: object, host: Host): Promise<Answer> {
    return new Promise<Answer>((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      this.#failCall = reject;
      const bridge = {
        ask: (ticket: number, name: string, ...args: unknown[]) => this.#ask(host, ticket, name, args),
        progress: (phase: Progress["phase"], done: number, total: number) => host.progress({ phase, done, total }),
        finish: (answer: string) => resolve(JSON.parse(answer)),
      };
      this.#guard(() => this.#exports.start(method, JSON.stringify(request), bridge));
    }).finally(() => {
      this.#failCall = undefined;
    });
  }

  /** Asks the call under way to clean up and end. */
  cancel(): void {
    this.#guard(() => this.#exports.cancel());
  }

  /** Converts one block for another instance. The answer is valid until the next. */
  help(plan: string, task: string, data: Uint8Array): Uint8Array<ArrayBuffer> {
    const answer = this.#guard(() => {
      this.#lent(this.#exports.lend(data.length), data.length)().set(data);
      return this.#exports.help(plan, task);
    });
    if (!Array.isArray(answer)) throw this.#failure ?? crash(answer);
    return this.#lent(...answer)();
  }

  /** Drops the instance, and fails any call under way. */
  stop(): void {
    this.#fail("it was stopped");
  }

  #lent(address: number, size: number): Lent {
    return () => {
      // A stopped instance's memory may be another's by now.
      if (this.#failure) throw this.#failure;
      return new Uint8Array(this.#memory.buffer, address, size);
    };
  }

  #ask(host: Host, ticket: number, name: string, args: unknown[]): number | undefined {
    let outcome: Awaitable<number | undefined>;
    try {
      if (name in host.lending) {
        const [address, size, ...rest] = args as [number, number, ...unknown[]];
        outcome = (host.lending[name as keyof Host["lending"]] as Operation)(this.#lent(address, size), ...rest);
      } else {
        outcome = (host.plain[name as keyof Host["plain"]] as Operation)(...args);
      }
    } catch (error) {
      outcome = Promise.reject(error);
    }
    if (!(outcome instanceof Promise)) return outcome ?? 0;
    outcome.then(
      (value) => this.#guard(() => this.#exports.settle(ticket, value ?? 0, undefined)),
      (error) => this.#guard(() => this.#exports.settle(ticket, 0, JSON.stringify(problemOf(error)))),
    );
    return undefined;
  }

  /** Enters the instance. A trap, as when it runs out of memory, fails it for good. */
  #guard<T>(enter: () => T): T | undefined {
    try {
      return this.#failure ? undefined : enter();
    } catch (error) {
      this.#fail(error);
      return undefined;
    }
  }

  #fail(cause: unknown): void {
    this.#failure ??= crash(cause);
    for (const timer of this.#timers) clearTimeout(timer);
    this.#timers.clear();
    this.#failCall?.(this.#failure);
  }
}
