import type { Problem } from "../../wasm/client/types.ts";
import { clearRun } from "../state/outcome.ts";
import { answer, hasEdits, resetEdits, work } from "../state/work.ts";
import { Table, usePaged } from "./controls.tsx";
import { Icon } from "./icon.tsx";
import { withLabels } from "./setting-words.ts";
import { capital, number, sentence } from "./words.ts";

function placeOf({ file, line, field }: Problem): string {
  return [file, line && `line ${number(line)}`, field && `column “${field}”`].filter(Boolean).join(", ");
}

/** A fault with its way out, or a question with its answers. */
export function ProblemBox({ problem, provisional }: { problem: Problem; provisional?: boolean }) {
  const { setting, choices = [], remedy } = problem;
  const [answers, more] = usePaged(setting ? choices : [], 12);
  const place = placeOf(problem);
  const choose = (value: string) => {
    clearRun();
    answer(setting as string, value);
    document.getElementById("convert")?.focus();
  };
  return (
    <div class={answers.length > 0 ? "box question" : "box failure"}>
      <Icon name={answers.length > 0 ? "question" : "warning"} />
      <div>
        <p>
          <strong>{sentence(problem.message)}</strong>
        </p>
        {place && <p class="hint">In {place}.</p>}
        {remedy && answers.length === 0 && <p>{sentence(withLabels(remedy))}</p>}
        {provisional && <p>Only the start has been read. The rest of the file may settle this by itself.</p>}
        <div class="buttons">
          {answers.map(({ value, label }) => (
            <button key={value} type="button" onClick={() => choose(value)}>
              {label}
            </button>
          ))}
          {more}
          {problem.kind === "setting" && hasEdits(work.value) && (
            <button type="button" onClick={resetEdits}>
              Undo my settings
            </button>
          )}
        </div>
      </div>
    </div>
  );
}

/** Rejected rows, each with its line, value and remedy. */
export function ProblemTable({ label, problems }: { label: string; problems: Problem[] }) {
  const several = problems.some(({ file }) => file !== problems[0]?.file);
  return (
    <Table
      label={label}
      stacks
      head={[...(several ? ["File"] : []), "Line", "Value", "Problem", "Remedy"]}
      rows={problems.map(({ file, line, field, value, message, remedy }) => [
        ...(several ? [file] : []),
        line && number(line),
        value && <code key="value">{value}</code>,
        capital(message) + (field ? ` (column “${field}”)` : ""),
        remedy && capital(withLabels(remedy)),
      ])}
    />
  );
}
