import type { Recipe } from "../../wasm/client/types.ts";
import { valueAt, withValue } from "./paths.ts";

const SECTIONS = ["input", "values", "shape", "tsfile"] as const;

/** These describe one file more than its kind, and would misread the next in silence. */
const OF_ONE_FILE = ["input.skipLines", "input.width", "input.encoding"];

/** Returns the stated settings with the decisions that a finished job made alike for all its inputs. */
export function withDecisions(stated: Recipe, resolved: Recipe[]): Recipe {
  const [first = {}] = resolved;
  const paths = SECTIONS.flatMap((section) => Object.keys(first[section] ?? {}).map((key) => `${section}.${key}`));
  const alike = (path: string) => new Set(resolved.map((recipe) => JSON.stringify(valueAt(recipe, path)))).size === 1;
  return paths
    .filter((path) => !OF_ONE_FILE.includes(path) && alike(path))
    .reduce((recipe, path) => withValue(recipe, path, valueAt(first, path)), stated);
}
