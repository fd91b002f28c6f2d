import { parse } from "content-disposition";
import type { Config } from "../client/types.ts";
import type { Lease } from "./lease.ts";
import { BODY_BYTES, CONFIG_BYTES, CONFIG_PARTS } from "./limits.ts";
import { MultipartReader, malformed, type Read } from "./multipart.ts";
import { ELSEWHERE, mebibytes, Refusal } from "./refusal.ts";

const CHUNK_BYTES = 64 << 10;
/** How long an answer that is ready waits for the rest of an upload. */
const DISCARD_MS = 3000;

export interface Contents {
  configs: Config[];
  name: string | undefined;
  data: ReadableStream<Uint8Array>;
  /** Reads on as far as is needed to know that the request was well formed. */
  verify(): Promise<void>;
}

/** A request's body, read at the engine's pace and within the limits. */
export class Upload {
  #reader: ReadableStreamBYOBReader | undefined;
  #buffer = new ArrayBuffer(CHUNK_BYTES);
  #bytes = 0;
  #reading: Promise<unknown> = Promise.resolve();
  /** Why reading failed first. The engine passes on only its words. */
  failure: unknown;

  constructor(
    private readonly request: Request,
    private readonly lease: Lease,
  ) {
    this.#reader = request.body?.getReader({ mode: "byob" });
  }

  /** Refuses what the headers alone rule out. */
  check(): void {
    if (Number(this.request.headers.get("content-length")) > BODY_BYTES) this.#fail(tooLarge());
    const encoding = this.request.headers.get("content-encoding")?.toLowerCase() ?? "identity";
    // The engine knows gzip by its content.
    if (encoding === "identity" || (/^(x-)?gzip$/.test(encoding) && this.#boundary() === undefined)) return;
    throw new Refusal(415, `the Worker cannot read this body in ${JSON.stringify(encoding)}`, "gzip the file alone");
  }

  #fail(error: unknown): never {
    this.failure ??= error;
    throw this.failure;
  }

  /** Takes turns, since the engine may have been stopped with a read under way. */
  readonly #read: Read = () => {
    const chunk = this.#reading.then(() => this.#nextChunk()).catch((error) => this.#fail(error));
    this.#reading = chunk;
    return chunk;
  };

  async #nextChunk(): Promise<Uint8Array | undefined> {
    if (!this.#reader) return undefined;
    const read = this.#reader.read(new Uint8Array(this.#buffer)).catch(() => {
      throw new Refusal(400, "the upload broke off", "send it again");
    });
    const { done, value } = await this.lease.onClient(read, ({ value }) => value?.length ?? 0);
    this.#bytes += value?.length ?? 0;
    if (this.#bytes > BODY_BYTES) throw tooLarge();
    if (done) {
      this.#reader = undefined;
      return undefined;
    }
    this.#buffer = value.buffer;
    return value;
  }

  #boundary(): string | undefined {
    const { type, parameters } = parse(this.request.headers.get("content-type") ?? "");
    if (!type.startsWith("multipart/")) return undefined;
    if (!parameters.boundary || parameters.boundary.length > 70)
      throw malformed("has no valid boundary in its Content-Type");
    return parameters.boundary;
  }

  /** Reads up to the start of the file. */
  async open(): Promise<Contents> {
    const boundary = this.#boundary();
    if (boundary === undefined)
      return { configs: [], name: undefined, data: this.#streamOf(this.#read), async verify() {} };
    const parts = new MultipartReader(this.#read, boundary);
    const configs: Config[] = [];
    let bytes = 0;
    let part = await parts.next();
    for (; part?.name === "config"; part = await parts.next()) {
      const chunks: BlobPart[] = [];
      for (let chunk = await parts.read(); chunk; chunk = await parts.read()) {
        bytes += chunk.length;
        if (bytes > CONFIG_BYTES) throw tooManyConfigs();
        chunks.push(chunk.slice());
      }
      const data = new Blob(chunks);
      if (configs.push(part.filename ? { name: part.filename, data } : data) > CONFIG_PARTS) throw tooManyConfigs();
    }
    if (!part) throw malformed('has no part named "file"');
    if (part.name !== "file") throw malformed(`has a part named ${JSON.stringify(part.name ?? "")}`);
    const verify = async () => {
      if (await parts.next()) throw malformed("has a part after the file");
    };
    return { configs, name: part.filename, data: this.#streamOf(parts.read), verify };
  }

  #streamOf(read: Read): ReadableStream<Uint8Array> {
    const pull = async (controller: ReadableStreamDefaultController<Uint8Array>) => {
      try {
        const chunk = await read();
        if (chunk) controller.enqueue(chunk);
        else controller.close();
      } catch (error) {
        this.failure ??= error;
        controller.error(error);
      }
    };
    return new ReadableStream({ pull }, { highWaterMark: 0 });
  }

  /** Reads what is left for a moment, since many clients miss an answer that comes while they are sending. */
  async discard(): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const readAll = async () => {
      while (!this.failure && (await this.#read()));
    };
    await new Promise((done) => {
      timer = setTimeout(done, DISCARD_MS);
      readAll().then(done, done);
    });
    clearTimeout(timer);
    this.#reader = undefined;
  }
}

function tooLarge(): Refusal {
  return new Refusal(413, `the body is larger than ${BODY_BYTES / 1e6} MB`, `gzip it, or ${ELSEWHERE}`);
}

function tooManyConfigs(): Refusal {
  const message = `the configurations are more than ${CONFIG_PARTS} parts or ${mebibytes(CONFIG_BYTES)}`;
  return new Refusal(413, message, `send fewer, or ${ELSEWHERE}`);
}
