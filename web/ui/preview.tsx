import type { Preview, Problem } from "../../wasm/client/types.ts";
import { outputNamed, readingOf } from "../model/formats.ts";
import { openQuestion } from "../model/questions.ts";
import { count } from "../model/words.ts";
import { arriving, job } from "../state/job.ts";
import { problemOfRun, reportsOf, useCurrentRun } from "../state/outcome.ts";
import { state } from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import { shown, type View, view } from "../state/view.ts";
import { Choice, Labelled, type Options } from "./controls.tsx";
import { GridView } from "./grid.tsx";
import { ProblemBox, ProblemTable } from "./problem.tsx";
import { Guesses } from "./settings.tsx";
import { ShapeOffer } from "./shape.tsx";

/** The settings that select rows. Their guesses say why none is left. */
const SELECTING = ["where", "since", "until"];

/** The first rows of the input and of the output, side by side. */
export function PreviewPanel() {
  const seen = useStore(view);
  const { stale, data, preview, problem } = seen;
  const now = useStore(job);
  const last = useCurrentRun();
  const told = problemOfRun(last)?.message === problem?.message;
  const reported = last ? reportsOf(last).flatMap((report) => report.problems) : [];
  const isNews = ({ file, line, message }: Problem) =>
    !reported.some((one) => one.file === file && one.line === line && one.message === message);
  const rejected = !problem && preview?.problems.some(isNews) ? preview.problems : [];
  const { label, write } = outputNamed(now.format);
  const typed = Boolean(write.typed || readingOf(preview?.recipe.input?.format)?.typed);
  const hasOutput = !problem && !openQuestion(now);
  return (
    <div class="preview">
      <div class="pickers">
        <Parts seen={seen} />
      </div>
      {problem && !told && <ProblemBox problem={problem} provisional={preview?.provisional} />}
      {problem && told && !preview && <p class="empty">No rows to show.</p>}
      {!problem && !preview && (
        <p class="empty">
          {stale || data || arriving.value.length > 0
            ? "Reading the first rows…"
            : "Now add the data that these settings are for."}
        </p>
      )}
      <ShapeOffer />
      {rejected.length > 0 && (
        <details class="box warning">
          <summary>{count(rejected.length, "row")} near the start will be rejected</summary>
          <ProblemTable label="Rows that will be rejected" problems={rejected} />
        </details>
      )}
      {preview && hasOutput && preview.output.rows.length === 0 && <WhyEmpty preview={preview} />}
      {preview && (
        <div class="grids">
          <GridView title="Input" grid={preview.input} typed={typed} />
          {hasOutput && <GridView title="Output" detail={label} grid={preview.output} typed={typed} />}
        </div>
      )}
      {preview?.partial && hasOutput && (
        <p class="hint">
          This is from the first rows. Later ones may add a column or a tag, or widen a type.{" "}
          <button type="button" class="link" disabled={stale} onClick={() => shown.update({ wholeFor: now })}>
            {stale ? "Reading…" : "Read all the data first"}
          </button>
        </p>
      )}
    </div>
  );
}

function WhyEmpty({ preview }: { preview: Preview }) {
  const reasons = preview.guesses.filter(({ setting }) => SELECTING.includes(setting));
  if (preview.recipe.filter && preview.input.rows.length > 0 && preview.problems.length === 0)
    reasons.push({
      setting: "filter",
      text: `The filter keeps ${preview.partial ? "none of the first rows" : "no row"}.`,
    });
  return reasons.length === 0 ? null : (
    <div class="notes">
      <Guesses guesses={reasons} />
    </div>
  );
}

/** All tables of the data that was last previewed with none chosen. */
let tablesSeen: { id?: number; names: string[] } = { names: [] };

/** Which of a file's sheets, tables or members are converted, and which one is previewed. */
function Parts({ seen: { data, preview, configured } }: { seen: View }) {
  const { part = 0, id: shownId } = useStore(shown);
  const parts = preview?.parts ?? [];
  const chosen = configured?.recipe.input?.table ?? "";
  const names = [...new Set(parts.flatMap(({ table }) => table || []))];
  if (tablesSeen.id !== data?.id || names.length > 1) tablesSeen = { id: data?.id, names };
  const tables: Options = [["", "Every table, a file each"], ...tablesSeen.names.map((name) => [name, name] as const)];
  const oneFile = parts.every(({ name }) => name === parts[0]?.name);
  const labels: Options = parts.map(({ name, table }, i) => [
    String(i),
    [!oneFile && name, table].filter(Boolean).join(" · ") || "Tree model",
  ]);
  return (
    <>
      {(tablesSeen.names.length > 1 || chosen) && (
        <Labelled label="Sheet or table">
          {(id) => (
            <Choice
              id={id}
              value={chosen}
              options={tables}
              onValue={(name) => state({ "input.table": name || undefined })}
            />
          )}
        </Labelled>
      )}
      {parts.length > 1 && (
        <Labelled label="Showing">
          {(id) => (
            <Choice
              id={id}
              value={String(shownId === data?.id ? Math.min(part, parts.length - 1) : 0)}
              options={labels}
              onValue={(at) => shown.set({ id: data?.id, part: Number(at) })}
            />
          )}
        </Labelled>
      )}
    </>
  );
}
