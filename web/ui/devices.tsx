/** What the Contents and the Chart have in common: a table's devices, and the export of one. */
import type { Description, TableDescription } from "../../wasm/client/generated.ts";
import { downloads } from "../io/downloads.ts";
import type { Values } from "../model/edits.ts";
import type { Data } from "../model/job.ts";
import type { Device, Range } from "../model/selection.ts";
import { convert } from "../state/convert.ts";
import { charter } from "../state/engines.ts";
import { state } from "../state/settings.ts";
import { Text } from "./controls.tsx";
import { type Answer, useAnswer } from "./use-answer.ts";

/** What is charted. The table is a place in the file's description. */
export interface Series {
  table?: number;
  device?: Device;
  column?: string;
  range?: Range;
}

export interface SeriesProps {
  data: Data;
  series: Series;
  onSeries(series: Series): void;
}

/** Lists longer than this get a search field. */
export const FEW_DEVICES = 12;

export function useDescription(data: Data | undefined): Answer<Description> {
  return useAnswer((signal) => data && charter.ask<Description>("describe", data.inputs, { signal }), [data?.inputs]);
}

export const tableName = ({ name }: TableDescription): string => name || "Tree model";

/** The columns whose values tell a table's devices apart. */
export const keysOf = ({ columns }: TableDescription): string[] =>
  columns.filter(({ role }) => role === "tag" || role === "device").map(({ name }) => name);

/** Returns a table's first devices whose tags have all the words. */
export function useDevices(data: Data, table: TableDescription | undefined, search: string): Device[] {
  const { value } = useAnswer(
    (signal) => {
      if (!table || !search.trim()) return undefined;
      const options = { recipe: { input: { table: table.name } }, signal };
      return charter.ask<Pick<TableDescription, "devices">>("devices", data.inputs, options, { search });
    },
    [table, search],
  );
  return (search.trim() ? value?.devices : undefined) ?? table?.devices ?? [];
}

export function DeviceSearch({ value, onValue }: { value: string; onValue(search: string): void }) {
  return <Text value={value} onValue={onValue} aria-label="Search the tags" placeholder="Search the tags" />;
}

/** Converts a selection, which stays among the settings. */
export function exportSelection(values: Values): void {
  state(values);
  convert(downloads);
}
