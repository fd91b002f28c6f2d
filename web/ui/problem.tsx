import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Problem } from "../../wasm/client/types.ts";
import { BY_COLUMN, decide, setRole } from "../model/columns.ts";
import { removeEdit, revertEdits } from "../model/edits.ts";
import { asData, remove } from "../model/intake.ts";
import { pathOf } from "../model/job.ts";
import { culpritOf, openQuestion } from "../model/questions.ts";
import { capital, number, sentence } from "../model/words.ts";
import { takeAsSettings } from "../state/intake.ts";
import { change, edit, job } from "../state/job.ts";
import type { Action } from "../state/notice.ts";
import { answer, columnsNow, restate, settingOf } from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import { view } from "../state/view.ts";
import { Table, usePaged } from "./controls.tsx";
import { Icon } from "./icon.tsx";
import { ENCODINGS, labelOf, withLabels } from "./setting-words.ts";

function placeOf({ file, line, field }: Problem): string {
  return [file, line && `line ${number(line)}`, field && `column “${field}”`].filter(Boolean).join(", ");
}

function Box(props: {
  asks: boolean;
  message: string;
  actions: Action[];
  first?: number;
  children?: ComponentChildren;
}) {
  const [actions, more] = usePaged(props.actions, props.first ?? 12);
  return (
    <div class={props.asks ? "box question" : "box failure"}>
      <Icon name={props.asks ? "question" : "warning"} />
      <div>
        <p>
          <strong>{sentence(props.message)}</strong>
        </p>
        {props.children}
        <div class="buttons">
          {actions.map(({ label, run }) => (
            <button key={label} type="button" onClick={run}>
              {label}
            </button>
          ))}
          {more}
        </div>
      </div>
    </div>
  );
}

/** A fault with its way out, or a question with its answers. */
export function ProblemBox({ problem, provisional }: { problem: Problem; provisional?: boolean }) {
  const { setting, choices = [], remedy } = problem;
  const [alone, setAlone] = useState(false);
  const column = BY_COLUMN.includes(setting ?? "") && choices.length > 0 ? problem.field : undefined;
  const answers = (setting ? choices : []).map(({ value, label }) => ({
    label: setting === "encoding" ? `${label} (${ENCODINGS[value] ?? value})` : label,
    run() {
      if (alone && column) restate(decide(columnsNow(), column, setting as string, value));
      else answer(setting as string, value);
      document.getElementById("convert")?.focus();
    },
  }));
  const place = placeOf(problem);
  return (
    <Box
      asks={answers.length > 0}
      first={setting === "encoding" ? 4 : undefined}
      message={problem.message}
      actions={[...answers, ...waysOut(problem)]}
    >
      {place && <p class="hint">In {place}.</p>}
      {remedy && answers.length === 0 && <p>{sentence(withLabels(remedy))}</p>}
      {column && (
        <label class="check">
          <input type="checkbox" checked={alone} onChange={() => setAlone(!alone)} />
          Answer for this column alone
        </label>
      )}
      {provisional && <p>Only the start has been read. The rest of the file may settle this by itself.</p>}
    </Box>
  );
}

/** Each takes back no more than is at fault: one file, one setting, or those made since all was well. */
function waysOut(problem: Problem): Action[] {
  const { data, edits } = job.value;
  const culprit = data.length > 1 && culpritOf(data, problem);
  if (culprit) return [{ label: `Leave out ${pathOf(culprit)}`, run: () => change((now) => remove(now, culprit.id)) }];
  if (problem.kind !== "setting") return [];
  const { path, flag } = settingOf(problem.setting ?? "");
  // The list of computed columns holds sound ones too.
  if (edits[path] && flag !== "compute")
    return [{ label: `Undo “${labelOf(flag)}”`, run: () => change((now) => removeEdit(now, path, labelOf(flag))) }];
  const { soundEdits = {} } = view.value;
  const since = Object.keys(edits).some((key) => edits[key] !== soundEdits[key]);
  return since ? [{ label: "Undo my settings", run: () => change((now) => revertEdits(now, soundEdits)) }] : [];
}

/** The page's own question, if it has one. */
export function OpenQuestion() {
  const question = openQuestion(useStore(job));
  const { offered = [] } = useStore(view);
  if (!question) return null;
  const { about, message } = question;
  const actions: Action[] = about
    ? [
        { label: "Settings", run: () => takeAsSettings(about.id) },
        { label: "Data", run: () => edit((now) => asData(now, about.id)) },
      ]
    : offered
        .filter(({ written }) => written)
        .map(({ name }) => ({ label: name, run: () => restate(setRole(columnsNow(), name, "time")) }));
  return <Box asks message={message} actions={actions} />;
}

/** Rejected rows, each with its line, value and remedy. */
export function ProblemTable({ label, problems }: { label: string; problems: Problem[] }) {
  const several = job.value.data.length > 1 || problems.some(({ file }) => file !== problems[0]?.file);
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
