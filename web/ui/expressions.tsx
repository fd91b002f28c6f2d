import { useId, useState } from "preact/hooks";
import type { Function as FunctionHelp } from "../../wasm/client/generated.ts";
import type { Problem } from "../../wasm/client/types.ts";
import { addComputed, removeComputed, setExpression } from "../model/columns.ts";
import { count, sentence } from "../model/words.ts";
import { columnsNow, restate, state } from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import { catalog, view } from "../state/view.ts";
import { Text, usePaged } from "./controls.tsx";
import { Icon } from "./icon.tsx";
import { NameForm } from "./name-form.tsx";

/** Computed columns and the filter, with help on the functions. */
export function Expressions() {
  const { problem, preview } = useStore(view);
  const { recipe, offered } = columnsNow();
  const read = preview?.input.columns.map(({ name }) => name) ?? [];
  const example = offered.find(({ name }) => /^[a-z]\w*$/i.test(name))?.name ?? "1";
  const faultsOf = (setting: string, column?: string) =>
    (problem ? [problem] : (preview?.problems ?? [])).filter(
      (one) => one.setting === setting && (!column || one.field === column),
    );
  return (
    <>
      <h3>Computed columns</h3>
      {recipe.computed?.map(({ name, expression }) => (
        <Expression
          key={name}
          label={`${name} =`}
          value={expression}
          problems={faultsOf("compute", name)}
          onValue={(text) => restate(setExpression(columnsNow(), name, text))}
          onRemove={() => restate(removeComputed(columnsNow(), read, name), `The column “${name}” was removed.`)}
        />
      ))}
      <NameForm
        label="Name of a new column"
        action="Add column"
        onName={(name) => restate(addComputed(columnsNow(), read, name))}
      />
      <h3>Filter</h3>
      <Expression
        label="Keep rows where"
        value={recipe.filter ?? ""}
        placeholder={`$${example} != ''`}
        problems={faultsOf("filter")}
        onValue={(text) => state({ filter: text.trim() ? text : undefined })}
      />
      <Functions example={example} />
    </>
  );
}

interface Props {
  label: string;
  value: string;
  placeholder?: string;
  /** The fault in the expression itself, or those of the rows that it fails on. */
  problems: Problem[];
  onValue(text: string): void;
  onRemove?(): void;
}

function Expression({ label, problems, onRemove, ...field }: Props) {
  const [problem] = problems;
  const id = useId();
  const name = /(\w+)\([^()]*\)?$/.exec(field.value)?.[1];
  const help = catalog.value?.functions.find(({ names }) => name && names.includes(name));
  return (
    <div class="expression">
      <label id={`${id}-label`} for={id}>
        {label}
      </label>
      <Text {...field} id={id} aria-describedby={`${id}-about`} />
      {onRemove && (
        <button
          type="button"
          class="icon"
          aria-label="Remove column"
          aria-describedby={`${id}-label`}
          onClick={onRemove}
        >
          <Icon name="close" />
        </button>
      )}
      <div id={`${id}-about`} class="about" aria-live="polite">
        {problem?.kind === "setting" && <Fault text={field.value} problem={problem} />}
        {problem && problem.kind !== "setting" && (
          <p class="fault">
            It fails on {count(problems.length, "row")} near the start. Line {problem.line}: {sentence(problem.message)}
          </p>
        )}
        {help && (
          <p class="hint">
            <code>{help.signature}</code> {help.summary}
          </p>
        )}
      </div>
    </div>
  );
}

/** Repeats the expression with its faulty word marked, and explains beneath. */
function Fault({ text, problem }: { text: string; problem: Problem }) {
  const letters = [...text];
  const start = (problem.column ?? 1) - 1;
  const end = start + Math.max([...(problem.value ?? "")].length, 1);
  return (
    <div class="fault">
      {problem.column && (
        <code>
          {letters.slice(0, start).join("")}
          <mark>{letters.slice(start, end).join("") || " "}</mark>
          {letters.slice(end).join("")}
        </code>
      )}
      <p>{[problem.message, problem.remedy].map((part) => part && `${sentence(part)} `)}</p>
    </div>
  );
}

function Functions({ example }: { example: string }) {
  const [sought, setSought] = useState("");
  const matches = ({ names, family, summary }: FunctionHelp) =>
    `${names} ${family} ${summary}`.toLowerCase().includes(sought.toLowerCase());
  const found = useStore(catalog)?.functions.filter(matches) ?? [];
  const [shown, more] = usePaged(found, 8);
  return (
    <details class="functions">
      <summary>Function help</summary>
      <p class="hint">
        <code>${example}</code> is a column by name and <code>$2</code> by place. Text goes in <code>'quotes'</code>,
        and <code>$2::double</code> makes a number.
      </p>
      <Text value={sought} onValue={setSought} aria-label="Find a function" placeholder="Find a function" />
      <ul>
        {shown.map(({ signature, summary, example, result }) => (
          <li key={signature}>
            <code class="signature">{signature}</code>
            <p>{summary}</p>
            <code class="hint">{result ? `${example} → ${result}` : example}</code>
          </li>
        ))}
      </ul>
      {found.length === 0 && <p class="hint">No function matches.</p>}
      {more}
    </details>
  );
}
