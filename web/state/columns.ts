/** What the column controls do to the Recipe. */
import type { Preview } from "../../wasm/client/types.ts";
import * as settings from "./settings.ts";
import type { Recipe } from "./types.ts";

export type Role = "time" | "tag" | "field";

const without = (names: string[] | undefined, name: string) => names?.filter((other) => other !== name);

/** A column may be called anything, such as "constructor". */
export const entry = (map: Record<string, string> | undefined, name: string): string | undefined =>
  map && Object.hasOwn(map, name) ? map[name] : undefined;

function withEntry(map: Record<string, string> | undefined, name: string, value: string | undefined) {
  const entries = Object.entries(map ?? {}).filter(([key]) => key !== name);
  return Object.fromEntries(value ? [...entries, [name, value]] : entries);
}

/** Returns every column's name in the order of the result. Those that are not selected come last. */
export function orderOf(preview: Preview): string[] {
  return [...new Set([...(settings.select.get() ?? []), ...preview.columns])];
}

export function isWritten(name: string): boolean {
  const selected = settings.select.get();
  return !settings.drop.get()?.includes(name) && (!selected?.length || selected.includes(name));
}

export function setWritten(name: string, written: boolean): void {
  const [selected, dropped] = [settings.select.get(), without(settings.drop.get(), name) ?? []];
  if (written && selected?.length && !selected.includes(name)) settings.select.set([...selected, name]);
  if (!written && settings.tags.get()?.includes(name)) settings.tags.set(without(settings.tags.get(), name));
  settings.drop.set(written ? dropped : [...dropped, name]);
}

export function move(preview: Preview, name: string, by: number): void {
  const order = settings.select.get()?.length ? [...(settings.select.get() as string[])] : [...preview.columns];
  const at = order.indexOf(name);
  if (at < 0 || order[at + by] === undefined) return;
  order.splice(at + by, 0, ...order.splice(at, 1));
  settings.select.set(order);
}

export const setName = (name: string, to: string): void =>
  settings.rename.set(withEntry(settings.rename.get(), name, to));

export const setType = (name: string, type: string): void =>
  settings.types.set(withEntry(settings.types.get(), name, type));

/** `found` has the roles that the engine chose, which the first change takes over. */
export function roleOf(name: string, found: Recipe["tsfile"]): Role {
  if (name === (settings.time.get() ?? found?.time) || name === found?.timeOfDay) return "time";
  return (settings.tags.get() ?? found?.tags)?.includes(name) ? "tag" : "field";
}

export function setRole(name: string, role: Role, found: Recipe["tsfile"]): void {
  const tags = settings.tags.get() ?? found?.tags;
  const others = without(tags, name);
  if (role === "time") {
    settings.time.set(name);
    settings.timeOfDay.set(undefined);
  } else if (settings.time.get() === name) settings.time.set(undefined);
  if (role === "tag") settings.tags.set([...(others ?? []), name]);
  else if (tags?.includes(name)) settings.tags.set(others);
}

/** A new column starts as a copy of the first; one that replaces a column, as that column. */
export function addComputed(preview: Preview, name: string): void {
  const [all, selected] = [settings.computed.get() ?? [], settings.select.get()];
  if (all.some((column) => column.name === name)) return;
  const from = preview.input.columns.findIndex((column) => column.name === name);
  if (selected?.length && !selected.includes(name)) settings.select.set([...selected, name]);
  settings.computed.set([...all, { name, expression: `$${Math.max(from, 0) + 1}` }]);
}

export function setExpression(name: string, expression: string): void {
  settings.computed.set(
    settings.computed.get()?.map((column) => (column.name === name ? { name, expression } : column)),
  );
}

export function removeComputed(preview: Preview, name: string): void {
  settings.computed.set(settings.computed.get()?.filter((column) => column.name !== name));
  if (preview.input.columns.some((column) => column.name === name)) return;
  for (const list of [settings.select, settings.drop, settings.tags])
    if (list.get()?.includes(name)) list.set(without(list.get(), name));
  if (entry(settings.rename.get(), name)) setName(name, "");
  if (settings.time.get() === name) settings.time.set(undefined);
}
