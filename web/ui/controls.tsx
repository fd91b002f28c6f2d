/** Small parts that several panels use. */
import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { number } from "../model/words.ts";

export type Options = readonly (readonly [value: string, label: string])[];

export interface FieldProps {
  value: string;
  onValue(value: string): void;
  id?: string;
  class?: string;
  disabled?: boolean;
  "aria-label"?: string;
  "aria-describedby"?: string;
}

/** A value that is not among the options joins them. */
export function Choice({ value, onValue, options, ...rest }: FieldProps & { options: Options }) {
  const all = options.some(([known]) => known === value) ? options : [...options, [value, value]];
  return (
    <select {...rest} value={value} onChange={(event) => onValue(event.currentTarget.value)}>
      {all.map(([option, label]) => (
        <option key={option} value={option}>
          {label}
        </option>
      ))}
    </select>
  );
}

interface TextProps extends FieldProps {
  placeholder?: string;
  lines?: boolean;
  list?: string;
  onFocus?(): void;
}

/** Reports every key, and keeps what was typed until focus leaves, whatever the engine makes of it. */
export function Text({ value, onValue, lines, ...rest }: TextProps) {
  const [draft, setDraft] = useState<string>();
  const props = {
    ...rest,
    value: draft ?? value,
    spellcheck: false,
    autocomplete: "off",
    autocapitalize: "off",
    onInput({ currentTarget }: { currentTarget: { value: string } }) {
      setDraft(currentTarget.value);
      onValue(currentTarget.value);
    },
    onBlur: () => setDraft(undefined),
  } as const;
  if (lines) return <textarea {...props} rows={Math.min(props.value.split("\n").length, 8)} wrap="off" />;
  return <input type="text" {...props} />;
}

/** Makes a handler that the second click of a double click does not run again. */
export const once =
  (action: () => unknown) =>
  ({ detail }: MouseEvent): void => {
    if (detail < 2) action();
  };

export function Labelled(props: { label: string; class?: string; children(id: string): ComponentChildren }) {
  const { label, children } = props;
  const id = useId();
  return (
    <div class={props.class ?? "labelled"}>
      <label for={id}>{label}</label>
      {children(id)}
    </div>
  );
}

/** A region that scrolls, which the keyboard must be able to reach. */
export function Scroller(props: { label: string; children: ComponentChildren; onScroll?(left: number): void }) {
  return (
    <section
      class="scroller"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: arrow keys scroll it
      tabIndex={0}
      aria-label={props.label}
      onScroll={(event) => props.onScroll?.(event.currentTarget.scrollLeft)}
    >
      {props.children}
    </section>
  );
}

interface TableProps {
  label: string;
  head: string[];
  rows: ComponentChildren[][];
  /** Whether a row's cells go one under another on a phone, as sentences need. */
  stacks?: boolean;
}

export function Table({ label, head, rows, stacks }: TableProps) {
  const [shown, more] = usePaged(rows, 20);
  return (
    <>
      <Scroller label={label}>
        <table class={stacks ? "plain stacks" : "plain"}>
          <thead>
            <tr>
              {head.map((title) => (
                <th key={title}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((cells, row) => (
              <tr key={row}>
                {cells.map((cell, i) => (
                  <td key={i} data-label={head[i]}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {more}
    </>
  );
}

/** Returns the start of a list, and a button for more of it: drawing thousands of rows would freeze the page. */
export function usePaged<T>(all: readonly T[], first: number): [T[], ComponentChildren] {
  const [limit, setLimit] = useState(first);
  const more = all.length > limit && (
    <button type="button" class="link" onClick={() => setLimit(limit + Math.max(first, 25))}>
      Show more ({number(all.length - limit)} left)
    </button>
  );
  return [all.slice(0, limit), more];
}

/** Shows one of its panels, which is the only one drawn. */
export function Tabs(props: {
  label: string;
  panels: Record<string, ComponentChildren>;
  chosen: string;
  onChoose(name: string): void;
}) {
  const id = useId();
  const names = Object.keys(props.panels).filter((name) => props.panels[name]);
  const at = Math.max(names.indexOf(props.chosen), 0);
  const onKeyDown = (event: KeyboardEvent) => {
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const name = names.at(to % names.length) as string;
    props.onChoose(name);
    document.getElementById(id + name)?.focus();
  };
  return (
    <section class="card tabs" aria-label={props.label}>
      <div role="tablist" aria-label={props.label}>
        {names.map((name, i) => (
          <button
            key={name}
            id={id + name}
            type="button"
            role="tab"
            aria-selected={i === at}
            tabIndex={i === at ? 0 : -1}
            onClick={() => props.onChoose(name)}
            onKeyDown={onKeyDown}
          >
            {name}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-labelledby={id + names[at]}>
        {props.panels[names[at] as string]}
      </div>
    </section>
  );
}
