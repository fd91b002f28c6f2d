import { useState } from "preact/hooks";
import type { TableDescription } from "../../wasm/client/generated.ts";
import { type Data, sizeOf } from "../model/job.ts";
import { type Device, dateOf, ofSeries, plausibleUnit } from "../model/selection.ts";
import { count, number, size } from "../model/words.ts";
import { state } from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import { view } from "../state/view.ts";
import { Choice, Labelled, once, Table, usePaged } from "./controls.tsx";
import {
  DeviceSearch,
  exportSelection,
  FEW_DEVICES,
  keysOf,
  type SeriesProps,
  tableName,
  useDescription,
  useDevices,
} from "./devices.tsx";
import { Facts } from "./facts.tsx";
import { ProblemBox } from "./problem.tsx";
import { UNIT_WORDS } from "./setting-words.ts";

/** A TsFile's tables, devices, columns, times, encodings and sizes. */
export function Contents({ data, onSeries }: Omit<SeriesProps, "series">) {
  const { configured } = useStore(view);
  const { value, problem } = useDescription(data);
  const [tables, more] = usePaged(value?.tables ?? [], 3);
  if (problem)
    return (
      <div>
        <ProblemBox problem={problem} />
      </div>
    );
  if (!value) return <p class="empty">Reading the index…</p>;
  return (
    <div class="contents">
      <p class="hint">
        TsFile version {value.version}, {value.model} model, {count(value.tables.length, "table")},{" "}
        {size(sizeOf([data]))}.
      </p>
      {value.tables.length > 1 && (
        <Labelled label="Read">
          {(id) => (
            <Choice
              id={id}
              value={configured?.recipe.input?.table ?? ""}
              options={[
                ["", "Every table, a file each"],
                ...value.tables.filter(({ name }) => name).map(({ name }) => [name, name] as const),
              ]}
              onValue={(name) => state({ "input.table": name || undefined })}
            />
          )}
        </Labelled>
      )}
      {tables.map((table, at) => (
        <TableContents
          key={table.name}
          data={data}
          table={table}
          onChart={(device) => onSeries({ table: at, device })}
        />
      ))}
      {more}
    </div>
  );
}

interface TableProps {
  data: Data;
  table: TableDescription;
  onChart(device: Device): void;
}

function TableContents(props: TableProps) {
  const { table } = props;
  const name = tableName(table);
  const [start, end] = [Number(table.start), Number(table.end)];
  const stated = view.value.configured?.recipe.input?.timeUnit;
  const unit = stated === "raw" ? undefined : (stated ?? plausibleUnit(start, end));
  return (
    <>
      <h2>{name}</h2>
      {unit && table.rows !== "0" && (
        <p>
          From <strong>{dateOf(start, unit)}</strong> to <strong>{dateOf(end, unit)}</strong> UTC
          {stated ? "." : `, if the times are ${UNIT_WORDS[unit].toLowerCase()}.`}
        </p>
      )}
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
      {keysOf(table).length > 0 && <Devices {...props} />}
    </>
  );
}

function Devices({ data, table, onChart }: TableProps) {
  const [search, setSearch] = useState("");
  const devices = useDevices(data, table, search);
  const keys = keysOf(table);
  const actions = (device: Device) => (
    <span class="buttons">
      <button type="button" class="link" onClick={() => onChart(device)}>
        Draw
      </button>
      <button type="button" class="link" onClick={once(() => exportSelection(ofSeries(table.name, keys, device)))}>
        Export these rows
      </button>
    </span>
  );
  return (
    <details class="devices">
      <summary>Devices</summary>
      {table.devices.length > FEW_DEVICES && <DeviceSearch value={search} onValue={setSearch} />}
      {!search && devices.length < Number(table.deviceCount) && (
        <p class="hint">These are the first {number(devices.length)}. A search finds any other.</p>
      )}
      <Table
        label={`Devices of ${tableName(table)}`}
        head={[...keys, "Rows"]}
        rows={devices.map((device) => [...device.map((tag) => tag ?? <i>null</i>), actions(device)])}
      />
    </details>
  );
}
