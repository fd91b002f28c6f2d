import { parse } from "content-disposition";
import { Refusal } from "./refusal.ts";

/** Returns a body's next chunk, which is valid until the one after, or undefined at its end. */
export type Read = () => Promise<Uint8Array | undefined>;

export interface Part {
  name?: string;
  filename?: string;
}

const encoder = new TextEncoder();
const HEADERS_END = encoder.encode("\r\n\r\n");
const HEADER_BYTES = 16 << 10;

export function malformed(what: string): Refusal {
  const remedy = 'send any parts named "config", then one named "file", as multipart/form-data';
  return new Refusal(400, `the multipart body ${what}`, remedy);
}

/** Reads multipart/form-data (RFC 7578) as it arrives. The body may be cut into chunks at any byte. */
export class MultipartReader {
  readonly #delimiter: Uint8Array;
  /** The first delimiter may lack the line end that all others start with. */
  #buffer: Uint8Array = encoder.encode("\r\n");
  #inPart = true;

  constructor(
    private readonly body: Read,
    boundary: string,
  ) {
    this.#delimiter = encoder.encode(`\r\n--${boundary}`);
  }

  /** Returns the next chunk of the current part, or undefined at its end. */
  read: Read = async () => {
    while (this.#inPart) {
      const found = indexOf(this.#buffer, this.#delimiter);
      const count = found < 0 ? this.#buffer.length - this.#delimiter.length : found;
      if (count > 0) return this.#take(count);
      if (found < 0) await this.#more();
      else this.#inPart = false;
    }
    return undefined;
  };

  /** Skips to the next part, or returns undefined after the last. */
  async next(): Promise<Part | undefined> {
    while (await this.read());
    const after = this.#delimiter.length;
    while (this.#buffer.length < after + 2) await this.#more();
    if (String.fromCharCode(...this.#buffer.subarray(after, after + 2)) === "--") return undefined;
    while (indexOf(this.#buffer.subarray(0, HEADER_BYTES), HEADERS_END) < 0) {
      if (this.#buffer.length >= HEADER_BYTES) throw malformed("has a part whose headers do not end");
      await this.#more();
    }
    const headers = new TextDecoder().decode(this.#take(indexOf(this.#buffer, HEADERS_END) + HEADERS_END.length));
    this.#inPart = true;
    const { name, filename } = parse(/^content-disposition:(.*)$/im.exec(headers)?.[1] ?? "", {
      multipart: true,
    }).parameters;
    return { name, filename };
  }

  #take(count: number): Uint8Array {
    const taken = this.#buffer.subarray(0, count);
    this.#buffer = this.#buffer.subarray(count);
    return taken;
  }

  async #more(): Promise<void> {
    const chunk = await this.body();
    if (!chunk) throw malformed("ends before its closing boundary");
    const joined = new Uint8Array(this.#buffer.length + chunk.length);
    joined.set(this.#buffer);
    joined.set(chunk, this.#buffer.length);
    this.#buffer = joined;
  }
}

/** Finds a pattern that starts with a carriage return. */
function indexOf(bytes: Uint8Array, pattern: Uint8Array): number {
  for (let at = bytes.indexOf(13); at >= 0; at = bytes.indexOf(13, at + 1)) {
    let same = 1;
    while (same < pattern.length && bytes[at + same] === pattern[same]) same++;
    if (same === pattern.length) return at;
  }
  return -1;
}
