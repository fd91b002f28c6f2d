/** The state of the last conversion. */
import { problemOf } from "../../wasm/client/error.ts";
import type { Problem, Progress, Report } from "../../wasm/client/types.ts";
import type { Staged } from "../io/staged.ts";
import { Store } from "./store.ts";

export type Stage = "waiting" | "running" | "done" | "failed" | "cancelled";

/** One input, or all that merge, on its way to a result. */
export interface Job {
  name: string;
  folder: string;
  files: File[];
  size: number;
  control: AbortController;
  state: Store<JobState>;
}

export interface JobState {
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
  jobs: Job[];
  control: AbortController;
  /** The share of the input that is behind it, in whole percent. */
  percent: number;
  /** What it does before the first job. */
  preparing?: string;
  delivered: Delivered[];
  /** The file or folder that it was saved straight to. */
  savedTo?: string;
  seconds?: number;
  /** What ended it, other than a job's own fault. */
  problem?: Problem;
}

export const run = new Store<Run | undefined>(undefined);

export const isRunning = (): boolean => run.value?.stage === "running";

/** Forgets a finished run. Its files go once their downloads have had their time. */
export function clearRun(): void {
  if (!run.value || isRunning()) return;
  for (const job of run.value.jobs) job.state.value.staged?.release();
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

export function totalOf({ jobs }: Run, count: (report: Report) => number): number {
  return jobs.reduce((sum, { state }) => sum + (state.value.report ? count(state.value.report) : 0), 0);
}

/** Returns what ended a run of one job, or a run as a whole. */
export function problemOfRun(last: Run | undefined): Problem | undefined {
  return last?.problem ?? (last?.jobs.length === 1 ? last.jobs[0]?.state.value.problem : undefined);
}

export function fail(job: Job, error: unknown): void {
  job.state.set(job.control.signal.aborted ? { stage: "cancelled" } : { stage: "failed", problem: problemOf(error) });
}
