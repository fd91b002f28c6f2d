import { Engine, type Lent } from "./engine.ts";
import { crash, problemOf, RowmillError } from "./error.ts";
import type { Problem } from "./types.ts";

/** One end of a channel to another thread, in a browser or in Node. */
export interface Port {
  postMessage(message: unknown, transfer: ArrayBuffer[]): void;
  onmessage: ((event: MessageEvent) => void) | null;
}

/** A block for a helper. Fields that are left out are as in its last order. */
interface Order {
  id: number;
  task: string;
  plan?: string;
  /** The block is `data`, or else a slice of `blob`, which the helper reads itself. */
  data?: ArrayBuffer;
  blob?: Blob;
  offset: number;
  size: number;
}

/** A helper's first reply has no id, and says that it is ready. */
interface Reply {
  id?: number;
  answer?: Uint8Array<ArrayBuffer>;
  problem?: Problem;
  memoryBytes: number;
}

interface Lane {
  port: Port;
  plan?: string;
  blob?: Blob;
  memoryBytes: number;
  pending: Map<number, { resolve(answer: Uint8Array): void; reject(error: Error): void }>;
}

/** The helpers of one engine or several: other instances, each on a thread of its own. */
export class Pool {
  readonly #ready: Lane[] = [];
  #started = 0;
  #lastId = 0;
  /** False once a helper has crashed. */
  sound = true;

  constructor(
    private readonly spawn: () => Promise<Port>,
    /** Whether Blobs can be sent to the helpers. */
    readonly sharesBlobs: boolean,
  ) {}

  get memoryBytes(): number {
    return this.#ready.reduce((sum, lane) => sum + lane.memoryBytes, 0);
  }

  /** Starts helpers until there are `wanted`, and counts those that are ready. */
  ready(wanted: number): number {
    for (; this.#started < wanted; this.#started++) {
      // A helper that fails to start only leaves its work to the others.
      this.spawn().then(
        (port) => this.#listen({ port, memoryBytes: 0, pending: new Map() }),
        () => {},
      );
    }
    return Math.min(this.#ready.length, wanted);
  }

  #listen(lane: Lane): void {
    lane.port.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
      lane.memoryBytes = reply.memoryBytes;
      if (reply.id === undefined) return void this.#ready.push(lane);
      const waiter = lane.pending.get(reply.id);
      lane.pending.delete(reply.id);
      if (reply.answer) return waiter?.resolve(reply.answer);
      this.sound &&= reply.problem?.kind !== "bug";
      waiter?.reject(new RowmillError(reply.problem as Problem));
    };
  }

  /** Fails the orders under way, when a helper's thread has died. */
  fail(cause: unknown): void {
    this.sound = false;
    for (const lane of this.#ready.splice(0)) {
      for (const waiter of lane.pending.values()) waiter.reject(crash(cause));
    }
  }

  /** Gives a block to the least busy of the first `wanted` helpers. */
  run(wanted: number, plan: string, order: Omit<Order, "id">): Promise<Uint8Array> {
    const lane = this.#ready
      .slice(0, wanted)
      .reduce((best, lane) => (lane.pending.size < best.pending.size ? lane : best));
    const { blob, ...message } = { ...order, id: ++this.#lastId };
    const changes = { ...(plan !== lane.plan && { plan }), ...(blob && blob !== lane.blob && { blob }) };
    Object.assign(lane, changes);
    lane.port.postMessage({ ...message, ...changes }, order.data ? [order.data] : []);
    return new Promise((resolve, reject) => lane.pending.set(message.id, { resolve, reject }));
  }
}

export function copyOf(bytes: Lent): ArrayBuffer {
  return bytes().slice().buffer;
}

/** Makes this thread a helper. It reads each block while it converts the one before. */
export async function serveOrders(module: WebAssembly.Module, port: Port): Promise<void> {
  const engine = await Engine.start(module);
  let blob: Blob | undefined;
  let plan = "";
  let previous: Promise<unknown> = Promise.resolve();
  const reply = (message: Omit<Reply, "memoryBytes">) =>
    port.postMessage({ ...message, memoryBytes: engine.memoryBytes }, message.answer ? [message.answer.buffer] : []);

  port.onmessage = ({ data: order }: MessageEvent<Order>) => {
    blob = order.blob ?? blob;
    const read = order.data ?? (blob as Blob).slice(order.offset, order.offset + order.size).arrayBuffer();
    previous = Promise.allSettled([read, previous]).then(([data]) => {
      plan = order.plan ?? plan;
      try {
        if (data.status === "rejected") throw data.reason;
        if (data.value.byteLength !== order.size) throw new DOMException("a read fell short", "NotReadableError");
        const packed = engine.help(plan, order.task, new Uint8Array(data.value));
        plan = "";
        // The block's own buffer is already paged in, so the answer reuses it if it fits.
        const answer =
          packed.length <= order.size ? new Uint8Array(data.value, 0, packed.length) : new Uint8Array(packed.length);
        answer.set(packed);
        reply({ id: order.id, answer });
      } catch (error) {
        reply({ id: order.id, problem: problemOf(error) });
      }
    });
  };
  reply({});
}
