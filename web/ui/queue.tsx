import { count, duration, number, size } from "../model/words.ts";
import { cancelTask } from "../state/convert.ts";
import type { Task, TaskState } from "../state/outcome.ts";
import { useStore } from "../state/store.ts";
import { usePaged } from "./controls.tsx";
import { ProblemBox } from "./problem.tsx";

/** Each task's progress or outcome. Failures come first, so that a long queue cannot hide them. */
export function Queue({ tasks }: { tasks: Task[] }) {
  const failed = (task: Task) => Number(task.state.value.stage === "failed");
  const [shown, more] = usePaged(
    tasks.toSorted((a, b) => failed(b) - failed(a)),
    25,
  );
  return (
    <>
      <ol class="queue" aria-label="Queue">
        {shown.map((task) => {
          const id = `task-${tasks.indexOf(task)}`;
          return <Entry key={id} id={id} task={task} alone={tasks.length === 1} />;
        })}
      </ol>
      {more}
    </>
  );
}

function Entry({ id, task, alone }: { id: string; task: Task; alone: boolean }) {
  const state = useStore(task.state);
  const { stage, progress, problem, report } = state;
  const open = stage === "waiting" || stage === "running";
  return (
    <li>
      <bdi id={id} class="name">
        {task.folder + task.name}
      </bdi>
      {open && <progress aria-labelledby={id} max={progress?.total || 1} value={progress?.done ?? 0} />}
      <span class={report?.rowsRejected || problem ? "detail fault" : "detail"}>{describe(state)}</span>
      {open && !alone && (
        <button type="button" class="link" aria-describedby={id} onClick={() => cancelTask(task)}>
          Cancel this file
        </button>
      )}
      {problem && <ProblemBox problem={problem} />}
    </li>
  );
}

function describe({ stage, progress, report }: TaskState): string {
  if (report) {
    const rejected = report.rowsRejected > 0 ? `, ${number(report.rowsRejected)} rejected` : "";
    return `${count(report.rowsWritten, "row")}${rejected}, ${size(report.bytesWritten)}`;
  }
  if (!progress)
    return { waiting: "Waiting", running: "Starting…", cancelled: "Cancelled", failed: "Failed", done: "" }[stage];
  const { phase, done, total, since } = progress;
  const seconds = (performance.now() - since) / 1000;
  const parts = [
    phase === "finishing" ? `Writing: ${number(done)} of ${count(total, "row")}` : `${size(done)} of ${size(total)}`,
  ];
  if (phase === "surveying") parts.unshift("Checking the whole file");
  // A rate over a shorter time is mostly noise.
  if (seconds > 0.3 && done > 0) {
    if (phase !== "finishing") parts.push(`${size(done / seconds)}/s`);
    if (total > done) parts.push(`${duration(Math.ceil(((total - done) / done) * seconds))} left`.replace(".0 ", " "));
  }
  return parts.join(" · ");
}
