/** The usual Delivery: results are staged, and arrive as ordinary downloads. */
import { stage } from "../../wasm/client/opfs.ts";
import type { Report } from "../../wasm/client/types.ts";
import { stemOf } from "../model/names.ts";
import type { Delivery } from "../state/convert.ts";
import { type Delivered, type Run, run, type Task } from "../state/outcome.ts";
import { Staged } from "./staged.ts";
import { zipOf } from "./zip.ts";

/** Chromium drops downloads that come faster than ten a second. */
const GAP_MS = 150;

export const downloads: Delivery = {
  async take(finished, now) {
    if (now.batch === "zip" && now.data.length > 1) return deliverZip(finished, batchName);
    let last = Number.NEGATIVE_INFINITY;
    for await (const task of finished) {
      const wait = last + GAP_MS - performance.now();
      if (wait > 0) await new Promise((later) => setTimeout(later, wait));
      await deliverTask(task);
      last = performance.now();
    }
  },
};

/** Several results of one task come as a zip, since a browser may block all downloads but the first. */
async function deliverTask(task: Task): Promise<void> {
  const { report, staged } = task.state.value as { report: Report; staged: Staged };
  const [only, ...more] = report.files.filter((file) => !file.rejects);
  if (only && more.length === 0) return deliver({ name: only.name, blob: only.blob as Blob, staged });
  await deliverZip([task], () => `${task.data.length > 1 ? "merged" : stemOf(task.name)}.zip`);
}

function batchName({ tasks }: Run): string | undefined {
  const done = tasks.filter((task) => task.state.value.report).length;
  if (done === 0) return undefined;
  return done === tasks.length ? "results.zip" : `results-${done}-of-${tasks.length}.zip`;
}

async function deliverZip(
  tasks: AsyncIterable<Task> | Task[],
  nameOf: (run: Run) => string | undefined,
): Promise<void> {
  const began = Date.now();
  const { blob, dispose } = await stage(zipOf(tasks, (run.value as Run).control.signal));
  const name = nameOf(run.value as Run);
  if (name) deliver({ name, blob, staged: new Staged(began, dispose) });
  else await dispose();
}

function deliver(file: Delivered): void {
  file.staged.download(file.name, file.blob);
  run.update({ delivered: [...(run.value as Run).delivered, file] });
}
