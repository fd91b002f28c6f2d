import { cancelJob } from "../state/convert.ts";
import type { Job, JobState } from "../state/outcome.ts";
import { useStore } from "../state/store.ts";
import { usePaged } from "./controls.tsx";
import { ProblemBox } from "./problem.tsx";
import { count, duration, number, size } from "./words.ts";

/** Each job's progress or outcome. Failures come first, so that a long queue cannot hide them. */
export function Queue({ jobs }: { jobs: Job[] }) {
  const failed = (job: Job) => Number(job.state.value.stage === "failed");
  const [shown, more] = usePaged(
    jobs.toSorted((a, b) => failed(b) - failed(a)),
    25,
  );
  return (
    <>
      <ol class="queue" aria-label="Queue">
        {shown.map((job) => {
          const id = `job-${jobs.indexOf(job)}`;
          return <Entry key={id} id={id} job={job} alone={jobs.length === 1} />;
        })}
      </ol>
      {more}
    </>
  );
}

function Entry({ id, job, alone }: { id: string; job: Job; alone: boolean }) {
  const state = useStore(job.state);
  const { stage, progress, problem, report } = state;
  const open = stage === "waiting" || stage === "running";
  return (
    <li>
      <bdi id={id} class="name">
        {job.folder + job.name}
      </bdi>
      {open && <progress aria-labelledby={id} max={progress?.total || 1} value={progress?.done ?? 0} />}
      <span class={report?.rowsRejected || problem ? "detail fault" : "detail"}>{describe(state)}</span>
      {open && !alone && (
        <button type="button" class="link" aria-describedby={id} onClick={() => cancelJob(job)}>
          Cancel this file
        </button>
      )}
      {problem && <ProblemBox problem={problem} />}
    </li>
  );
}

function describe({ stage, progress, report }: JobState): string {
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
