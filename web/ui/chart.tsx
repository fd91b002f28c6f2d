import { useState } from "preact/hooks";
import type { Options } from "../../wasm/client/types.ts";
import { charter } from "../state/engines.ts";
import * as settings from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import type { Chart, TableDescription } from "../state/types.ts";
import { optionsOf, work } from "../state/work.ts";
import { keysOf, tableName, useDescription } from "./contents.tsx";
import { Choice, type Options as Choices, Labelled } from "./controls.tsx";
import type { Range } from "./plot.tsx";
import { ProblemBox } from "./problem.tsx";
import { wordFor } from "./setting-words.ts";
import { useAnswer } from "./use-answer.ts";
import { count } from "./words.ts";

const UNITS = ["s", "ms", "us", "ns"];

/** What is charted. The table and the device are a TsFile's, by their places in its description. */
interface Series {
  table?: number;
  device?: number;
  column?: string;
  range?: Range;
}

/** One column over time, which the engine reduces anew for each zoom. */
export function ChartPanel({ file, isTsFile }: { file: File; isTsFile: boolean }) {
  const now = useStore(work);
  const [series, setSeries] = useState<Series>({});
  const [percent, setPercent] = useState(0);
  const described = useDescription(isTsFile ? file : undefined);
  const tables = described.value?.tables;
  const table = tables?.[series.table ?? 0];

  const {
    value: chart,
    problem,
    busy,
  } = useAnswer(
    (signal) => {
      if (isTsFile && described.busy) return undefined;
      setPercent(0);
      const options: Options = {
        ...(table ? deviceOptions(table, series.device ?? 0) : optionsOf(now)),
        signal,
        onProgress: ({ done, total }) => setPercent(Math.floor((100 * done) / Math.max(total, 1))),
      };
      const request = { column: series.column, from: series.range?.[0], to: series.range?.[1], buckets: 1200 };
      return charter.ask<Chart>("chart", file, options, { chart: request });
    },
    [file, now, series, table, described.busy],
  );

  const picker = (label: string, value: string | number, options: Choices, onValue: (value: string) => void) => (
    <Labelled label={label}>
      {(id) => <Choice id={id} value={String(value)} options={options} onValue={onValue} />}
    </Labelled>
  );
  const byPlace = (labels: string[]): Choices => labels.map((label, i) => [String(i), label]);
  const [from = 0, to = 0] = series.range ?? [chart?.times[0], chart?.times.at(-1)];
  const zoom = (range: Range | undefined) => setSeries({ ...series, range });
  const step = (label: string, start: number, end: number) => (
    <button
      type="button"
      disabled={from >= to}
      onClick={() => zoom([from + start * (to - from), from + end * (to - from)])}
    >
      {label}
    </button>
  );

  // uPlot starts Intl as it loads, which would hold up the page's start.
  const Plot = useAnswer(() => import("./plot.tsx"), []).value?.Plot;
  return (
    <div class="chart" aria-busy={busy}>
      <div class="pickers">
        {tables &&
          tables.length > 1 &&
          picker("Table", series.table ?? 0, byPlace(tables.map(tableName)), (at) => setSeries({ table: Number(at) }))}
        {table &&
          table.devices.length > 1 &&
          picker(
            "Device",
            series.device ?? 0,
            byPlace(table.devices.map((tags) => tags.map((tag) => tag ?? "null").join(" · "))),
            (at) =>
              setSeries({
                ...series,
                device: Number(at),
                column: keysOf(table)[0] === "device" ? undefined : series.column,
              }),
          )}
        {chart?.column &&
          picker(
            "Series",
            series.column ?? chart.column,
            chart.columns.slice(0, 1000).map((name) => [name, name]),
            (column) => setSeries({ ...series, column }),
          )}
        {table &&
          picker(
            "Times are",
            settings.timeUnit.get() ?? "",
            [["", "Stored integers"], ...UNITS.map((unit) => [unit, wordFor({ choices: UNITS }, unit)] as const)],
            (unit) => {
              zoom(undefined);
              settings.timeUnit.set(unit || undefined);
            },
          )}
      </div>
      {problem && <ProblemBox problem={problem} />}
      {Plot && chart && chart.times.length > 0 && <Plot chart={chart} range={series.range} onZoom={zoom} />}
      {!problem && (
        <p class={chart?.times.length ? "hint" : "empty"}>
          {busy || !chart ? `Reading… ${percent}%` : summaryOf(chart)}
        </p>
      )}
      {(chart?.column || series.range || series.column) && (
        <div class="buttons">
          {step("Zoom in", 0.25, 0.75)}
          {step("Zoom out", -0.5, 1.5)}
          {step("Earlier", -0.5, 0.5)}
          {step("Later", 0.5, 1.5)}
          <button type="button" onClick={() => setSeries({ ...series, range: undefined, column: chart?.column })}>
            Show all
          </button>
        </div>
      )}
    </div>
  );
}

/** Selects one device of a TsFile, whatever the conversion selects. */
function deviceOptions(table: TableDescription, device: number): Options {
  const tags = keysOf(table).map((key, i) => [key, table.devices[device]?.[i]]);
  const where = Object.fromEntries(tags.filter(([, value]) => typeof value === "string"));
  return { recipe: { input: { table: table.name, where, timeUnit: settings.timeUnit.get() } } };
}

function summaryOf({ rows, time, start, end, rejected, column, times }: Chart): string {
  const parts = [
    rows > 0 ? `${count(rows, "row")}, with “${time}” from ${start} to ${end}.` : "No rows in this range.",
  ];
  if (rejected > 0) parts.push(`${count(rejected, "row")} could not be read.`);
  if (!column) parts.push("There is no column of numbers to draw.");
  else if (times.length > 0) parts.push("Drag across the chart to zoom.");
  else if (rows > 0) parts.push(`None has a value for “${column}”.`);
  return parts.join(" ");
}
