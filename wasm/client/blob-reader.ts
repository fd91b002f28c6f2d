import type { Buffers, Bytes } from "./buffers.ts";

/** A shorter read is always a slice. */
const LONG_READ = 256 << 10;
/** How much one stream covers, since a browser may read it all ahead. */
const SPAN = 32 << 20;

interface Wanted {
  offset: number;
  size: number;
  settle(bytes: Bytes | Promise<Bytes>): void;
}

/**
 * Reads a Blob by offset. Long reads that follow one another, even with an overlap, come from
 * a stream into buffers that are used again: in Chromium, slices take three times the work.
 */
export class BlobReader {
  readonly #wanted: Wanted[] = [];
  #serving = false;
  #streams = true;
  #slicedTo = -1;
  /** Chromium collects a reader that only its pending read refers to, and that read never ends. */
  #reader: ReadableStreamBYOBReader | undefined;
  #streamedTo = -1;
  #spanEnd = -1;
  /** The bytes just before `#streamedTo`. */
  #tail = new Uint8Array(0);

  constructor(
    private readonly blob: Blob,
    private readonly buffers: Buffers,
  ) {}

  /** The caller owns the bytes, which are fewer only at the Blob's end. */
  read(offset: number, size: number): Promise<Bytes> {
    if (size < LONG_READ || !this.#streams) return this.#slice(offset, size);
    return new Promise((settle) => {
      this.#wanted.push({ offset, size, settle });
      // Goroutines ask in any order, but all before the next microtask.
      if (!this.#serving) queueMicrotask(() => this.#serve());
      this.#serving = true;
    });
  }

  close(): void {
    this.#reader?.cancel().catch(() => {});
    this.#reader = undefined;
  }

  async #slice(offset: number, size: number): Promise<Bytes> {
    return new Uint8Array(await this.blob.slice(offset, offset + size).arrayBuffer());
  }

  async #serve(): Promise<void> {
    while (this.#wanted.length > 0) {
      const { offset, size, settle } = this.#wanted.sort((a, b) => a.offset - b.offset).shift() as Wanted;
      try {
        if (this.#aim(offset, size)) {
          settle(await this.#stream(offset, size));
          continue;
        }
      } catch {
        // Not every Blob gives a byte stream, and only a slice says why a file cannot be read.
        this.#streams = false;
      }
      this.#slicedTo = offset + size;
      settle(this.#slice(offset, size));
    }
    this.#serving = false;
  }

  /** Reports whether a read is for the stream, which it moves there if need be. */
  #aim(offset: number, size: number): boolean {
    // The last read is a slice, which fails if the file has changed since it was chosen.
    if (!this.#streams || offset + size >= this.blob.size) return false;
    const within = (overlap: number, most: number) => overlap >= 0 && overlap <= Math.min(most, size / 2);
    if (within(this.#streamedTo - offset, this.#tail.length)) return true;
    if (!within(this.#slicedTo - offset, size)) return false;
    this.#tail = new Uint8Array(this.#slicedTo - offset);
    this.#streamedTo = this.#spanEnd = offset;
    return true;
  }

  async #stream(offset: number, size: number): Promise<Bytes> {
    let { buffer } = this.buffers.take(size);
    new Uint8Array(buffer).set(this.#tail.subarray(this.#tail.length - (this.#streamedTo - offset)));
    while (this.#streamedTo < offset + size) {
      if (!this.#reader || this.#streamedTo === this.#spanEnd) {
        this.close();
        this.#spanEnd = this.#streamedTo + SPAN;
        this.#reader = this.blob.slice(this.#streamedTo, this.#spanEnd).stream().getReader({ mode: "byob" });
      }
      const min = Math.min(offset + size, this.#spanEnd) - this.#streamedTo;
      const { value } = await this.#reader.read(new Uint8Array(buffer, this.#streamedTo - offset, min), { min });
      if (!value?.length) throw new RangeError("the stream ended early");
      buffer = value.buffer;
      this.#streamedTo += value.length;
    }
    const bytes = new Uint8Array(buffer, 0, size);
    if (this.#tail.length > size) this.#tail = this.#tail.subarray(-size);
    this.#tail.set(bytes.subarray(size - this.#tail.length));
    return bytes;
  }
}
