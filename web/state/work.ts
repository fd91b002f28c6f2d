/** What the user has brought and chosen. */
import type { Format, Options } from "../../wasm/client/types.ts";
import { Store } from "./store.ts";
import type { Recipe } from "./types.ts";

export interface Item {
  id: number;
  file: File;
  /** The folders it was dropped in, each followed by a slash. */
  folder: string;
  /** The kind of configuration, "" for data, or undefined until the engine has looked. */
  kind?: string;
  /** Whether it has been through a conversion, so that new data replaces it. */
  used?: boolean;
}

export type Batch = "zip" | "separate" | "merge";

export interface Work {
  items: Item[];
  /** The id of the data that the preview shows, if not the first. */
  shown?: number;
  /** What the column controls or a saved recipe set. It beats the configurations. */
  recipe: Recipe;
  /** What was set by a setting's name. It beats `recipe`. */
  flags: Record<string, string[]>;
  format: Format;
  /** Whether the user chose the format. A choice beats configurations until a conversion has used it. */
  choice?: "fresh" | "used";
  batch: Batch;
  oneHeader: boolean;
}

export const work = new Store<Work>({
  items: [],
  recipe: {},
  flags: {},
  format: "csv",
  batch: "zip",
  oneHeader: false,
});

export const dataOf = ({ items }: Work): Item[] => items.filter((item) => !item.kind);
export const configsOf = ({ items }: Work): Item[] => items.filter((item) => item.kind);
export const hasEdits = ({ recipe, flags }: Work): boolean => Object.keys({ ...recipe, ...flags }).length > 0;

export function shownOf(now: Work): Item | undefined {
  const data = dataOf(now);
  return data.find((item) => item.id === now.shown) ?? data[0];
}

export function optionsOf(now: Work): Options {
  const recipe = { version: 1, ...now.recipe };
  return { configs: configsOf(now).map((item) => item.file), recipe, flags: now.flags, to: now.format };
}

export function pickFormat(format: Format): void {
  work.update({ format, choice: "fresh" });
}

/** Lets the next data replace the work. Nothing that is drawn changes, so no follower is told. */
export function markUsed(now: Work): void {
  for (const item of now.items) item.used = true;
  now.choice &&= "used";
}

/** Sets a flag to its values, or with none leaves it to the configurations and to detection. */
export function setFlag(flag: string, ...values: string[]): void {
  const { [flag]: _, ...others } = work.value.flags;
  work.update({ flags: values.length > 0 ? { ...others, [flag]: values } : others });
}

/** Answers a question. Answers about single columns add up; of any others the last one counts. */
export function answer(flag: string, value: string): void {
  setFlag(flag, ...(value.includes("=") ? (work.value.flags[flag] ?? []) : []), value);
}

export function resetEdits(): void {
  work.update({ recipe: {}, flags: {} });
}
