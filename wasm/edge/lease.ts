import { HELD_BYTES, MAIN_SLOT, SLOWEST_BYTES_A_SECOND, type SlotSize, SPARE_SLOT, WAITING } from "./limits.ts";
import { busy, ELSEWHERE, mebibytes, Refusal } from "./refusal.ts";

/** The pages that the engine's data takes, which the build reads from its module. */
declare const INITIAL_PAGES: number;

const PAGE_BYTES = 64 << 10;
const TICK_MS = 100;
/** The platform can end a request without running its cleanup. A lease this long without a tick is such a one. */
const DEAD_MS = 60_000;

/** A place for one instance at a time. */
export class Slot {
  #memory: WebAssembly.Memory | undefined;
  holder: Lease | undefined;

  constructor(readonly size: SlotSize) {}

  /** All zeros. V8 frees a dropped memory only when it next collects, so this one is wiped and used again. */
  get memory(): WebAssembly.Memory {
    this.#memory ??= new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: this.size.bytes / PAGE_BYTES });
    return this.#memory;
  }

  /** A memory whose instance may not have been stopped is dropped after all. */
  vacate(stopped: boolean): void {
    if (stopped) new Uint8Array(this.memory.buffer).fill(0);
    else this.#memory = undefined;
    this.holder = undefined;
  }
}

const slots = [new Slot(MAIN_SLOT), new Slot(SPARE_SLOT)];
/** Every request of the isolate, oldest first. */
const leases = new Set<Lease>();

/** One request's share of the isolate: a slot, stored bytes, and time to wait for its client. */
export class Lease {
  #held = 0;
  #ticked = Date.now();
  #queued: { sizes: SlotSize[]; admit(slot: Slot): void } | undefined;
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
    for (const slot of slots) {
      if (slot.holder && !leases.has(slot.holder)) slot.vacate(false);
      const next = slot.holder ? undefined : [...leases].find((lease) => lease.#queued?.sizes.includes(slot.size));
      if (!next) continue;
      slot.holder = next;
      next.#queued?.admit(slot);
      next.#queued = undefined;
    }
  }

  /** Waits for a slot of one of the sizes, for longer than a stalled client can hold it. */
  async enter(sizes: SlotSize[]): Promise<Slot> {
    Lease.#share();
    if ([...leases].filter((lease) => lease.#queued).length >= WAITING) throw busy();
    return new Promise<Slot>((admit, reject) => {
      this.#queued = { sizes, admit };
      this.#wait = { leftMs: 2 * this.patienceMs, expire: () => reject(busy()) };
      Lease.#share();
    }).finally(() => {
      this.#queued = this.#wait = undefined;
    });
  }

  /** Frees the slot. Its instance must have been stopped. */
  leave(): void {
    slots.find((slot) => slot.holder === this)?.vacate(true);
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
        const remedy = `move at least ${SLOWEST_BYTES_A_SECOND / 1000} kB a second`;
        wait.expire = () => reject(new Refusal(408, "the client stalled or is too slow", remedy));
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
