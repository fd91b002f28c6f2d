import type { Progress } from "../../wasm/client/types.ts";
import { run, type Task, type TaskState } from "./outcome.ts";

/** Drawing progress more often takes time from the conversion, and is too quick to read. */
const REDRAW_MS = 250;

/** Shows a run's progress at a steady pace, however long or short its tasks are. */
export class Meter {
  readonly #timer = setInterval(() => this.#show(), REDRAW_MS);
  /** The bytes of the tasks that have ended. */
  #behind = 0;
  #current: { task: Task; progress: NonNullable<TaskState["progress"]> } | undefined;

  note(task: Task, next: Progress): void {
    if (task.control.signal.aborted) return;
    const last = this.#current?.progress;
    const goesOn = last?.phase === next.phase && last.done <= next.done;
    this.#current = { task, progress: { ...next, since: goesOn ? last.since : performance.now() } };
  }

  /** Counts a task that has ended, in whatever way. */
  pass(task: Task): void {
    this.#behind += task.size;
    this.#current = undefined;
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #show(): void {
    let read = this.#behind;
    if (this.#current) {
      const { task, progress } = this.#current;
      if (!task.control.signal.aborted) task.state.update({ progress });
      read += progress.phase === "finishing" ? task.size : Math.min(progress.done, task.size);
    }
    const total = run.value?.tasks.reduce((sum, task) => sum + task.size, 0) ?? 0;
    const percent = Math.floor((100 * read) / Math.max(total, 1));
    if (percent !== run.value?.percent) run.update({ percent });
  }
}
