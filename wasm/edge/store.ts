import type { Lent } from "../client/engine.ts";
import type { Storage, StoredFile } from "../client/storage.ts";
import type { Lease } from "./lease.ts";
import { BUCKET_BYTES } from "./limits.ts";
import { ELSEWHERE, mebibytes, Refusal } from "./refusal.ts";

const PAGE_BYTES = 64 << 10;
/** The size of each R2 object of a file but its last. */
const OBJECT_BYTES = 32 * PAGE_BYTES;
const PAUSE_BYTES = 512 << 10;
/** R2 deletes at most this many keys in one call. */
const KEYS_AT_ONCE = 1000;

/** Wiped pages. Left to V8, tens of megabytes of them would await its next collection. */
const sparePages: Uint8Array<ArrayBuffer>[] = [];

/** One request's results and scratch: in memory as its Lease allows, or else in R2 if there is a bucket. */
export class Store implements Storage {
  readonly #files = new Map<string, PagedFile>();
  #sincePause = 0;
  readonly objects: Objects | undefined;
  /** Why a file failed first. The engine passes on only its words. */
  failure: unknown;

  constructor(
    readonly lease: Lease,
    bucket: R2Bucket | undefined,
  ) {
    this.objects = bucket && new Objects(bucket);
  }

  create(name: string): StoredFile {
    const file = new PagedFile(this);
    this.#files.set(name, file);
    const failed = (error: unknown): never => {
      this.failure ??= error;
      throw error;
    };
    return {
      read: (into, offset) => file.read(into, offset).then(this.#paced, failed),
      write: (bytes, offset) => file.append(bytes, offset).then(this.#paced, failed),
      close: () => file.close().catch(failed),
    };
  }

  /** Lets other requests, and the news of a hang-up, in now and then. Memory alone never waits. */
  readonly #paced = async (bytes: number): Promise<number> => {
    this.#sincePause += bytes;
    if (this.#sincePause >= PAUSE_BYTES) {
      this.#sincePause = 0;
      await new Promise((resume) => setTimeout(resume));
    }
    return bytes;
  };

  remove(name: string): void {
    this.#files.get(name)?.free();
    this.#files.delete(name);
  }

  /** The client only hands this on, as a result's `blob`. */
  blob(name: string): Blob {
    return this.#files.get(name) as unknown as Blob;
  }

  /** Gives back the memory of all files. */
  free(): void {
    for (const name of this.#files.keys()) this.remove(name);
  }

  async clear(): Promise<void> {
    this.free();
    await this.objects?.clear();
  }
}

/** One request's objects in R2, under a prefix of its own. */
class Objects {
  readonly #prefix = `rowmill/${crypto.randomUUID()}/`;
  readonly #keys: string[] = [];
  #bytes = 0;
  #putting: Promise<unknown> | undefined;

  constructor(private readonly bucket: R2Bucket) {}

  async put(content: Blob): Promise<string> {
    this.#bytes += content.size;
    if (this.#bytes > BUCKET_BYTES) {
      throw new Refusal(413, `the result and its scratch outgrow ${mebibytes(BUCKET_BYTES)}`, ELSEWHERE);
    }
    const key = this.#prefix + this.#keys.length;
    this.#keys.push(key);
    this.#putting = this.bucket.put(key, content);
    await this.#putting.catch(unavailable);
    return key;
  }

  async get(key: string, offset: number, length: number): Promise<Uint8Array> {
    const object = await this.bucket.get(key, { range: { offset, length } }).catch(unavailable);
    const bytes = await object?.arrayBuffer().catch(unavailable);
    return bytes?.byteLength === length ? new Uint8Array(bytes) : unavailable(new Error("an object is gone"));
  }

  async clear(): Promise<void> {
    await this.#putting?.catch(() => {});
    while (this.#keys.length > 0) await this.bucket.delete(this.#keys.splice(0, KEYS_AT_ONCE));
  }
}

function unavailable(error: Error): never {
  throw new Refusal(503, `R2 failed: ${error.message}`, "try again shortly");
}

/** A file that only grows: objects in R2, then pages in memory. */
export class PagedFile {
  size = 0;
  readonly #keys: string[] = [];
  /** The bytes that are in R2. */
  #sent = 0;
  #pages: Uint8Array<ArrayBuffer>[] = [];
  /** Whether a write that has not ended may still read a page. */
  #onLoan = false;
  /** What was last fetched from R2. */
  #window: { offset: number; bytes: Uint8Array } = { offset: 0, bytes: new Uint8Array() };

  constructor(private readonly store: Store) {}

  async append(bytes: Lent, offset: number): Promise<number> {
    if (offset !== this.size) throw new Error("a stored file can only be appended to");
    const count = bytes().length;
    while (this.size < offset + count) {
      if (this.size - this.#sent === OBJECT_BYTES) await this.#send();
      const within = (this.size - this.#sent) % PAGE_BYTES;
      if (within === 0) {
        this.store.lease.hold(PAGE_BYTES);
        this.#pages.push(sparePages.pop() ?? new Uint8Array(PAGE_BYTES));
      }
      const piece = bytes().subarray(this.size - offset, this.size - offset + PAGE_BYTES - within);
      this.#pages.at(-1)?.set(piece, within);
      this.size += piece.length;
    }
    return count;
  }

  /** Moves the pages to R2, if there is a bucket. */
  async #send(): Promise<void> {
    if (!this.store.objects || this.size === this.#sent) return;
    this.#keys.push(await this.store.objects.put(new Blob(this.#pages).slice(0, this.size - this.#sent)));
    this.#sent = this.size;
    this.free();
  }

  async read(into: Lent, offset: number): Promise<number> {
    const count = Math.max(Math.min(into().length, this.size - offset), 0);
    for (let done = 0; done < count; ) {
      const piece = (await this.#from(offset + done, count - done)).subarray(0, count - done);
      into().set(piece, done);
      done += piece.length;
    }
    return count;
  }

  /** Yields the content, and lets go of it. */
  async *drain(): AsyncGenerator<Uint8Array> {
    for (let offset = 0; offset < this.size; ) {
      const piece = (await this.#from(offset, PAGE_BYTES)).subarray(0, Math.min(this.size - offset, PAGE_BYTES));
      offset += piece.length;
      this.#onLoan = true;
      yield piece;
      this.#onLoan = false;
    }
    this.free();
  }

  /** Returns some bytes from an offset on. Reading in order fetches the rest of an object at once. */
  async #from(offset: number, wanted: number): Promise<Uint8Array> {
    if (offset >= this.#sent) {
      const at = offset - this.#sent;
      return (this.#pages[Math.floor(at / PAGE_BYTES)] as Uint8Array).subarray(at % PAGE_BYTES);
    }
    const past = offset - this.#window.offset - this.#window.bytes.length;
    if (offset < this.#window.offset || past >= 0) {
      const within = offset % OBJECT_BYTES;
      const ahead = past === 0 ? OBJECT_BYTES : Math.max(wanted, PAGE_BYTES);
      const length = Math.min(ahead, OBJECT_BYTES - within, this.#sent - offset);
      this.#dropWindow();
      this.store.lease.hold(length);
      const key = this.#keys[Math.floor(offset / OBJECT_BYTES)] as string;
      this.#window = { offset, bytes: await (this.store.objects as Objects).get(key, within, length) };
    }
    return this.#window.bytes.subarray(offset - this.#window.offset);
  }

  #dropWindow(): void {
    this.store.lease.release(this.#window.bytes.length);
    this.#window = { offset: 0, bytes: new Uint8Array() };
  }

  /** Many finished results, as of a split, would otherwise add up in memory. */
  async close(): Promise<void> {
    if (this.store.lease.held > 2 * OBJECT_BYTES) await this.#send();
  }

  /** Gives back the file's memory. */
  free(): void {
    this.store.lease.release(this.#pages.length * PAGE_BYTES);
    for (const page of this.#onLoan ? [] : this.#pages) sparePages.push(page.fill(0));
    this.#pages = [];
    this.#dropWindow();
  }
}
