/** Runs the jobs of a conversion in turn, and hands their results to a Delivery. */
import { problemOf } from "../../wasm/client/error.ts";
import type { ConvertOptions, Destination } from "../../wasm/client/types.ts";
import { Staged } from "../io/staged.ts";
import { converter } from "./engines.ts";
import { intakeSettled } from "./intake.ts";
import { Meter } from "./meter.ts";
import { notify } from "./notice.ts";
import { clearRun, fail, isRunning, type Job, type Run, run } from "./outcome.ts";
import { Store } from "./store.ts";
import { dataOf, type Item, markUsed, optionsOf, type Work, work } from "./work.ts";

/** Where results go. */
export interface Delivery {
  /** Gives a job's streams. Without it, results are staged as Blobs. */
  output?(job: Job): Destination;
  /** Takes each job that succeeds. The next one starts when it is asked for. */
  take(finished: AsyncIterable<Job>, now: Work): Promise<void>;
}

export async function convert(delivery: Delivery): Promise<void> {
  if (isRunning()) return;
  clearRun();
  const began = performance.now();
  const control = new AbortController();
  run.set({ stage: "running", jobs: [], control, percent: 0, delivered: [] });
  const meter = new Meter();
  let end: Partial<Run>;
  try {
    await Promise.race([intakeSettled(), new Promise((stop) => control.signal.addEventListener("abort", stop))]);
    control.signal.throwIfAborted();
    const now = work.value;
    const jobs = jobsOf(now);
    if (jobs.length === 0) {
      notify("Add a data file first: CSV, TSV, JSON or TsFile.");
      return run.set(undefined);
    }
    markUsed(now);
    control.signal.addEventListener("abort", () => jobs.forEach(cancelJob));
    run.update({ jobs });
    await delivery.take(convertEach(jobs, await optionsFor(now, jobs, control.signal), delivery, meter), now);
    const stages = jobs.map((job) => job.state.value.stage);
    end = { stage: stages.includes("failed") ? "failed" : stages.includes("cancelled") ? "cancelled" : "done" };
  } catch (error) {
    end = control.signal.aborted ? { stage: "cancelled" } : { stage: "failed", problem: problemOf(error) };
    control.abort();
    for (const job of run.value?.jobs ?? []) job.state.value.staged?.release();
  } finally {
    meter.stop();
  }
  run.update({ ...end, seconds: (performance.now() - began) / 1000 });
}

export function cancelJob(job: Job): void {
  job.control.abort();
  if (!job.state.value.report && !job.state.value.problem) job.state.set({ stage: "cancelled" });
}

function jobsOf(now: Work): Job[] {
  const data = dataOf(now);
  const merged = now.batch === "merge" && data.length > 1;
  return (merged ? [data] : data.map((item) => [item])).map((items) => {
    const { file, folder } = items[0] as Item;
    return {
      name: merged ? `${items.length} files` : file.name,
      folder: merged ? "" : folder,
      files: items.map((item) => item.file),
      size: items.reduce((sum, item) => sum + item.file.size, 0),
      control: new AbortController(),
      state: new Store({ stage: "waiting" }),
    };
  });
}

/** The files of a batch share one schema in TsFile, and one header if that is wanted. */
async function optionsFor(now: Work, jobs: Job[], signal: AbortSignal): Promise<ConvertOptions> {
  const options = optionsOf(now);
  if (jobs.length < 2 || !(now.format === "tsfile" || now.oneHeader)) return options;
  run.update({ preparing: "Reading the files to give them the same columns…" });
  const files = jobs.flatMap((job) => job.files);
  const shared = await converter.share(files, { ...options, oneHeader: now.oneHeader, signal });
  run.update({ preparing: undefined });
  return { ...options, shared };
}

async function* convertEach(
  jobs: Job[],
  options: ConvertOptions,
  delivery: Delivery,
  meter: Meter,
): AsyncGenerator<Job> {
  for (const job of jobs) {
    const { state, control } = job;
    try {
      control.signal.throwIfAborted();
      state.set({ stage: "running" });
      const began = Date.now();
      const report = await converter.convert(job.files, {
        ...options,
        output: delivery.output?.(job),
        rejects: true,
        stem: job.files.length > 1 ? "merged" : undefined,
        signal: control.signal,
        onProgress: (progress) => meter.note(job, progress),
      });
      state.set({ stage: "done", report, staged: new Staged(began, report.dispose, report.rowsRejected > 0) });
    } catch (error) {
      fail(job, error);
    }
    meter.pass(job);
    if (state.value.report) yield job;
  }
}
