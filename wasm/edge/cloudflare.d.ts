/** What the Worker uses of its runtime. Cloudflare's own declarations clash with the DOM's. */

declare module "*/rowmill.wasm" {
  const compiled: WebAssembly.Module;
  export default compiled;
}

/** A stream that gives a response its Content-Length, and fails if it falls short. */
declare class FixedLengthStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(length: number);
}

interface SubtleCrypto {
  timingSafeEqual(a: ArrayBuffer, b: ArrayBuffer): boolean;
}

interface ExecutionContext {
  waitUntil(work: Promise<unknown>): void;
}

interface R2Bucket {
  put(key: string, value: Blob): Promise<unknown>;
  get(key: string, options: { range: { offset: number; length: number } }): Promise<Body | null>;
  delete(keys: string[]): Promise<void>;
}

/** The Worker's bindings, all optional. */
interface EdgeEnv {
  ROWMILL_BUCKET?: R2Bucket;
  ROWMILL_TOKEN?: string;
  ROWMILL_PUBLIC?: string | boolean;
  ROWMILL_ORIGINS?: string;
  ROWMILL_PATIENCE?: string | number;
}
