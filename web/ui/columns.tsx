import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Offered } from "../../wasm/client/generated.ts";
import * as columns from "../model/columns.ts";
import { outputNamed, readingOf } from "../model/formats.ts";
import { job } from "../state/job.ts";
import { columnsNow, restate } from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import { view } from "../state/view.ts";
import { Choice, type Options, Text, usePaged } from "./controls.tsx";
import { Expressions } from "./expressions.tsx";
import { Icon } from "./icon.tsx";

const TYPES: Options = [
  "string",
  "boolean",
  "int32",
  "int64",
  "float",
  "double",
  "date",
  "timestamp",
  "localDateTime",
  "localTime",
  "text",
  "blob",
  "double[]",
].map((type) => [type, type]);

const ROLES: Options = [
  ["time", "Time"],
  ["tag", "Tag"],
  ["field", "Field"],
];

const FIRST_SHOWN = 20;

/** Which columns are written, in what order, under what names, as what types and in what roles. */
export function Columns() {
  const { format, data, formerTime } = useStore(job);
  const { preview } = useStore(view);
  const [sought, setSought] = useState("");
  const { recipe, offered } = columnsNow();
  const [shown, more] = usePaged(
    offered.filter(({ name }) => name.toLowerCase().includes(sought.toLowerCase())),
    FIRST_SHOWN,
  );
  const mayGrow = readingOf(preview?.recipe.input?.format)?.keyed || data.length > 1;
  return (
    <div class="columns">
      {offered.length > FIRST_SHOWN && (
        <Text value={sought} onValue={setSought} aria-label="Find a column" placeholder="Find a column" />
      )}
      <ol aria-label="Columns">
        {shown.map((column) => (
          <Column
            key={column.name}
            column={formerTime !== undefined && column.role === "time" ? { ...column, role: "field" } : column}
            roles={Boolean(outputNamed(format).write.series)}
            at={offered.indexOf(column)}
            last={offered.length - 1}
          />
        ))}
      </ol>
      {more}
      {mayGrow && Boolean(recipe.select?.length) && (
        <p class="box warning">Only the selected columns are written, not any that first appear later in the data.</p>
      )}
      <Expressions />
    </div>
  );
}

function Column({ column, roles, at, last }: { column: Offered; roles: boolean; at: number; last: number }) {
  const { name, written, type, role, made } = column;
  // Moving an element takes the focus from it.
  const pressed = useRef<HTMLElement | null>(null);
  useLayoutEffect(() => {
    pressed.current?.focus();
    pressed.current = null;
  });
  const mover = (direction: "up" | "down", by: 1 | -1, end: number) => (
    <button
      type="button"
      class="icon"
      aria-label={`Move ${direction}`}
      aria-describedby={`column-${at}`}
      aria-disabled={at === end}
      onClick={(event) => {
        pressed.current = event.currentTarget;
        restate(columns.move(columnsNow(), name, by));
      }}
    >
      <Icon name={direction} />
    </button>
  );
  return (
    <li class={roles ? "column roles" : "column"}>
      <input
        type="checkbox"
        aria-label={`Write ${name}`}
        checked={written}
        onChange={() => restate(columns.setWritten(columnsNow(), name, !written))}
      />
      <Text
        id={`column-${at}`}
        aria-label={`Name of ${name}`}
        value={columns.entryOf(columnsNow(), "rename", name) ?? name}
        placeholder={name}
        disabled={!written}
        onValue={(to) => restate(columns.setEntry(columnsNow(), "rename", name, to))}
      />
      <Choice
        class="type"
        aria-label={`Type of ${name}`}
        value={columns.entryOf(columnsNow(), "types", name) ?? ""}
        options={[["", type ? `Auto: ${type}` : "Automatic"], ...TYPES]}
        disabled={!written || made}
        onValue={(to) => restate(columns.setEntry(columnsNow(), "types", name, to))}
      />
      {roles && (
        <Choice
          class="role"
          aria-label={`Role of ${name}`}
          value={role ?? ""}
          options={role ? ROLES : [["", "–"], ...ROLES]}
          disabled={!written}
          onValue={(to) => to && restate(columns.setRole(columnsNow(), name, to as columns.Role))}
        />
      )}
      <span class="movers">
        {mover("up", -1, 0)}
        {mover("down", 1, last)}
      </span>
    </li>
  );
}
