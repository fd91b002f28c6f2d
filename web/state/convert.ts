/** Runs the tasks of a conversion in turn, and hands their results to a Delivery. */
import { problemOf } from "../../wasm/client/error.ts";
import type { Configured } from "../../wasm/client/generated.ts";
import type { ConvertOptions, Destination } from "../../wasm/client/types.ts";
import { rememberRejects } from "../io/rejects.ts";
import { Staged } from "../io/staged.ts";
import {
  conclude,
  type Data,
  type Job,
  needsSharing,
  optionsOf,
  pathOf,
  sharesHeader,
  sizeOf,
  tasksOf,
} from "../model/job.ts";
import { type Mend, withoutMended } from "../model/mends.ts";
import { culpritOf, openQuestion } from "../model/questions.ts";
import { converter } from "./engines.ts";
import { intakeSettled } from "./intake.ts";
import { edit, job } from "./job.ts";
import { Meter } from "./meter.ts";
import { notify } from "./notice.ts";
import { clearRun, currentRun, fail, isRunning, type Run, run, type Task, type TaskState } from "./outcome.ts";
import { Store } from "./store.ts";

/** Where results go. */
export interface Delivery {
  /** Gives a task's streams. Without it, results are staged as Blobs. */
  output?(task: Task): Destination;
  /** Takes each task that succeeds. The next one starts when it is asked for. */
  take(finished: AsyncIterable<Task>, now: Job): Promise<void>;
}

/** Returns each task's mends, if the job as it is has been converted. */
export function currentMends(): Mend[][] {
  const last = currentRun();
  return last?.stage === "done" ? last.tasks.map(({ mends }) => mends) : [];
}

/** `mends` has those of each task, in the tasks' order. */
export async function convert(delivery: Delivery, mends = currentMends()): Promise<void> {
  if (isRunning()) return;
  clearRun();
  const began = performance.now();
  const control = new AbortController();
  run.set({ stage: "running", job: job.value, tasks: [], control, percent: 0, delivered: [], savedRejects: new Set() });
  const meter = new Meter();
  let end: Partial<Run>;
  try {
    await Promise.race([intakeSettled(), new Promise((stop) => control.signal.addEventListener("abort", stop))]);
    control.signal.throwIfAborted();
    const now = job.value;
    if (now.data.length === 0) notify("Add a data file first.");
    if (now.data.length === 0 || openQuestion(now)) return run.set(undefined);
    const tasks = tasksOf(now).map((data, i) => newTask(data, mends[i] ?? []));
    control.signal.addEventListener("abort", () => tasks.forEach(cancelTask));
    run.update({ job: now, tasks });
    await delivery.take(convertEach(tasks, await optionsFor(now, control.signal), delivery, meter), now);
    const stages = tasks.map((task) => task.state.value.stage);
    end = { stage: stages.includes("failed") ? "failed" : stages.includes("cancelled") ? "cancelled" : "done" };
    edit((latest) => conclude(latest, now, new Map(tasks.flatMap(fatesOf))));
    rememberRejects(tasks.flatMap(rejectsOf));
  } catch (error) {
    end = control.signal.aborted ? { stage: "cancelled" } : { stage: "failed", problem: problemOf(error) };
    control.abort();
    for (const task of run.value?.tasks ?? []) task.state.value.staged?.release();
  } finally {
    meter.stop();
  }
  run.update({ ...end, seconds: (performance.now() - began) / 1000 });
}

export function cancelTask(task: Task): void {
  task.control.abort();
  if (!task.state.value.report && !task.state.value.problem) task.state.set({ stage: "cancelled" });
}

function newTask(data: Data[], mends: Mend[]): Task {
  const { name, folder } = data.length > 1 ? { name: `${data.length} files`, folder: "" } : (data[0] as Data);
  const inputs = [...data.flatMap((one) => one.inputs), ...mends.map(({ input }) => input)];
  const state = new Store<TaskState>({ stage: "waiting" });
  return { name, folder, data, inputs, mends, size: sizeOf(data), control: new AbortController(), state };
}

function fatesOf({ data, state: { value } }: Task): [id: number, Data["fate"]][] {
  if (value.report) return data.map(({ id }) => [id, "converted"]);
  const culprit = value.problem && culpritOf(data, value.problem);
  return culprit ? [[culprit.id, "failed"]] : [];
}

function rejectsOf({ data, inputs, state }: Task): Parameters<typeof rememberRejects>[0] {
  return (state.value.report?.files ?? []).flatMap(({ name, resolved, input = 0 }) => {
    const source = data.find((one) => one.inputs.some((own) => own === inputs[input])) ?? (data[0] as Data);
    return resolved ? { path: source.folder + name, source: pathOf(source), resolved } : [];
  });
}

/** Adds what the files of a batch share. */
async function optionsFor(now: Job, signal: AbortSignal): Promise<ConvertOptions> {
  const options = { ...optionsOf(now), stem: now.batch === "merge" && now.data.length > 1 ? "merged" : undefined };
  if (!options.batch) return options;
  const { recipe } = await converter.ask<Configured>("configure", [], { ...options, signal });
  if (!needsSharing(now, recipe)) return options;
  run.update({ preparing: "Reading the files for what they have in common…" });
  const inputs = now.data.flatMap((data) => data.inputs);
  const shared = await converter.share(inputs, { ...options, oneHeader: sharesHeader(recipe), signal });
  run.update({ preparing: undefined });
  return { ...options, shared };
}

async function* convertEach(
  tasks: Task[],
  options: ConvertOptions,
  delivery: Delivery,
  meter: Meter,
): AsyncGenerator<Task> {
  for (const task of tasks) {
    const { state, control } = task;
    try {
      control.signal.throwIfAborted();
      state.set({ stage: "running" });
      const began = Date.now();
      const whole = await converter.convert(task.inputs, {
        ...options,
        output: delivery.output?.(task),
        rejects: true,
        signal: control.signal,
        onProgress: (progress) => meter.note(task, progress),
      });
      const report = withoutMended(whole, task.inputs, task.mends);
      state.set({ stage: "done", report, staged: new Staged(began, report.dispose, report.rowsRejected > 0) });
    } catch (error) {
      fail(task, error);
    }
    meter.pass(task);
    if (state.value.report) yield task;
  }
}
