/** The library's entry for Node. */
import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { Client } from "./client.ts";
import { NodePlatform } from "./node-platform.ts";
import { streamsOf } from "./transform.ts";

export { RowmillError } from "./error.ts";
export { openFile } from "./node-files.ts";
export type { ConvertStream, StreamOptions } from "./transform.ts";
export type * from "./types.ts";

const client = new Client(
  new NodePlatform({
    compile: async () => WebAssembly.compile(await readFile(new URL("./rowmill.wasm", import.meta.url))),
    // A thread refuses some of the flags that it would inherit, such as --input-type.
    spawn: (module) => new Worker(new URL("./node-helper.js", import.meta.url), { workerData: module, execArgv: [] }),
  }),
);

export const { convert, inspect, preview, share } = client;
export const convertStream = streamsOf(client);
