import { HELD_BYTES, INSTANCE_BYTES, SLOTS, SLOWEST_BYTES_A_SECOND, WAITING } from "./limits.ts";
import { busy, ELSEWHERE, mebibytes, Refusal } from "./refusal.ts";

/** The pages that the engine's data takes, which the build reads from its module. */
declare const INITIAL_PAGES: number;

const PAGE_BYTES = 64 << 10;
const TICK_MS = 100;
/** The platform can end a request without running its cleanup. A lease this long without a tick is such a one. */
const DEAD_MS = 60_000;

/**
 * The memories of free slots. V8 frees a dropped memory only when it next
 * collects, so each is wiped and used again instead.
 */
const wiped: WebAssembly.Memory[] = [];
/** Every request of the isolate, oldest first. */
const leases = new Set<Lease>();

/** One request's share of the isolate: a slot, stored bytes, and time to wait for its client. */
export class Lease {
  #memory: WebAssembly.Memory | undefined;
  #held = 0;
  #ticked = Date.now();
  #admit: (() => void) | undefined;
  /** Time is counted in ticks, so that a thread busy with another request costs this one nothing. */
  readonly #ticker = setInterval(() => this.#tick(), TICK_MS);
  #wait: { leftMs: number; expire(): void } | undefined;
  #creditMs: number;

  constructor(private readonly patienceMs: number) {
    this.#creditMs = patienceMs;
    leases.add(this);
  }

  #tick(): void {
    this.#ticked = Date.now();
    leases.add(this);
    if (!this.#wait) return;
    this.#wait.leftMs -= TICK_MS;
    if (this.#wait.leftMs < 0) this.#wait.expire();
  }

  /** Gives the free slots to those who have waited longest. */
  static #share(): void {
    for (const lease of leases) if (Date.now() - lease.#ticked > DEAD_MS) leases.delete(lease);
    const free = SLOTS - [...leases].filter((lease) => lease.#memory).length;
    for (const lease of [...leases].filter((lease) => lease.#admit).slice(0, Math.max(free, 0))) {
      lease.#memory =
        wiped.pop() ?? new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: INSTANCE_BYTES / PAGE_BYTES });
      lease.#admit?.();
      lease.#admit = undefined;
    }
  }

  /** Waits for a slot, longer than a stalled client can hold one, and returns its memory, all zeros. */
  async enter(): Promise<WebAssembly.Memory> {
    Lease.#share();
    if ([...leases].filter((lease) => lease.#admit).length >= WAITING) throw busy();
    await new Promise<void>((resolve, reject) => {
      this.#admit = resolve;
      this.#wait = { leftMs: 2 * this.patienceMs, expire: () => reject(busy()) };
      Lease.#share();
    }).finally(() => {
      this.#admit = this.#wait = undefined;
    });
    return this.#memory as WebAssembly.Memory;
  }

  /** Frees the slot. Its instance must have been stopped. */
  leave(): void {
    if (!this.#memory) return;
    new Uint8Array(this.#memory.buffer).fill(0);
    if (wiped.length < SLOTS) wiped.push(this.#memory);
    this.#memory = undefined;
    Lease.#share();
  }

  get held(): number {
    return this.#held;
  }

  /** Counts bytes that are about to be stored in memory, or refuses them. */
  hold(bytes: number): void {
    if (this.#held + bytes > HELD_BYTES) {
      const message = `the result and its scratch outgrow the ${mebibytes(HELD_BYTES)} that the Worker holds in memory`;
      throw new Refusal(413, message, `bind an R2 bucket to the Worker, or ${ELSEWHERE}`);
    }
    if ([...leases].reduce((sum, lease) => sum + lease.#held, bytes) > HELD_BYTES) throw busy();
    this.#held += bytes;
  }

  release(bytes: number): void {
    this.#held -= bytes;
  }

  /** Waits for the client to move some bytes. Waiting uses up its credit, and bytes earn it back. */
  async onClient<T>(transfer: Promise<T>, bytesOf: (result: T) => number): Promise<T> {
    const wait = { leftMs: this.#creditMs, expire() {} };
    this.#wait = wait;
    try {
      const result = await new Promise<T>((resolve, reject) => {
        const remedy = `send at least ${SLOWEST_BYTES_A_SECOND / 1000} kB a second`;
        wait.expire = () => reject(new Refusal(408, "the upload stalled or is too slow", remedy));
        transfer.then(resolve, reject);
      });
      this.#creditMs = Math.min(wait.leftMs + (bytesOf(result) * 1000) / SLOWEST_BYTES_A_SECOND, this.patienceMs);
      return result;
    } finally {
      if (this.#wait === wait) this.#wait = undefined;
    }
  }

  end(): void {
    this.leave();
    clearInterval(this.#ticker);
    leases.delete(this);
  }
}
