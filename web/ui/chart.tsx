import { useState } from "preact/hooks";
import type { Charted, ChartRequest, TableDescription } from "../../wasm/client/generated.ts";
import type { Options } from "../../wasm/client/types.ts";
import { state as withState } from "../model/edits.ts";
import { optionsOf } from "../model/job.ts";
import * as selection from "../model/selection.ts";
import { count } from "../model/words.ts";
import { charter } from "../state/engines.ts";
import { job } from "../state/job.ts";
import { state } from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import { shown, view } from "../state/view.ts";
import { Choice, type Options as Choices, Labelled, once } from "./controls.tsx";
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
import { ProblemBox } from "./problem.tsx";
import { UNIT_WORDS } from "./setting-words.ts";
import { useAnswer } from "./use-answer.ts";

const BUCKETS = 1200;

/** One column over time, which the engine reduces anew for each zoom. `stored` says that the data is a table of series. */
export function ChartPanel({ data, series, onSeries, stored }: SeriesProps & { stored: boolean }) {
  const now = useStore(job);
  const { configured, preview } = useStore(view);
  const { id, part = 0 } = useStore(shown);
  const timeUnit = configured?.recipe.input?.timeUnit;
  const sheet = (preview?.parts.length ?? 0) > 1 && id === data.id ? preview?.parts[part]?.table : undefined;
  const [search, setSearch] = useState("");
  const [percent, setPercent] = useState(0);
  const described = useDescription(stored ? data : undefined);
  const tables = described.value?.tables;
  const table = tables?.[series.table ?? 0];
  const listed = useDevices(data, table, search);
  const device = series.device ?? table?.devices[0];

  const answer = useAnswer(
    (signal) => {
      if (stored && described.busy) return undefined;
      setPercent(0);
      // A stored device is drawn whatever the conversion selects.
      const input = table && { table: table.name, where: selection.whereOf(keysOf(table), device), timeUnit };
      const options: Options = {
        ...(input ? { recipe: { input } } : optionsOf(sheet ? withState(now, { "input.table": sheet }) : now)),
        signal,
        onProgress: ({ done, total }) => setPercent(Math.floor((100 * done) / Math.max(total, 1))),
      };
      const [from, to] = series.range ?? [];
      const chart: ChartRequest = {
        column: series.column,
        from,
        to,
        buckets: BUCKETS,
        ...(!table && { device, search }),
      };
      return charter.ask<Charted>("chart", data.inputs, options, { chart });
    },
    [
      data.inputs,
      series,
      table,
      described.busy,
      ...(stored ? [timeUnit] : [now.edits, now.layers.map(({ id }) => id).join(), sheet, search]),
    ],
  );
  const { value: chart, problem, busy } = answer;
  const unit =
    table && !timeUnit && !chart?.dated ? selection.plausibleUnit(Number(table.start), Number(table.end)) : undefined;
  const devices = table ? listed : (chart?.devices ?? []);
  const zoom = (range: selection.Range | undefined) => onSeries({ ...series, range });
  const chooseDevice = (key: string) => {
    const byPath = table && keysOf(table)[0] === "device"; // each has columns of its own
    onSeries({ ...series, device: key ? JSON.parse(key) : undefined, column: byPath ? undefined : series.column });
  };

  // uPlot starts Intl as it loads, which would hold up the page's start.
  const Plot = useAnswer(() => import("./plot.tsx"), []).value?.Plot;
  return (
    <div class="chart" aria-busy={busy}>
      <div class="pickers">
        {tables && tables.length > 1 && (
          <Picker
            label="Table"
            value={String(series.table ?? 0)}
            options={tables.map((one, i) => [String(i), tableName(one)])}
            onValue={(at) => onSeries({ table: Number(at) })}
          />
        )}
        {(devices.length > 1 || search || series.device) && (
          <Picker
            label="Device"
            value={device ? JSON.stringify(device) : ""}
            options={deviceChoices(devices, device, !table)}
            onValue={chooseDevice}
          />
        )}
        {(devices.length > FEW_DEVICES || search) && <DeviceSearch value={search} onValue={setSearch} />}
        {chart?.column && (
          <Picker
            label="Series"
            value={series.column ?? chart.column}
            options={chart.columns.slice(0, 1000).map((name) => [name, name])}
            onValue={(column) => onSeries({ ...series, column })}
          />
        )}
        {table && (
          <Picker
            label="Times are"
            value={timeUnit ?? ""}
            options={[["", "Automatic"], ...Object.entries(UNIT_WORDS), ["raw", "Stored integers"]]}
            onValue={(chosen) => {
              zoom(undefined);
              state({ "input.timeUnit": chosen || undefined });
            }}
          />
        )}
      </div>
      {problem && <ProblemBox problem={problem} />}
      {Plot && chart && chart.times.length > 0 && (
        <Plot chart={chart} perSecond={unit && selection.PER_SECOND[unit]} range={series.range} onZoom={zoom} />
      )}
      {!problem && (
        <p class={chart?.times.length ? "hint" : "empty"}>
          {busy || !chart ? `Reading… ${percent}%` : summaryOf(chart, unit)}
        </p>
      )}
      {(chart?.column || series.range || series.column) && (
        <div class="buttons">
          <Zoom span={series.range ?? [chart?.times[0] ?? 0, chart?.times.at(-1) ?? 0]} onZoom={zoom} />
          <button type="button" onClick={() => onSeries({ ...series, range: undefined, column: chart?.column })}>
            Show all
          </button>
          {chart && <Export chart={chart} table={table} device={device} zoomed={Boolean(series.range)} busy={busy} />}
        </div>
      )}
    </div>
  );
}

