/** Lets so many tasks run at once, and the rest in the order that they came. */
export class Turns {
  readonly #queue = new Set<() => void>();

  constructor(private free: number) {}

  /** Waits for a turn, unless the signal aborts first, and returns the function that gives it back. */
  async take(signal: AbortSignal): Promise<() => void> {
    signal.throwIfAborted();
    if (this.free > 0) this.free--;
    else {
      await new Promise<void>((resolve, reject) => {
        this.#queue.add(resolve);
        signal.addEventListener("abort", () => this.#queue.delete(resolve) && reject(signal.reason));
      });
    }
    return () => {
      const [next] = this.#queue;
      if (!next) return void this.free++;
      this.#queue.delete(next);
      next();
    };
  }
}
