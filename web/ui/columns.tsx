import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Preview } from "../../wasm/client/types.ts";
import * as columns from "../state/columns.ts";
import * as settings from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import type { Recipe } from "../state/types.ts";
import { dataOf, work } from "../state/work.ts";
import { Choice, type Options, Text, usePaged } from "./controls.tsx";
import { Expressions } from "./expressions.tsx";
import { Icon } from "./icon.tsx";

type Previewed = Preview & { recipe: Recipe };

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
export function Columns({ preview }: { preview: Previewed }) {
  const now = useStore(work);
  const [sought, setSought] = useState("");
  const order = columns.orderOf(preview);
  const [shown, more] = usePaged(
    order.filter((name) => name.toLowerCase().includes(sought.toLowerCase())),
    FIRST_SHOWN,
  );
  const mayGrow = preview.recipe.input?.format === "json" || dataOf(now).length > 1;
  return (
    <div class="columns">
      {order.length > FIRST_SHOWN && (
        <Text value={sought} onValue={setSought} aria-label="Find a column" placeholder="Find a column" />
      )}
      <ol aria-label="Columns">
        {shown.map((name) => (
          <Column key={name} name={name} preview={preview} roles={now.format === "tsfile"} order={order} />
        ))}
      </ol>
      {more}
      {mayGrow && Boolean(settings.select.get()?.length) && (
        <p class="box warning">
          With a fixed order, only the columns listed here are written, not any that first appear later in the data.
        </p>
      )}
      <Expressions preview={preview} />
    </div>
  );
}

function Column({
  name,
  preview,
  roles,
  order,
}: {
  name: string;
  preview: Previewed;
  roles: boolean;
  order: string[];
}) {
  const written = columns.isWritten(name);
  const found = preview.output.columns.find((column) => column.name === name)?.type;
  const { tsfile, converter } = preview.recipe;
  const isRead = !converter && preview.input.columns.some((column) => column.name === name);
  // Moving an element takes the focus from it.
  const pressed = useRef<HTMLElement | null>(null);
  useLayoutEffect(() => {
    pressed.current?.focus();
    pressed.current = null;
  });
  const mover = (direction: "up" | "down", by: number, last: string | undefined) => (
    <button
      type="button"
      class="icon"
      aria-label={`Move ${direction}`}
      aria-describedby={`column-${order.indexOf(name)}`}
      aria-disabled={name === last}
      onClick={(event) => {
        pressed.current = event.currentTarget;
        columns.move(preview, name, by);
      }}
    >
      <Icon name={direction} />
    </button>
  );
  const renamed = columns.entry(settings.rename.get(), name);
  return (
    <li class={roles ? "column roles" : "column"}>
      <input
        type="checkbox"
        aria-label={`Write ${name}`}
        checked={written}
        onChange={() => columns.setWritten(name, !written)}
      />
      <Text
        id={`column-${order.indexOf(name)}`}
        aria-label={`Name of ${name}`}
        value={renamed ?? name}
        placeholder={name}
        disabled={!written}
        onValue={(to) => columns.setName(name, to)}
      />
      <Choice
        class="type"
        aria-label={`Type of ${name}`}
        value={columns.entry(settings.types.get(), name) ?? ""}
        options={[["", found ? `Auto: ${found}` : "Automatic"], ...TYPES]}
        disabled={!written || !isRead}
        onValue={(type) => columns.setType(name, type)}
      />
      {roles && (
        <Choice
          class="role"
          aria-label={`Role of ${name}`}
          value={columns.roleOf(name, tsfile)}
          options={ROLES}
          disabled={!written}
          onValue={(role) => columns.setRole(name, role as columns.Role, tsfile)}
        />
      )}
      <span class="movers">
        {mover("up", -1, order[0])}
        {mover("down", 1, order.at(-1))}
      </span>
    </li>
  );
}
