import { allocate, type Bytes } from "./buffers.ts";
import { Engine } from "./engine.ts";
import { crash, problemOf, RowmillError } from "./error.ts";
import type { Problem } from "./types.ts";

/** One end of a channel to another thread, in a browser or in Node. */
export interface Port {
  postMessage(message: unknown, transfer: ArrayBuffer[]): void;
  onmessage: ((event: MessageEvent) => void) | null;
}

/** A block for a helper. */
interface Order {
  id: number;
  task: string;
  /** Left out if it is that of the helper's last order. */
  plan?: string;
  data: Bytes;
}

/** A helper's first reply has no id, and says that it is ready. */
interface Reply {
  id?: number;
  answer?: Bytes;
  problem?: Problem;
  memoryBytes: number;
}

interface Lane {
  port: Port;
  plan?: string;
  memoryBytes: number;
  pending: Map<number, { resolve(answer: Bytes): void; reject(error: Error): void }>;
}

/** The helpers of one engine or several: other instances, each on a thread of its own. */
export class Pool {
  readonly #ready: Lane[] = [];
  #started = 0;
  #lastId = 0;
  /** False once a helper has crashed. */
  sound = true;

  constructor(private readonly spawn: () => Promise<Port>) {}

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
  run(wanted: number, plan: string, task: string, data: Bytes): Promise<Bytes> {
    if (this.#ready.length === 0) throw crash("its helpers have died");
    const lane = this.#ready
      .slice(0, wanted)
      .reduce((best, lane) => (lane.pending.size < best.pending.size ? lane : best));
    const order: Order = { id: ++this.#lastId, task, data, ...(plan !== lane.plan && { plan }) };
    lane.plan = plan;
    lane.port.postMessage(order, [data.buffer]);
    return new Promise((resolve, reject) => lane.pending.set(order.id, { resolve, reject }));
  }
}

/** Makes this thread a helper. */
export async function serveOrders(module: WebAssembly.Module, port: Port): Promise<void> {
  const engine = await Engine.start(module);
  const reply = (message: Omit<Reply, "memoryBytes">) =>
    port.postMessage({ ...message, memoryBytes: engine.memoryBytes }, message.answer ? [message.answer.buffer] : []);

  port.onmessage = ({ data: { id, plan = "", task, data } }: MessageEvent<Order>) => {
    try {
      const packed = engine.help(plan, task, data);
      const fits = packed.length <= data.buffer.byteLength;
      const answer = fits ? new Uint8Array(data.buffer, 0, packed.length) : allocate(packed.length);
      answer.set(packed);
      reply({ id, answer });
    } catch (error) {
      reply({ id, problem: problemOf(error) });
    }
  };
  reply({});
}
