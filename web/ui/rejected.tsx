import { useState } from "preact/hooks";
import type { ResultFile } from "../../wasm/client/types.ts";
import { downloads } from "../io/downloads.ts";
import type { Mend } from "../model/mends.ts";
import { count, number } from "../model/words.ts";
import { convert } from "../state/convert.ts";
import { type Run, reportsOf, run, type Task, totalOf } from "../state/outcome.ts";
import { usePaged } from "./controls.tsx";
import { Icon } from "./icon.tsx";
import { ProblemTable } from "./problem.tsx";

/** More than this is for an editor. */
const MENDABLE_BYTES = 1 << 20;

/** The rows that are not in the result: why, and the two ways to mend them. */
export function Rejected({ last }: { last: Run }) {
  const rows = totalOf(last, (report) => report.rowsRejected);
  const problems = reportsOf(last).flatMap((report) => report.problems);
  const [files, more] = usePaged(
    last.tasks.flatMap(
      (task) => task.state.value.report?.files.filter((file) => file.rejects).map((file) => ({ task, file })) ?? [],
    ),
    5,
  );
  if (rows === 0) return null;
  return (
    <div class="box warning">
      <Icon name="warning" />
      <div>
        <p role="alert">
          <strong>
            {count(rows, "row")} {rows === 1 ? "was rejected and is" : "were rejected and are"} not in the result.
          </strong>{" "}
          Mend them here, or download them as they were and drop the mended file.
        </p>
        {files.map((one, i) => (
          <RejectsFile key={i} id={`rejects-${i}`} last={last} {...one} />
        ))}
        {more}
        <ProblemTable label="Rejected rows" problems={problems} />
        {problems.length < rows && <p class="hint">{number(problems.length)} of them are explained here.</p>}
      </div>
    </div>
  );
}

/** What the user has typed, by the rejected text. It outlasts a change of settings that rejects the same rows again. */
const drafts = new Map<string, string>();

function RejectsFile({ id, last, task, file }: { id: string; last: Run; task: Task; file: ResultFile }) {
  const [original, setOriginal] = useState<string>();
  const { name, resolved, rows, input: source = 0 } = file;
  const blob = file.blob as Blob;
  const { report, staged } = task.state.value;
  const folder = task.inputs[source]?.name.replace(/[^/]*$/, "") ?? "";
  const tables = report?.resolved.filter(({ input = 0 }) => input === source).length;
  const download = () => {
    staged?.download(name, blob);
    run.update({ savedRejects: new Set([...last.savedRejects, blob]) });
  };
  const open = async () =>
    setOriginal(new TextDecoder(resolved?.input?.fallbackEncoding ?? "utf-8").decode(await blob.arrayBuffer()));
  const add = (event: Event) => {
    event.preventDefault();
    const typed = drafts.get(original as string) ?? (original as string);
    // A text box has only line feeds.
    const text = original?.includes("\r\n") ? typed.replace(/\r?\n/g, "\r\n") : typed;
    const reading = { ...resolved, input: { ...resolved?.input, encoding: "UTF-8" } };
    const mend: Mend = { source, rows, input: { name: folder + name, data: new Blob([text]), resolved: reading } };
    convert(
      downloads,
      last.tasks.map((one) => (one === task ? [...one.mends, mend] : one.mends)),
    );
  };
  return (
    <>
      <div class="buttons">
        {tables === 1 && blob.size <= MENDABLE_BYTES && original === undefined && (
          <button type="button" aria-describedby={id} onClick={open}>
            Mend them here
          </button>
        )}
        <button type="button" aria-describedby={id} onClick={download}>
          Download rejected rows
        </button>
        <bdi id={id}>{folder + name}</bdi>
      </div>
      {original !== undefined && (
        <form class="mend" onSubmit={add}>
          <textarea
            aria-label="Rows to mend"
            rows={Math.min(original.split("\n").length, 8)}
            wrap="off"
            spellcheck={false}
            value={drafts.get(original) ?? original}
            onInput={(event) => drafts.set(original, event.currentTarget.value)}
          />
          <button type="submit" class="primary">
            Add them to the result
          </button>
        </form>
      )}
    </>
  );
}
