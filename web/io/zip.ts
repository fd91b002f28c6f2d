import { makeZip } from "client-zip";
import type { Report } from "../../wasm/client/types.ts";
import type { Job } from "../state/outcome.ts";
import { numbered, safeFolders } from "./names.ts";

/** Streams the files of each job, its rejected rows too, and lets them go as it passes them. */
export function zipOf(jobs: AsyncIterable<Job> | Job[], signal: AbortSignal): ReadableStream<Uint8Array> {
  const taken = new Set<string>();
  async function* entries() {
    for await (const { folder, state } of jobs) {
      for (const file of (state.value.report as Report).files) {
        const path = [...safeFolders(folder), file.name].join("/");
        let n = 1;
        while (taken.has(numbered(path, n).toLowerCase())) n++;
        taken.add(numbered(path, n).toLowerCase());
        yield { name: numbered(path, n), input: file.blob as Blob };
      }
      state.value.staged?.expire();
    }
  }
  return makeZip(entries()).pipeThrough(new TransformStream(), { signal });
}
