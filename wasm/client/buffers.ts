export type Bytes = Uint8Array<ArrayBuffer>;

const MOST_KEPT = 16;
const LARGEST_KEPT = 8 << 20;

/** Returns bytes with room to spare, so that their buffer also fits a somewhat larger block. */
export function allocate(size: number): Bytes {
  return new Uint8Array(new ArrayBuffer(size + Math.min(size >> 2, LARGEST_KEPT)), 0, size);
}

/** Buffers that go round between threads. Paging in a new one costs more than converting its bytes. */
export class Buffers {
  readonly #free: ArrayBuffer[] = [];

  take(size: number): Bytes {
    const at = this.#free.findIndex((buffer) => buffer.byteLength >= size);
    return at < 0 ? allocate(size) : new Uint8Array(this.#free.splice(at, 1)[0] as ArrayBuffer, 0, size);
  }

  give({ buffer }: Bytes): void {
    if (buffer.byteLength <= LARGEST_KEPT && this.#free.push(buffer) > MOST_KEPT) this.#free.shift();
  }
}
