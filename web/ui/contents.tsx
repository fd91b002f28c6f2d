import { charter } from "../state/engines.ts";
import * as settings from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import type { Description, TableDescription } from "../state/types.ts";
import { work } from "../state/work.ts";
import { Choice, Labelled, Table, usePaged } from "./controls.tsx";
import { Facts } from "./facts.tsx";
import { ProblemBox } from "./problem.tsx";
import { type Answer, useAnswer } from "./use-answer.ts";
import { count, number, size } from "./words.ts";

export function useDescription(file: File | undefined): Answer<Description> {
  return useAnswer((signal) => file && charter.ask<Description>("describe", file, { signal }), [file]);
}

export const tableName = ({ name }: TableDescription): string => name || "Tree model";

/** The columns whose values tell a table's devices apart. */
export const keysOf = ({ columns }: TableDescription): string[] =>
  columns.filter(({ role }) => role === "tag" || role === "device").map(({ name }) => name);

/** A TsFile's tables, devices, columns, times, encodings and sizes. */
export function Contents({ file }: { file: File }) {
  useStore(work);
  const { value, problem } = useDescription(file);
  const [tables, more] = usePaged(value?.tables ?? [], 3);
  if (problem) return <ProblemBox problem={problem} />;
  if (!value) return <p class="empty">Reading the index…</p>;
  return (
    <div class="contents">
      <p class="hint">
        TsFile version {value.version}, {value.model} model, {count(value.tables.length, "table")}, {size(file.size)}.
      </p>
      {value.tables.length > 1 && (
        <Labelled label="Read">
          {(id) => (
            <Choice
              id={id}
              value={settings.table.get() ?? ""}
              options={[
                ["", "Every table, a file each"],
                ...value.tables.filter(({ name }) => name).map(({ name }) => [name, name] as const),
              ]}
              onValue={(name) => settings.table.set(name || undefined)}
            />
          )}
        </Labelled>
      )}
      {tables.map((table) => (
        <TableContents key={table.name} table={table} />
      ))}
      {more}
    </div>
  );
}

function TableContents({ table }: { table: TableDescription }) {
  const name = tableName(table);
  const keys = keysOf(table);
  return (
    <>
      <h2>{name}</h2>
      <Facts
        facts={{
          Rows: (table.rowsExact ? "" : "at least ") + number(table.rows),
          Devices: number(table.deviceCount),
          "First time, as stored": table.start,
          "Last time": table.end,
        }}
      />
      <Table
        label={`Columns of ${name}`}
        head={["Column", "Role", "Type", "Encoding", "Compression", "Values", "Size"]}
        rows={table.columns.map(({ name, role, type, encodings, compressions, values, bytes }) => [
          name,
          role,
          type,
          encodings.join(", "),
          compressions.join(", "),
          ...(bytes === "0" ? ["", ""] : [number(values), size(Number(bytes))]),
        ])}
      />
      {keys.length > 0 && (
        <details>
          <summary>
            {table.devices.length < Number(table.deviceCount)
              ? `The first ${number(table.devices.length)} devices`
              : "Devices"}
          </summary>
          <Table label={`Devices of ${name}`} head={keys} rows={table.devices} />
        </details>
      )}
    </>
  );
}
