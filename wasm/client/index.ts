/** The library's entry for browsers. */
import { BrowserPlatform } from "./browser.ts";
import { Client } from "./client.ts";
import { streamsOf } from "./transform.ts";

export { RowmillError } from "./error.ts";
export type { ConvertStream, StreamOptions } from "./transform.ts";
export type * from "./types.ts";

// Bundlers find both files by these exact forms.
const client = new Client(
  new BrowserPlatform({
    compile: () => WebAssembly.compileStreaming(fetch(new URL("./rowmill.wasm", import.meta.url))),
    spawn: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
  }),
);

export const { convert, inspect, preview, share } = client;
export const convertStream = streamsOf(client);
