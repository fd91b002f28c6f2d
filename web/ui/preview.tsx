import type { Problem } from "../../wasm/client/types.ts";
import { problemOfRun, run } from "../state/outcome.ts";
import { useStore } from "../state/store.ts";
import { view } from "../state/view.ts";
import { work } from "../state/work.ts";
import { formatName } from "./action-bar.tsx";
import { GridView } from "./grid.tsx";
import { ProblemBox, ProblemTable } from "./problem.tsx";
import { count } from "./words.ts";

/** The first rows of the input and of the output, side by side. */
export function PreviewPanel() {
  const { stale, item, preview, problem } = useStore(view);
  const { format } = useStore(work);
  const last = useStore(run);
  const told = problemOfRun(last)?.message === problem?.message;
  const reported = last?.jobs.flatMap((job) => job.state.value.report?.problems ?? []) ?? [];
  const isNews = ({ file, line, message }: Problem) =>
    !reported.some((one) => one.file === file && one.line === line && one.message === message);
  const rejected = !problem && preview?.problems.some(isNews) ? preview.problems : [];
  const typed = format === "tsfile" || format.startsWith("json") || preview?.recipe.input?.format === "tsfile";
  return (
    <div class="preview">
      {problem && !told && <ProblemBox problem={problem} provisional={preview?.provisional} />}
      {problem && told && !preview && <p class="empty">No rows to show.</p>}
      {!problem && !preview && (
        <p class="empty">
          {stale || item ? "Reading the first rows…" : "Now add the data that this configuration is for."}
        </p>
      )}
      {rejected.length > 0 && (
        <details class="box warning">
          <summary>{count(rejected.length, "row")} near the start will be rejected</summary>
          <ProblemTable label="Rows that will be rejected" problems={rejected} />
        </details>
      )}
      {preview && (
        <div class="grids">
          <GridView title="Input" grid={preview.input} typed={typed} />
          {!problem && <GridView title="Output" detail={formatName(format)} grid={preview.output} typed={typed} />}
        </div>
      )}
    </div>
  );
}
