import type { Format } from "../../wasm/client/types.ts";
import { downloads } from "../io/downloads.ts";
import { canSave, loneName, saveStraight } from "../io/save.ts";
import { convert } from "../state/convert.ts";
import { problemOfRun, type Run, run, totalOf } from "../state/outcome.ts";
import { useStore } from "../state/store.ts";
import { view } from "../state/view.ts";
import { dataOf, pickFormat, type Work, work } from "../state/work.ts";
import { count, duration, sentence, size } from "./words.ts";

const FORMATS: Record<Format, string> = {
  csv: "CSV",
  tsv: "TSV",
  "excel-csv": "CSV for Excel",
  json: "JSON",
  jsonl: "JSON Lines",
  tsfile: "TsFile",
};

export const formatName = (format: Format): string => FORMATS[format];

/** The format, the button and the status line, which are on screen in every state. */
export function ActionBar() {
  const now = useStore(work);
  const last = useStore(run);
  const lone = loneName(now, useStore(view));
  const running = last?.stage === "running";
  const hasData = dataOf(now).length > 0;
  return (
    <section class="action-bar" aria-label="Actions">
      {running && <progress aria-label="Progress" max={100} value={last.percent} />}
      <p role="status" class={last && toneOf(last)}>
        {last ? describeRun(last) : describeWork(now)}
      </p>
      <div class="format">
        <label for="format">Output format</label>
        <select id="format" value={now.format} onChange={(event) => pickFormat(event.currentTarget.value as Format)}>
          {Object.entries(FORMATS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </div>
      {running && (
        <button type="button" onClick={() => last.control.abort()}>
          Cancel
        </button>
      )}
      {!running && hasData && canSave() && (
        <button type="button" class="save" onClick={() => saveStraight(now, lone)}>
          {lone ? "Save to a file…" : "Save to a folder…"}
        </button>
      )}
      <button
        type="button"
        id="convert"
        class={hasData ? "primary" : ""}
        aria-disabled={running}
        onClick={() => convert(downloads)}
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

function describeWork(now: Work): string {
  const data = dataOf(now);
  if (data.length === 0) return now.items.length > 0 ? "Add the data for this configuration." : "No file yet.";
  return `Ready: ${count(data.length, "file")}, ${size(data.reduce((sum, item) => sum + item.file.size, 0))}.`;
}

/** It begins "Done" only for a complete result. Progress is coarse, since it is read aloud. */
function describeRun(last: Run): string {
  if (last.stage === "running") {
    const tens = last.percent - (last.percent % 10);
    return last.preparing ?? (tens === 100 ? "Finishing…" : tens > 0 ? `Converting… ${tens}%` : "Converting…");
  }
  const rejected = totalOf(last, (report) => report.rowsRejected);
  if (last.stage === "done") {
    const written = `${count(
      totalOf(last, (report) => report.rowsWritten),
      "row",
    )} written in ${duration(last.seconds ?? 0)}`;
    return rejected > 0 ? `Done, with ${count(rejected, "row")} rejected: ${written}.` : `Done: ${written}.`;
  }
  const done = last.jobs.filter((job) => job.state.value.report).length;
  if (!last.problem && (last.delivered.length > 0 || last.savedTo))
    return `Incomplete: ${done} of ${count(last.jobs.length, "file")} converted${rejected ? `, ${count(rejected, "row")} rejected` : ""}.`;
  const problem = last.problem ?? last.jobs.find((job) => job.state.value.problem)?.state.value.problem;
  if (last.stage === "cancelled" || !problem) return "Cancelled. Nothing was saved.";
  return `${problem.kind === "question" ? "Needs an answer" : "Failed"}: ${sentence(problem.message)}`;
}
