/** What the column controls do. Each starts from the columns as the engine resolved them. */
import type { Offered } from "../../wasm/client/generated.ts";
import type { Recipe } from "../../wasm/client/types.ts";
import { TIME, type Values } from "./edits.ts";
import { nameKey } from "./names.ts";

export type Role = NonNullable<Offered["role"]>;

export interface Columns {
  /** The settings that apply, with nothing detected in them. */
  recipe: Recipe;
  offered: Offered[];
}

/** The settings to state, and what the columns are taken to be until the engine answers. */
export interface Restated {
  values: Values;
  offered?: Offered[];
  /** The time column, if it has lost that role and no other can take it unasked. */
  formerTime?: string;
}

const TAGS = "tsfile.tags";
const TIME_OF_DAY = "tsfile.timeOfDay";

/** Returns a test for the names that mean a column: its own, or one like it that is no other column's. */
const meaning = (offered: Offered[], name: string) => (other: string) =>
  other === name || (nameKey(other) === nameKey(name) && !offered.some((column) => column.name === other));

const changed = (offered: Offered[], name: string, change: Partial<Offered>) =>
  offered.map((column) => (column.name === name ? { ...column, ...change } : column));

const orNone = <T>(list: T[] | undefined) => (list?.length ? list : undefined);

/** Returns what a setting that is by column says of one. */
export function entryOf({ recipe, offered }: Columns, setting: "rename" | "types", name: string): string | undefined {
  const means = meaning(offered, name);
  return Object.entries(recipe[setting] ?? {}).find(([key]) => means(key))?.[1];
}

export function setEntry(
  { recipe, offered }: Columns,
  setting: "rename" | "types",
  name: string,
  to: string,
): Restated {
  const means = meaning(offered, name);
  const entries = Object.entries(recipe[setting] ?? {}).filter(([key]) => !means(key));
  if (to) entries.push([name, to]);
  return { values: { [setting]: entries.length > 0 ? Object.fromEntries(entries) : undefined } };
}

/** The settings whose answers may differ by column. */
export const BY_COLUMN = ["words", "decimal", "date-order"];

/** Answers a question for one column, beside what else is stated of it. */
export function decide({ recipe }: Columns, name: string, setting: string, answer: string): Restated {
  const all = new Map(Object.entries(recipe.values?.columns ?? {}));
  all.set(name, [all.get(name), `${setting}:${answer}`].filter(Boolean).join(" "));
  return { values: { "values.columns": Object.fromEntries(all) } };
}

/** The tags follow the columns' order, after any that are no columns. */
const tagsOf = (recipe: Recipe, offered: Offered[]): string[] => [
  ...(recipe.tsfile?.tags ?? []).filter((tag) => Object.hasOwn(recipe.tsfile?.constantTags ?? {}, tag)),
  ...offered.filter(({ role }) => role === "tag").map(({ name }) => name),
];

export function setWritten({ recipe, offered }: Columns, name: string, written: boolean): Restated {
  const means = meaning(offered, name);
  const others = recipe.drop?.filter((other) => !means(other)) ?? [];
  const values: Values = { drop: orNone(written ? others : [...others, name]) };
  if (written && recipe.select?.length && !recipe.select.some(means)) values.select = [...recipe.select, name];
  return {
    values: written ? values : { ...values, ...withoutRoles(recipe, means) },
    offered: changed(offered, name, { written, role: undefined }),
  };
}

function withoutRoles({ tsfile = {} }: Recipe, means: (name: string) => boolean): Values {
  const values: Values = {};
  if (tsfile.tags?.some(means)) values[TAGS] = tsfile.tags.filter((tag) => !means(tag));
  if (tsfile.time && means(tsfile.time)) Object.assign(values, { [TIME]: undefined, [TIME_OF_DAY]: undefined });
  if (tsfile.timeOfDay && means(tsfile.timeOfDay)) values[TIME_OF_DAY] = undefined;
  return values;
}

export function move({ recipe, offered }: Columns, name: string, by: 1 | -1): Restated {
  const from = offered.findIndex((column) => column.name === name);
  const [column, other] = [offered[from], offered[from + by]];
  if (!column || !other) return { values: {} };
  const next = offered.with(from, other).with(from + by, column);
  // The columns past the last that was ever moved follow by themselves.
  const stated = Math.max(from + 1, from + by + 1, recipe.order?.length ?? 0);
  const values: Values = { order: next.slice(0, stated).map(({ name }) => name) };
  if (column.role === "tag" && other.role === "tag") values[TAGS] = tagsOf(recipe, next);
  return { values, offered: next };
}

const holdsTimes = ({ type = "" }: Offered) => /^(timestamp|date|localDateTime)/i.test(type);

export function setRole({ recipe, offered }: Columns, name: string, role: Role): Restated {
  const before = offered.find((column) => column.name === name)?.role;
  const heirs = offered.filter((column) => column.role === "field" && holdsTimes(column));
  const leavesTime = before === "time" && role !== "time";
  const time = role === "time" ? name : leavesTime && heirs.length === 1 ? heirs[0]?.name : undefined;
  const next = offered.map((column): Offered => {
    if (column.name === name) return { ...column, role };
    if (column.name === time) return { ...column, role: "time" };
    return column.role === "time" && (time !== undefined || leavesTime) ? { ...column, role: "field" } : column;
  });
  const values: Values =
    time === undefined ? {} : { [TIME]: time, [TIME_OF_DAY]: undefined, "values.timeParts": undefined };
  // Tags that are left to detection could take the column again, so they are stated.
  if (role !== "time" || before === "tag") values[TAGS] = tagsOf(recipe, next);
  return { values, offered: next, formerTime: leavesTime && time === undefined ? name : undefined };
}

/** A new column starts as a copy of the first; one that replaces a column, as that column. */
export function addComputed({ recipe, offered }: Columns, read: string[], name: string): Restated {
  const { computed = [], select } = recipe;
  if (computed.some((column) => column.name === name)) return { values: {} };
  const values: Values = { computed: [...computed, { name, expression: `$${Math.max(read.indexOf(name), 0) + 1}` }] };
  if (select?.length && !select.includes(name)) values.select = [...select, name];
  const known = offered.some((column) => column.name === name);
  return { values, offered: known ? offered : [...offered, { name, written: true, made: true }] };
}

export const setExpression = ({ recipe }: Columns, name: string, expression: string): Restated => ({
  values: { computed: recipe.computed?.map((column) => (column.name === name ? { name, expression } : column)) },
});

/** A column that the input does not have also leaves every setting that names it. */
export function removeComputed(columns: Columns, read: string[], name: string): Restated {
  const { recipe, offered } = columns;
  const values: Values = { computed: orNone(recipe.computed?.filter((column) => column.name !== name)) };
  if (read.includes(name)) return { values };
  const means = meaning(offered, name);
  for (const list of ["select", "drop", "order"] as const)
    if (recipe[list]?.some(means)) values[list] = orNone(recipe[list].filter((other) => !means(other)));
  if (entryOf(columns, "rename", name)) Object.assign(values, setEntry(columns, "rename", name, "").values);
  return {
    values: { ...values, ...withoutRoles(recipe, means) },
    offered: offered.filter((column) => column.name !== name),
  };
}
