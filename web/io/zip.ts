import { makeZip } from "client-zip";
import type { Report } from "../../wasm/client/types.ts";
import { firstFree, numbered, safeFolders } from "../model/names.ts";
import { run, type Task } from "../state/outcome.ts";

/** Streams the files of each task, its rejected rows too, and lets them go as it passes them. */
export function zipOf(tasks: AsyncIterable<Task> | Task[], signal: AbortSignal): ReadableStream<Uint8Array> {
  const taken = new Set<string>();
  async function* entries() {
    for await (const { folder, state } of tasks) {
      for (const file of (state.value.report as Report).files) {
        const path = [...safeFolders(folder), file.name].join("/");
        const name = firstFree(
          (n) => numbered(path, n),
          (name) => taken.has(name.toLowerCase()),
        );
        taken.add(name.toLowerCase());
        yield { name, input: file.blob as Blob };
        if (file.rejects) run.value?.savedRejects.add(file.blob);
      }
      state.value.staged?.expire();
    }
  }
  return makeZip(entries()).pipeThrough(new TransformStream(), { signal });
}
