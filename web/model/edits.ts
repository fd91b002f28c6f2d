/** What the user's controls do to the job. */
import type { Configured, Setting } from "../../wasm/client/generated.ts";
import type { Format, Recipe } from "../../wasm/client/types.ts";
import { labelOfFormat } from "./formats.ts";
import type { Change, Edit, Job } from "./job.ts";
import { valueAt } from "./paths.ts";
import { count } from "./words.ts";

/** Values by their paths in the Recipe. Undefined leaves a setting to detection. */
export type Values = Record<string, unknown>;

export const TIME = "tsfile.time";

const isBlank = (edit: Edit) => ("flag" in edit ? edit.words.length === 0 : edit.value === undefined);

function withEdit(job: Job, path: string, edit: Edit): Job {
  const { [path]: _, ...others } = job.edits;
  const hides = job.layers.some((layer) => "recipe" in layer && valueAt(layer.recipe, path) !== undefined);
  return {
    ...job,
    edits: isBlank(edit) && !hides ? others : { ...job.edits, [path]: edit },
    formerTime: path === TIME ? undefined : job.formerTime,
  };
}

export const state = (job: Job, values: Values): Job =>
  Object.entries(values).reduce((next, [path, value]) => withEdit(next, path, { value }), job);

/** Sets a setting as the command line spells it. */
export const spell = (job: Job, { flag, path }: Pick<Setting, "flag" | "path">, words: string[]): Job =>
  withEdit(job, path, { flag, words });

/** Returns a flag's setting. One that is no part of the Recipe, such as the choice of a converter, gets a path of its own. */
export const settingOf = (settings: Setting[], flag: string): Setting =>
  settings.find((setting) => setting.flag === flag) ?? { flag, path: `--${flag}`, help: "" };

/** Returns a setting's words: as the user typed them, or else as the engine spells what applies. */
export function wordsOf(job: Job, configured: Configured | undefined, settings: Setting[], flag: string): string[] {
  const edit = job.edits[settingOf(settings, flag).path];
  if (edit && "flag" in edit) return edit.words;
  const found: string[] = [];
  const words = configured?.flags ?? [];
  for (let at = 0; at < words.length; at++) {
    const [name = "", given = "true"] = (words[at] as string).slice(2).split("=");
    const word = settingOf(settings, name).switch ? given : (words[++at] ?? "");
    if (name === flag) found.push(word);
  }
  return found;
}

/** Answers a question. Answers about single columns add up; of any others the last one counts. */
export const answer = (job: Job, setting: Setting, before: string[], word: string): Job =>
  spell(job, setting, setting.repeats ? [...before, word] : [word]);

export const chooseFormat = (job: Job, format: Format): Job => ({ ...job, format, formatBy: "user" });

export function removeEdit(job: Job, path: string, label: string): Change {
  const { [path]: _, ...edits } = job.edits;
  return { job: { ...job, edits }, removed: `Your setting “${label}” was removed.` };
}

/** Puts other edits, or none, in the place of the job's. */
export function revertEdits(job: Job, edits: Job["edits"] = {}): Change {
  const lost = Object.keys(job.edits).filter((path) => job.edits[path] !== edits[path]).length;
  return { job: { ...job, edits, formerTime: undefined }, removed: `${count(lost, "setting")} of yours taken back.` };
}

/** Lets configurations that have just come, and make this Recipe, beat what was set before them. */
export function overrule(job: Job, recipe: Recipe): Change {
  const kept = Object.entries(job.edits).flatMap(([path, edit]) => {
    const rest = without(edit, valueAt(recipe, path));
    return rest ? [[path, rest] as const] : [];
  });
  const lost = Object.keys(job.edits).length - kept.filter(([path, edit]) => edit === job.edits[path]).length;
  const change: Change = { job };
  if (lost > 0) {
    change.job = { ...job, edits: Object.fromEntries(kept) };
    change.removed = `The configuration replaces ${count(lost, "setting")} of yours.`;
  }
  const format = recipe.output?.format;
  if (!format) return change;
  const take = (now: Job): Change => ({ job: { ...now, format, formatBy: "settings" } });
  if (job.formatBy !== "user") return { ...change, ...take(change.job) };
  if (format === job.format) return change;
  const told = `The configuration names ${labelOfFormat(format)}, which is not the output format that you chose.`;
  return { ...change, told, offers: [{ label: "Use its format", take }] };
}

const isMap = (value: unknown): value is Values => value?.constructor === Object;

/** Returns what is left of an edit under a later value: of one that is by column, the other columns. */
function without(edit: Edit, later: unknown): Edit | undefined {
  if (later === undefined) return edit;
  if (!("value" in edit) || !isMap(edit.value) || !isMap(later)) return undefined;
  const rest = Object.entries(edit.value).filter(([key]) => !Object.hasOwn(later, key));
  if (rest.length === Object.keys(edit.value).length) return edit;
  return rest.length > 0 ? { value: Object.fromEntries(rest) } : undefined;
}
