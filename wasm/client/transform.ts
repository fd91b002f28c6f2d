import type { Client } from "./client.ts";
import type { ConvertOptions, Report } from "./types.ts";

export interface StreamOptions extends Omit<ConvertOptions, "output"> {
  /** The input's name, for messages. */
  name?: string;
}

/** A transform stream, for `pipeThrough`. */
export interface ConvertStream extends ReadableWritablePair<Uint8Array, Uint8Array> {
  /** Settles once `readable` has been read to its end, and fails as it does. */
  readonly report: Promise<Report>;
}

/** Makes the `convertStream` of a Client. */
export function streamsOf(client: Client): (options?: StreamOptions) => ConvertStream {
  return ({ name = "", signal, ...options } = {}) => {
    const input = new TransformStream<Uint8Array, Uint8Array>();
    const cancelled = new AbortController();
    let results!: ReadableStreamDefaultController<Uint8Array>;
    let wake = () => {};
    const readable = new ReadableStream<Uint8Array>({
      start(controller) {
        results = controller;
      },
      pull: () => wake(),
      cancel: (reason) => cancelled.abort(reason),
    });
    const output = new WritableStream<Uint8Array>({
      write(chunk) {
        results.enqueue(chunk);
        if ((results.desiredSize ?? 0) > 0) return;
        return new Promise((resolve) => {
          wake = resolve;
        });
      },
      close: () => results.close(),
    });
    const report = client.convert(
      { name, data: input.readable },
      { ...options, output, signal: AbortSignal.any([cancelled.signal, ...(signal ? [signal] : [])]) },
    );
    // An abort of `output` would wait for a reader to take the chunk under way.
    report.catch((error) => results.error(error));
    return { readable, writable: input.writable, report };
  };
}
