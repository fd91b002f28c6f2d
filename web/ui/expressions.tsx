import { useId, useState } from "preact/hooks";
import type { Preview, Problem } from "../../wasm/client/types.ts";
import { addComputed, removeComputed, setExpression } from "../state/columns.ts";
import * as settings from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import type { FunctionHelp } from "../state/types.ts";
import { catalog, view } from "../state/view.ts";
import { Text, usePaged } from "./controls.tsx";
import { Icon } from "./icon.tsx";
import { NameForm } from "./name-form.tsx";
import { sentence } from "./words.ts";

/** Computed columns and the filter, with help on the functions. */
export function Expressions({ preview }: { preview: Preview }) {
  const { problem } = useStore(view);
  const example = preview.columns.find((name) => /^[a-z]\w*$/i.test(name)) ?? "1";
  return (
    <>
      <h3>Computed columns</h3>
      {settings.computed.get()?.map(({ name, expression }) => (
        <Expression
          key={name}
          label={`${name} =`}
          value={expression}
          problem={problem?.setting === "compute" && problem.field === name ? problem : undefined}
          onValue={(text) => setExpression(name, text)}
          onRemove={() => removeComputed(preview, name)}
        />
      ))}
      <NameForm label="Name of a new column" action="Add column" onName={(name) => addComputed(preview, name)} />
      <h3>Filter</h3>
      <Expression
        label="Keep rows where"
        value={settings.filter.get() ?? ""}
        placeholder={`$${example} != ''`}
        problem={problem?.setting === "filter" ? problem : undefined}
        onValue={(text) => settings.filter.set(text.trim() ? text : undefined)}
      />
      <Functions example={example} />
    </>
  );
}

interface Props {
  label: string;
  value: string;
  placeholder?: string;
  problem: Problem | undefined;
  onValue(text: string): void;
  onRemove?(): void;
}

function Expression({ label, problem, onRemove, ...field }: Props) {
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
        {problem && <Fault text={field.value} problem={problem} />}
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
