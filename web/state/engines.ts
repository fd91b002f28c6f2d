import { BrowserPlatform } from "../../wasm/client/browser.ts";
import { Client } from "../../wasm/client/client.ts";
import { PRELUDE, readFor } from "../io/read-for-workers.ts";

let load: () => Promise<WebAssembly.Module>;
let module: Promise<WebAssembly.Module> | undefined;
const script = URL.createObjectURL(new Blob([PRELUDE, WORKER_SOURCE], { type: "text/javascript" }));

function newPlatform(): BrowserPlatform {
  return new BrowserPlatform({
    compile() {
      module ??= load().catch((error) => {
        module = undefined;
        throw error;
      });
      return module;
    },
    spawn: () => readFor(new Worker(script)),
  });
}

const converting = newPlatform();
const viewing = newPlatform();

/** Each has workers of its own, so that a conversion never waits for a preview, nor a preview for a chart. */
export const converter = new Client(converting);
export const charter = new Client(newPlatform());
const viewer = new Client(viewing);

let viewerFree: Promise<unknown> = Promise.resolve();

/** Makes quick calls in turn, which is faster than starting a worker for each. */
export function withViewer<T>(call: (client: Client) => Promise<T>): Promise<T> {
  const result = viewerFree.then(() => call(viewer));
  viewerFree = result.catch(() => {});
  return result;
}

/** How long a file that is already waiting has the cores to itself. */
const FIRST_PREVIEW_MS = 200;

/** A failure to load is left to the first call, which tries again and reports it. */
export async function startEngines(compile: () => Promise<WebAssembly.Module>): Promise<void> {
  load = compile;
  await viewing.warm().catch(() => {});
  setTimeout(() => converting.warm().catch(() => {}), FIRST_PREVIEW_MS);
}

/** The size from which the engine shares an input among helpers. */
const LARGE_BYTES = 4 << 20;

export function warmFor(files: readonly Blob[]): void {
  if (files.some((file) => file.size > LARGE_BYTES)) converting.warm(true).catch(() => {});
}
