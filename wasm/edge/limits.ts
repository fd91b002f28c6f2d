/**
 * How the Worker shares out an isolate's 128 MB: two instances of 36 MiB and
 * 32 MiB of stored bytes, which leaves 24 MiB for JavaScript and data in transit.
 */
const KiB = 1 << 10;
const MiB = 1 << 20;

/** Conversions at once. They share one thread, so more would only overlap more uploads. */
export const SLOTS = 2;
/** The maximum of an instance's memory, which WebAssembly enforces. */
export const INSTANCE_BYTES = 36 * MiB;
/** Results and scratch in memory, for all requests together. */
export const HELD_BYTES = 32 * MiB;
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
/** Makes Go collect its garbage well before the instance is full. */
export const GO_ENV = { GOMEMLIMIT: "20MiB" };
