/**
 * When staged results are deleted. A browser reads a download from the staged
 * file and never says when it has finished, so each download takes out a lease
 * that is long enough for a slow disk. Leases outlive their tab in localStorage.
 */
import { sweep } from "../../wasm/client/opfs.ts";
import { Store } from "../state/store.ts";
import { keep, kept } from "./kept.ts";

const LEAST_LEASE_MS = 120_000;
const SLOWEST_BYTES_PER_MS = 4000;
const LEASES = "lease";

/** It covers the job folders that were made from `began` to `ended`. */
interface Lease {
  began: number;
  ended: number;
  until: number;
}

/** The stored files of one job. */
export class Staged {
  /** Whether its files can still be downloaded. */
  readonly present = new Store(true);
  readonly #lease: Lease;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** If it is `held`, it stays until `release`, as rejected rows must. */
  constructor(
    began: number,
    private readonly dispose: () => Promise<void>,
    private held = false,
  ) {
    this.#lease = { began, ended: Date.now(), until: 0 };
  }

  download(name: string, blob: Blob): void {
    const lease = this.#lease;
    lease.until = Math.max(lease.until, Date.now() + LEAST_LEASE_MS) + blob.size / SLOWEST_BYTES_PER_MS;
    keep(LEASES, `${lease.began}-${lease.ended}`, JSON.stringify(lease));
    download(name, blob);
    this.expire();
  }

  release(): void {
    this.held = false;
    this.expire();
  }

  /** Deletes the files when the lease is over, unless they are held. */
  expire(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (this.held) return;
      this.present.set(false);
      this.dispose();
    }, this.#lease.until - Date.now());
  }
}

export function download(name: string, blob: Blob): void {
  // Under this type no browser shows the file or changes its extension.
  const href = URL.createObjectURL(blob.slice(0, blob.size, "application/octet-stream"));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), LEAST_LEASE_MS);
}

/** Deletes what closed and crashed tabs left, and comes back for what is still leased. */
export async function sweepStaged(): Promise<void> {
  const leases: Lease[] = [];
  for (const [key, text] of kept(LEASES)) {
    const lease: Lease = JSON.parse(text);
    if (lease.until > Date.now()) leases.push(lease);
    else keep(LEASES, key, undefined);
  }
  if (leases.length > 0) setTimeout(sweepStaged, Math.min(...leases.map(({ until }) => until)) - Date.now() + 1);
  await sweep((made) => leases.some(({ began, ended }) => began <= made && made <= ended));
}
