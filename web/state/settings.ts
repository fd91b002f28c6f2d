/**
 * Reads and changes single settings. A setting is held either as a flag or in
 * the work's Recipe, never both, so that the last control used is the one that counts.
 */
import type { Configured, Recipe, Setting } from "./types.ts";
import { view } from "./view.ts";
import { work } from "./work.ts";

type Tree = Record<string, unknown>;

export function valueAt(recipe: Recipe | undefined, path: string): unknown {
  return path.split(".").reduce<unknown>((tree, key) => (tree as Tree | undefined)?.[key], recipe);
}

function withValue(tree: Tree, [key = "", ...rest]: string[], value: unknown): Tree {
  const { [key]: old, ...others } = tree;
  const inner = rest.length > 0 ? withValue((old ?? {}) as Tree, rest, value) : value;
  const empty = inner === undefined || (rest.length > 0 && Object.keys(inner as Tree).length === 0);
  return empty ? others : { ...others, [key]: inner };
}

function change({ flag, path }: Pick<Setting, "flag" | "path">, inRecipe: unknown, asFlag: string[]): void {
  const { [flag]: _, ...flags } = work.value.flags;
  work.update({
    recipe: withValue(work.value.recipe, path.split("."), inRecipe),
    flags: asFlag.length > 0 ? { ...flags, [flag]: asFlag } : flags,
  });
}

/** Sets a setting as the command line spells it. With no values, it is left to configurations and detection. */
export function spell(setting: Setting, values: string[]): void {
  change(setting, undefined, values);
}

/** Returns each set flag's values, as the engine spells them. */
export function spelled(configured: Configured | undefined, settings: Setting[]): Map<string, string[]> {
  const values = new Map<string, string[]>();
  const words = [...(configured?.flags ?? [])];
  for (let word = words.shift(); word; word = words.shift()) {
    const [flag = "", given = "true"] = word.slice(2).split("=");
    const isSwitch = settings.find((setting) => setting.flag === flag)?.switch;
    values.set(flag, [...(values.get(flag) ?? []), isSwitch ? given : (words.shift() ?? "")]);
  }
  return values;
}

/** A setting whose value the column controls handle as it stands in the Recipe. */
function structured<T>(flag: string, path: string) {
  return {
    get(): T | undefined {
      const own = flag in work.value.flags ? undefined : valueAt(work.value.recipe, path);
      return (own ?? valueAt(view.value.configured?.recipe, path)) as T | undefined;
    },
    set: (value: T | undefined) => change({ flag, path }, value, []),
  };
}

export const select = structured<string[]>("select", "select");
export const drop = structured<string[]>("drop", "drop");
export const rename = structured<Record<string, string>>("rename", "rename");
export const types = structured<Record<string, string>>("type", "types");
export const computed = structured<NonNullable<Recipe["computed"]>>("compute", "computed");
export const filter = structured<string>("filter", "filter");
export const time = structured<string>("time", "tsfile.time");
export const timeOfDay = structured<string>("time-of-day", "tsfile.timeOfDay");
export const tags = structured<string[]>("tags", "tsfile.tags");
export const table = structured<string>("from-table", "input.table");
export const timeUnit = structured<string>("time-unit", "input.timeUnit");