function Picker({
  label,
  ...choice
}: {
  label: string;
  value: string;
  options: Choices;
  onValue(value: string): void;
}) {
  return <Labelled label={label}>{(id) => <Choice id={id} {...choice} />}</Labelled>;
}

/** The chosen device stays among them, whatever a search finds. */
function deviceChoices(devices: selection.Device[], chosen: selection.Device | undefined, all: boolean): Choices {
  const choice = (device: selection.Device) => [JSON.stringify(device), selection.labelOfDevice(device)] as const;
  const choices = new Map([...devices, ...(chosen ? [chosen] : [])].map(choice));
  return [...(all ? [["", "All"] as const] : []), ...choices];
}

function Zoom({ span: [from, to], onZoom }: { span: selection.Range; onZoom(range: selection.Range): void }) {
  const step = (label: string, start: number, end: number) => (
    <button
      type="button"
      disabled={from >= to}
      onClick={() => onZoom([from + start * (to - from), from + end * (to - from)])}
    >
      {label}
    </button>
  );
  return (
    <>
      {step("Zoom in", 0.25, 0.75)}
      {step("Zoom out", -0.5, 1.5)}
      {step("Earlier", -0.5, 0.5)}
      {step("Later", 0.5, 1.5)}
    </>
  );
}

interface ExportProps {
  chart: Charted;
  table: TableDescription | undefined;
  device: selection.Device | undefined;
  zoomed: boolean;
  busy: boolean;
}

function Export({ chart, table, device, zoomed, busy }: ExportProps) {
  const values = table
    ? {
        "input.since": undefined,
        "input.until": undefined,
        ...selection.ofSeries(table.name, keysOf(table), device, zoomed ? chart : undefined),
      }
    : selection.ofRows(chart, device, zoomed, view.value.configured?.recipe.filter);
  const possible = table || !zoomed || chart.bounds.length > 0;
  return (
    <>
      <button
        type="button"
        disabled={busy || chart.rows === 0 || !possible}
        onClick={once(() => exportSelection(values))}
      >
        Export these rows
      </button>
      {!possible && chart.rows > 0 && (
        <p class="hint">A span of time can be exported only where one column holds the time.</p>
      )}
    </>
  );
}

function summaryOf(chart: Charted, unit: selection.TimeUnit | undefined): string {
  const { rows, time, start, end, rejected, column, times } = chart;
  const parts = [
    rows > 0 ? `${count(rows, "row")}, with “${time}” from ${start} to ${end}.` : "No rows in this range.",
  ];
  if (rows > 0 && unit) {
    const [first, last] = [start, end].map((stored) => selection.dateOf(Number(stored), unit));
    parts.push(`As ${UNIT_WORDS[unit].toLowerCase()}, that is ${first} to ${last} UTC.`);
  }
  if (rejected > 0) parts.push(`${count(rejected, "row")} could not be read.`);
  if (!column) parts.push("There is no column of numbers to draw.");
  else if (times.length > 0) parts.push("Drag across the chart to zoom.");
  else if (rows > 0) parts.push(`None has a value for “${column}”.`);
  return parts.join(" ");
}
