/** Values in a Recipe, by paths such as input.delimiter. */
import type { Recipe } from "../../wasm/client/types.ts";

type Tree = Record<string, unknown>;

export function valueAt(recipe: Recipe | undefined, path: string): unknown {
  return path.split(".").reduce<unknown>((tree, key) => (tree as Tree | undefined)?.[key], recipe);
}

/** Returns a copy that has a value, or for undefined lacks it. */
export function withValue(recipe: Recipe, path: string, value: unknown): Recipe {
  const [key = "", ...rest] = path.split(".");
  const { [key]: old, ...others } = recipe as Tree;
  const inner = rest.length > 0 ? withValue((old ?? {}) as Recipe, rest.join("."), value) : value;
  const empty = inner === undefined || (rest.length > 0 && Object.keys(inner as Tree).length === 0);
  return empty ? others : { ...others, [key]: inner };
}
