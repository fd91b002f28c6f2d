/**
 * The job: all that decides a result. The modules of this folder change it by
 * pure functions, and use neither the engine nor the browser.
 *
 * Its settings lie in layers, of which the later beats the earlier:
 * configurations and recipes as they came, then the user's edits. A
 * configuration that comes later takes away the edits that it contradicts.
 */
import type { Format, NamedInput, Options, Recipe } from "../../wasm/client/types.ts";
import { outputNamed } from "./formats.ts";
import { withValue } from "./paths.ts";

export interface Input extends NamedInput {
  data: Blob;
}

/** A file, or all the files that the engine reads as one. */
export interface Data {
  id: number;
  /** The folders it was dropped in, each followed by a slash. */
  folder: string;
  name: string;
  /** They are named by their paths. */
  inputs: Input[];
  /** Whether it may as well be settings, and the user has not said. */
  doubtful?: boolean;
  sample?: boolean;
  /** A file is "refused" by the preview, and "failed" in a conversion. */
  fate?: "converted" | "refused" | "failed";
}

export type Layer = { id: number; name: string; kind: string; used?: boolean; sample?: boolean } & (
  | { configuration: Blob }
  | { recipe: Recipe }
  | { like: Blob }
);

/** A setting as the Recipe holds it, or as the command line spells it. An empty one hides a recipe's value. */
export type Edit = { value: unknown } | { flag: string; words: string[] };

export interface Job {
  data: Data[];
  layers: Layer[];
  /** By their paths in the Recipe. */
  edits: Record<string, Edit>;
  /** The column that the user took the time from, until another is given it. */
  formerTime?: string;
  format: Format;
  /** The user's choice of format beats a later configuration's, until it has been "used" in a conversion. */
  formatBy: "default" | "sample" | "settings" | "user" | "used";
  batch: "zip" | "separate" | "merge";
}

/** A new state of the job, with what the user must be told of it. */
export interface Change {
  job: Job;
  /** What was taken away. Such a change can be undone. */
  removed?: string;
  told?: string;
  /** Other things that the user may have meant. */
  offers?: { label: string; take(job: Job): Change }[];
}

export const EMPTY: Job = {
  data: [],
  layers: [],
  edits: {},
  format: outputNamed(undefined).name,
  formatBy: "default",
  batch: "zip",
};

export const pathOf = ({ folder, name }: Pick<Data, "folder" | "name">): string => folder + name;

export const sizeOf = (data: Data[]): number =>
  data.flatMap(({ inputs }) => inputs).reduce((sum, input) => sum + input.data.size, 0);

export const isEmpty = (job: Job): boolean => job.data.length + job.layers.length + Object.keys(job.edits).length === 0;

/** Reports whether two jobs give the same result. */
export function sameWork(a: Job, b: Job): boolean {
  const same = <T>(left: T[], right: T[], key: (item: T) => unknown) =>
    left.length === right.length && left.every((item, i) => key(item) === key(right[i] as T));
  return (
    same(a.data, b.data, (data) => data.inputs) &&
    same(a.layers, b.layers, (layer) => layer.id) &&
    a.edits === b.edits &&
    a.formerTime === b.formerTime &&
    a.format === b.format &&
    a.batch === b.batch
  );
}

/** Returns the data of each conversion that the job takes. */
export const tasksOf = ({ data, batch }: Job): Data[][] =>
  batch === "merge" && data.length > 0 ? [data] : data.map((one) => [one]);

/** Returns the job's settings as the engine takes them. */
export function optionsOf(job: Job): Options {
  const edits = Object.entries(job.edits);
  const unedited = (recipe: Recipe) => edits.reduce((rest, [path]) => withValue(rest, path, undefined), recipe);
  const like = job.layers.findLast((layer) => "like" in layer);
  return {
    configs: job.layers.flatMap(({ name, ...layer }) => {
      if ("like" in layer) return [];
      return { name, data: "recipe" in layer ? JSON.stringify(unedited(layer.recipe)) : layer.configuration };
    }),
    like: like && { name: like.name, data: like.like },
    recipe: edits.reduce<Recipe>((all, [path, edit]) => ("value" in edit ? withValue(all, path, edit.value) : all), {
      version: 1,
    }),
    flags: Object.fromEntries(edits.flatMap(([, edit]) => ("flag" in edit ? [[edit.flag, edit.words]] : []))),
    to: job.format,
    batch: tasksOf(job).length > 1,
    separate: job.batch !== "merge",
  };
}

/** Reports whether the results of a batch get the same columns. */
export const sharesHeader = (recipe: Recipe | undefined): boolean => recipe?.oneHeader ?? recipe?.sortColumns ?? false;

/**
 * Reports whether all of a batch is read before any of it is converted: for one
 * header or schema, or to find the files that an answer is meant for.
 */
export function needsSharing(job: Job, recipe: Recipe): boolean {
  const answered = recipe.values?.decimal ?? recipe.values?.dateOrder ?? recipe.tsfile?.epoch;
  return tasksOf(job).length > 1 && Boolean(sharesHeader(recipe) || outputNamed(job.format).write.schema || answered);
}

/** Notes what became of data, by its id. Settings that have served are no longer kept for the next data. */
export function conclude(job: Job, ran: Job, fates: Map<number, Data["fate"]>): Job {
  const data = job.data.map((one) => (fates.has(one.id) ? { ...one, fate: fates.get(one.id) } : one));
  if (![...fates.values()].includes("converted")) return { ...job, data };
  const served = new Set(ran.layers.map(({ id }) => id));
  return {
    ...job,
    data,
    layers: job.layers.map((layer) => (served.has(layer.id) ? { ...layer, used: true } : layer)),
    formatBy: job.formatBy === "user" && job.format === ran.format ? "used" : job.formatBy,
  };
}
