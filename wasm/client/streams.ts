import type { Caller } from "./call.ts";
import { RowmillError } from "./error.ts";
import type { ConvertOptions, Data, Destination, Progress, ResultFile } from "./types.ts";

type Writer = WritableStreamDefaultWriter<Uint8Array>;

/** The streams of one call, on the caller's thread. */
export class Streams implements Caller {
  readonly #readers: (ReadableStreamDefaultReader<Uint8Array> | undefined)[];
  /** The writers of the destinations that are one stream, until a file takes them. */
  readonly #unused = new Map<Destination, Writer>();
  readonly #sinks: { writer: Writer; closed?: boolean }[] = [];
  readonly #interruptions = new Set<(reason: unknown) => void>();
  #failure: { reason: unknown } | undefined;
  /** Files for `rejects: true` beside a streamed output, by name. */
  readonly kept = new Map<string, Uint8Array<ArrayBuffer>[]>();
  /** What the caller's own streams or callbacks threw first. */
  cause: unknown;

  constructor(
    sources: Data[],
    private readonly options: ConvertOptions,
  ) {
    this.#readers = sources.map((source) => ("getReader" in source ? source.getReader() : undefined));
    for (const destination of [options.output, options.rejects]) {
      if (typeof destination === "object") this.#unused.set(destination, destination.getWriter());
    }
  }

  /** Waits for one of the caller's streams, unless the call is aborted first. */
  #wait<T>(start: () => T | Promise<T>): Promise<T> {
    if (this.#failure) return Promise.reject(this.#failure.reason);
    return new Promise<T>((resolve, reject) => {
      this.#interruptions.add(reject);
      (async () => start())()
        .then(resolve, (error) => {
          this.cause ??= error;
          reject(error);
        })
        .finally(() => this.#interruptions.delete(reject));
    });
  }

  pull(source: number): Promise<Uint8Array | undefined> {
    return this.#wait(async () => {
      for (;;) {
        const { done, value } = await (this.#readers[source] as ReadableStreamDefaultReader<Uint8Array>).read();
        if (done) return undefined;
        if (!ArrayBuffer.isView(value)) throw new TypeError("an input stream must give bytes");
        if (value.byteLength > 0) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
      }
    });
  }

  async open(file: ResultFile): Promise<number> {
    const destination = file.rejects ? this.options.rejects : this.options.output;
    let writer: Writer | undefined;
    if (typeof destination === "function") {
      writer = (await this.#wait(() => destination(file))).getWriter();
    } else if (typeof destination === "object") {
      writer = this.#unused.get(destination);
      this.#unused.delete(destination);
    } else {
      const parts: Uint8Array<ArrayBuffer>[] = [];
      this.kept.set(file.name, parts);
      writer = new WritableStream({ write: (part) => void parts.push(part) }).getWriter();
    }
    if (writer) return this.#sinks.push({ writer }) - 1;
    const option = file.rejects ? "rejects" : "output";
    throw new RowmillError({
      kind: "setting",
      message: `the result is several files, but "${option}" is one stream`,
      remedy: "give a function that returns a stream for each file",
    });
  }

  /** Lets one write overlap the next block, unless the stream says that it is full. */
  send(sink: number, bytes: ArrayBuffer): Promise<void> {
    const { writer } = this.#sinks[sink] as { writer: Writer };
    return this.#wait(async () => {
      await writer.ready;
      writer.write(new Uint8Array(bytes)).catch(() => {}); // `ready` and `close` report it
    });
  }

  /** A lone stream is closed only by `finish`, since a second file would fail the job. */
  async end(sink: number): Promise<void> {
    const entry = this.#sinks[sink] as { writer: Writer; closed?: boolean };
    if (typeof this.options.output === "object" || typeof this.options.rejects === "object") return;
    await this.#close(entry.writer);
    entry.closed = true;
  }

  #close(writer: Writer): Promise<void> {
    return this.#wait(() => Promise.all([writer.closed, writer.close().catch(() => {})]).then(() => {}));
  }

  progress(progress: Progress): void {
    try {
      this.options.onProgress?.(progress);
    } catch (error) {
      this.cause ??= error;
      this.interrupt(error);
    }
  }

  #open(): Writer[] {
    return [...this.#sinks.filter((sink) => !sink.closed).map((sink) => sink.writer), ...this.#unused.values()];
  }

  /** Closes every destination, and lets go of inputs that were not read to their end. */
  async finish(): Promise<void> {
    await Promise.all(this.#open().map((writer) => this.#close(writer)));
    for (const reader of this.#readers) reader?.cancel().catch(() => {});
  }

  /** Fails every wait on a stream, now and later. */
  interrupt(reason: unknown): void {
    this.#failure ??= { reason };
    for (const reject of this.#interruptions) reject(reason);
  }

  /** Aborts the destinations, so that no partial result looks whole. */
  abort(reason: unknown): void {
    this.interrupt(reason);
    for (const writer of this.#open()) writer.abort(reason).catch(() => {});
    for (const reader of this.#readers) reader?.cancel(reason).catch(() => {});
  }
}
