/** One device and a span of time, as settings that convert just those rows. */
import type { Charted, InputSettings } from "../../wasm/client/generated.ts";
import type { Values } from "./edits.ts";

export type Device = (string | null)[];
export type Range = [from: number, to: number];
export type TimeUnit = Exclude<InputSettings["timeUnit"], "raw" | undefined>;

export const PER_SECOND: Record<TimeUnit, number> = { s: 1, ms: 1e3, us: 1e6, ns: 1e9 };

export const labelOfDevice = (device: Device): string => device.map((tag) => tag ?? "null").join(" · ");

/** Returns the one unit, if any, in which stored times lie between 1980 and 2100. */
export function plausibleUnit(start: number, end: number): TimeUnit | undefined {
  const fits = (perSecond: number) => start / perSecond >= 315_532_800 && end / perSecond < 4_102_444_800;
  return (Object.keys(PER_SECOND) as TimeUnit[]).find((unit) => fits(PER_SECOND[unit]));
}

/** Prints a stored time in UTC, to the millisecond if it has any. */
export function dateOf(time: number, unit: TimeUnit): string {
  const date = new Date(time / (PER_SECOND[unit] / 1000));
  return (
    date
      .toJSON()
      ?.replace("T", " ")
      .replace(/(\.000)?Z$/, "") ?? String(time)
  );
}

/** The setting `where` has words of its own for null and for the empty text. */
const spelled = (tag: string | null) => (tag === null ? "\\N" : tag || '""');

export const whereOf = (tags: string[], device: Device | undefined): Record<string, string> | undefined =>
  device?.length ? Object.fromEntries(tags.map((tag, i) => [tag, spelled(device[i] ?? null)])) : undefined;

/** Selects from a table of series. The span is the chart's first and last time, as the engine printed them. */
export function ofSeries(table: string, tags: string[], device: Device | undefined, span?: Charted): Values {
  return {
    "input.table": table || undefined,
    "input.where": whereOf(tags, device),
    ...(span && { "input.since": span.start, "input.until": span.end }),
  };
}

const text = (value: string) =>
  `'${value.replace(/['\\]/g, "\\$&").replace(/\p{Cc}/gu, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`)}'`;

/** Selects from any other table, by a filter that narrows the one it has. */
export function ofRows(
  chart: Charted,
  device: Device | undefined,
  zoomed: boolean,
  filter: string | undefined,
): Values {
  const column = (name: string) => `\${${name}}`;
  const terms = (device ?? []).map((value, i) => {
    const tag = column(chart.tags[i] as string);
    return value === null ? `length(${tag}) == 0` : `strEq(${tag}, ${text(value)})`;
  });
  if (zoomed) terms.push(...chart.bounds.map((bound, i) => `${column(chart.time)} ${i ? "<=" : ">="} ${bound}`));
  return {
    filter: [...(filter ? [terms.length > 0 ? `(${filter})` : filter] : []), ...terms].join(" && ") || undefined,
  };
}
