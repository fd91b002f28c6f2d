/** The last conversion, with the job that it was of. */
import { problemOf } from "../../wasm/client/error.ts";
import type { Problem, Progress, Report } from "../../wasm/client/types.ts";
import type { Staged } from "../io/staged.ts";
import { type Data, type Input, type Job, sameWork } from "../model/job.ts";
import type { Mend } from "../model/mends.ts";
import { arriving, job } from "./job.ts";
import { Store, useStore } from "./store.ts";

export type Stage = "waiting" | "running" | "done" | "failed" | "cancelled";

/** Some data, or all that merges, on its way to a result. */
export interface Task {
  name: string;
  folder: string;
  data: Data[];
  /** The data's, and then the mends'. */
  inputs: Input[];
  mends: Mend[];
  size: number;
  control: AbortController;
  state: Store<TaskState>;
}

export interface TaskState {
  stage: Stage;
  /** `since` is when its phase began, by `performance.now`. */
  progress?: Progress & { since: number };
  report?: Report;
  problem?: Problem;
  /** Holds the Blobs of the report's files. */
  staged?: Staged;
}

/** A file that was handed to the browser as a download. */
export interface Delivered {
  name: string;
  blob: Blob;
  staged: Staged;
}

export interface Run {
  stage: Exclude<Stage, "waiting">;
  job: Job;
  tasks: Task[];
  control: AbortController;
  /** The share of the input that is behind it, in whole percent. */
  percent: number;
  /** What it does before the first task. */
  preparing?: string;
  delivered: Delivered[];
  /** The files of rejected rows that the user has, by their Blobs. */
  savedRejects: Set<Blob | undefined>;
  /** The file or folder that it was saved straight to. */
  savedTo?: string;
  seconds?: number;
  /** What ended it, other than a task's own fault. */
  problem?: Problem;
}

export const run = new Store<Run | undefined>(undefined);

export const isRunning = (): boolean => run.value?.stage === "running";

/** Returns the run if it is under way, or is of the job as that is now. */
export function currentRun(): Run | undefined {
  const last = run.value;
  return last && (isRunning() || (arriving.value.length === 0 && sameWork(last.job, job.value))) ? last : undefined;
}

export function useCurrentRun(): Run | undefined {
  useStore(run);
  useStore(job);
  useStore(arriving);
  return currentRun();
}

/** Forgets a finished run. Its files go once their downloads have had their time. */
export function clearRun(): void {
  if (!run.value || isRunning()) return;
  for (const task of run.value.tasks) task.state.value.staged?.release();
  run.set(undefined);
}

/** Resolves when no conversion is under way. */
export function whenIdle(): Promise<void> {
  return new Promise((idle) => {
    const check = () => {
      if (isRunning()) return;
      unfollow();
      idle();
    };
    const unfollow = run.follow(check);
    check();
  });
}

export const reportsOf = ({ tasks }: Run): Report[] => tasks.flatMap(({ state }) => state.value.report ?? []);

export function totalOf(last: Run, count: (report: Report) => number): number {
  return reportsOf(last).reduce((sum, report) => sum + count(report), 0);
}

/** Reports whether closing the page would lose a conversion, or rejected rows. */
export function wouldLoseWork(): boolean {
  const last = currentRun();
  const files = last ? reportsOf(last).flatMap((report) => report.files) : [];
  return isRunning() || files.some(({ rejects, blob }) => rejects && !last?.savedRejects.has(blob));
}

/** Returns what ended a run of one task, or a run as a whole. */
export function problemOfRun(last: Run | undefined): Problem | undefined {
  return last?.problem ?? (last?.tasks.length === 1 ? last.tasks[0]?.state.value.problem : undefined);
}

export function fail(task: Task, error: unknown): void {
  task.state.set(task.control.signal.aborted ? { stage: "cancelled" } : { stage: "failed", problem: problemOf(error) });
}
