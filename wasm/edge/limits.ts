/**
 * How the Worker shares out an isolate's 128 MB: 78 MiB for two instances and
 * 30 MiB of stored bytes, which leaves 20 MiB for JavaScript and data in transit.
 */
const KiB = 1 << 10;
const MiB = 1 << 20;

/** The room for one instance. */
export interface SlotSize {
  /** The maximum of its memory, which WebAssembly enforces. */
  bytes: number;
}

/**
 * Makes the engine collect its garbage often. GOMEMLIMIT would not do: near it Go collects without
 * end unless a clock tells it so, and a Worker's clock stands still while it computes.
 */
export const ENGINE_ENV = { ROWMILL_GARBAGE_BYTES: String(2 * MiB) };

/** Writing a TsFile takes up to 50 MiB, since it holds whole chunk groups. */
export const MAIN_SLOT: SlotSize = { bytes: 54 * MiB };
/** Writing text takes about 17 MiB. This slot is for such jobs while the main one is taken. */
export const SPARE_SLOT: SlotSize = { bytes: 24 * MiB };
/** Results and scratch in memory, for all requests together. */
export const HELD_BYTES = 30 * MiB;
/** Requests that wait for a slot, with their bodies unread. */
export const WAITING = 32;

/** The platform's limit on the Free and Pro plans. */
export const BODY_BYTES = 100_000_000;
/** All that one request may write to R2. */
export const BUCKET_BYTES = 2048 * MiB;
export const CONFIG_BYTES = 1 * MiB;
export const CONFIG_PARTS = 32;

/** A client that keeps this pace is never cut off. */
export const SLOWEST_BYTES_A_SECOND = 50_000;
export const PATIENCE_SECONDS = 10;

export const RESOURCES = { blockBytes: 128 * KiB, sortBytes: 4 * MiB, stageBytes: 1 * MiB, recordBytes: 1 * MiB };
