import { useLayoutEffect, useState } from "preact/hooks";

/** A value that components and other modules can follow. */
export class Store<T> {
  readonly #followers = new Set<() => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const follower of [...this.#followers]) follower();
  }

  update(change: Partial<T>): void {
    this.set({ ...this.value, ...change });
  }

  /** Calls `follower` after each change, until the returned function is called. */
  follow(follower: () => void): () => void {
    this.#followers.add(follower);
    return () => void this.#followers.delete(follower);
  }
}

/** Returns a store's value, and draws the component again when it changes. */
export function useStore<T>(store: Store<T>): T {
  const [, redraw] = useState(() => store.value);
  useLayoutEffect(() => {
    redraw(() => store.value);
    return store.follow(() => redraw(() => store.value));
  }, [store]);
  return store.value;
}
