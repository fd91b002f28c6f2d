import type { Format } from "../../wasm/client/types.ts";
import { downloads } from "../io/downloads.ts";
import { canSave, loneName, saveStraight } from "../io/save.ts";
import { chooseFormat } from "../model/edits.ts";
import { outputs } from "../model/formats.ts";
import { type Job, sizeOf } from "../model/job.ts";
import { openQuestion } from "../model/questions.ts";
import { count, duration, sentence, size } from "../model/words.ts";
import { convert } from "../state/convert.ts";
import { type Arrival, arriving, edit, job } from "../state/job.ts";
import { problemOfRun, type Run, reportsOf, totalOf, useCurrentRun } from "../state/outcome.ts";
import { useStore } from "../state/store.ts";
import { view } from "../state/view.ts";
import { once } from "./controls.tsx";

/** The format, the button and the status line, which are on screen in every state. */
export function ActionBar() {
  const now = useStore(job);
  const coming = useStore(arriving);
  const last = useCurrentRun();
  const lone = loneName(now, useStore(view));
  const running = last?.stage === "running";
  const hasData = now.data.length + coming.length > 0;
  const choose = (format: string) => edit((now) => chooseFormat(now, format as Format));
  return (
    <section class="action-bar" aria-label="Actions">
      {running && <progress aria-label="Progress" max={100} value={last.percent} />}
      <p role="status" class={last ? toneOf(last) : openQuestion(now) && "warned"}>
        {last ? describeRun(last) : describeJob(now, coming)}
      </p>
      <div class="format">
        <label for="format">Output format</label>
        <select id="format" value={now.format} onChange={(event) => choose(event.currentTarget.value)}>
          {outputs.map(({ name, label }) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </select>
      </div>
      {running && (
        <button key="cancel" type="button" onClick={once(() => last.control.abort())}>
          Cancel
        </button>
      )}
      {!running && hasData && canSave() && (
        <button key="save" type="button" class="save" onClick={once(() => saveStraight(now, lone))}>
          {lone ? "Save to a file…" : "Save to a folder…"}
        </button>
      )}
      <button
        type="button"
        id="convert"
        class={hasData ? "primary" : ""}
        data-focus-home
        aria-disabled={running}
        onClick={once(() => convert(downloads))}
      >
        Convert
      </button>
    </section>
  );
}

function toneOf(last: Run): string {
  const rejected = last.stage === "done" && totalOf(last, (report) => report.rowsRejected) > 0;
  return rejected || problemOfRun(last)?.kind === "question" ? "warned" : last.stage;
}

function describeJob(now: Job, coming: Arrival[]): string {
  if (coming.length > 0) return `Opening ${count(coming.length, "file")}…`;
  if (now.data.length === 0) return now.layers.length > 0 ? "Add the data for these settings." : "No file yet.";
  const question = openQuestion(now);
  if (question) return `Needs an answer: ${question.message}`;
  return `Ready: ${count(now.data.flatMap(({ inputs }) => inputs).length, "file")}, ${size(sizeOf(now.data))}.`;
}

/** It begins "Done" only for a complete result. Progress is coarse, since it is read aloud. */
function describeRun(last: Run): string {
  if (last.stage === "running") {
    const tens = last.percent - (last.percent % 10);
    return last.preparing ?? (tens === 100 ? "Finishing…" : tens > 0 ? `Converting… ${tens}%` : "Converting…");
  }
  const rejected = totalOf(last, (report) => report.rowsRejected);
  if (last.stage === "done") {
    const rows = totalOf(last, (report) => report.rowsWritten);
    const written = `${count(rows, "row")} written in ${duration(last.seconds ?? 0)}`;
    return rejected > 0 ? `Done, with ${count(rejected, "row")} rejected: ${written}.` : `Done: ${written}.`;
  }
  if (!last.problem && (last.delivered.length > 0 || last.savedTo))
    return `Incomplete: ${reportsOf(last).length} of ${count(last.tasks.length, "file")} converted${rejected ? `, ${count(rejected, "row")} rejected` : ""}.`;
  const problem = last.problem ?? last.tasks.find((task) => task.state.value.problem)?.state.value.problem;
  if (last.stage === "cancelled" || !problem) return "Cancelled. Nothing was saved.";
  return `${problem.kind === "question" ? "Needs an answer" : "Failed"}: ${sentence(problem.message)}`;
}
