import type { Awaitable, Lent } from "./engine.ts";

/** A flat folder for one job's files: what `wasm/fs.go` stands on. */
export interface Storage {
  create(name: string): Awaitable<StoredFile>;
  remove(name: string): Awaitable<void>;
  /** Returns the content of a closed file. */
  blob(name: string): Awaitable<Blob>;
}

export interface StoredFile {
  read(into: Lent, offset: number): Awaitable<number>;
  write(bytes: Lent, offset: number): Awaitable<number>;
  close(): Awaitable<void>;
}

/** Files made of Blob parts, which a browser moves to disk as they grow. */
export class BlobStorage implements Storage {
  readonly #files = new Map<string, BlobFile>();

  create(name: string): StoredFile {
    const file = new BlobFile();
    this.#files.set(name, file);
    return file;
  }

  remove(name: string): void {
    this.#files.delete(name);
  }

  blob(name: string): Blob {
    return (this.#files.get(name) as BlobFile).whole();
  }
}

class BlobFile implements StoredFile {
  #parts: Blob[] = [];
  #size = 0;

  whole(): Blob {
    if (this.#parts.length !== 1) this.#parts = [new Blob(this.#parts)];
    return this.#parts[0] as Blob;
  }

  async read(into: Lent, offset: number): Promise<number> {
    const part = this.whole().slice(offset, offset + into().length);
    const bytes = new Uint8Array(await part.arrayBuffer());
    into().set(bytes);
    return bytes.length;
  }

  write(bytes: Lent, offset: number): number {
    const part = new Blob([bytes()]);
    if (offset > this.#size) this.#parts.push(new Blob([new Uint8Array(offset - this.#size)]));
    if (offset >= this.#size) {
      this.#parts.push(part);
    } else {
      const whole = this.whole();
      this.#parts = [whole.slice(0, offset), part, whole.slice(offset + part.size)];
    }
    this.#size = Math.max(this.#size, offset + part.size);
    return part.size;
  }

  close(): void {}
}
