import type { Progress } from "../../wasm/client/types.ts";
import { type Job, type JobState, run } from "./outcome.ts";

/** Drawing progress more often takes time from the conversion, and is too quick to read. */
const REDRAW_MS = 250;

/** Shows a run's progress at a steady pace, however long or short its jobs are. */
export class Meter {
  readonly #timer = setInterval(() => this.#show(), REDRAW_MS);
  /** The bytes of the jobs that have ended. */
  #behind = 0;
  #current: { job: Job; progress: NonNullable<JobState["progress"]> } | undefined;

  note(job: Job, next: Progress): void {
    if (job.control.signal.aborted) return;
    const last = this.#current?.progress;
    const goesOn = last?.phase === next.phase && last.done <= next.done;
    this.#current = { job, progress: { ...next, since: goesOn ? last.since : performance.now() } };
  }

  /** Counts a job that has ended, in whatever way. */
  pass(job: Job): void {
    this.#behind += job.size;
    this.#current = undefined;
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #show(): void {
    let read = this.#behind;
    if (this.#current) {
      const { job, progress } = this.#current;
      if (!job.control.signal.aborted) job.state.update({ progress });
      read += progress.phase === "finishing" ? job.size : Math.min(progress.done, job.size);
    }
    const total = run.value?.jobs.reduce((sum, job) => sum + job.size, 0) ?? 0;
    const percent = Math.floor((100 * read) / Math.max(total, 1));
    if (percent !== run.value?.percent) run.update({ percent });
  }
}
