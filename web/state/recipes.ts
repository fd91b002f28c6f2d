/** Recipes saved in the browser. Each is a versioned Recipe's JSON, which only the engine interprets. */
import type { Configured } from "../../wasm/client/generated.ts";
import type { Config, Options, Recipe } from "../../wasm/client/types.ts";
import { keep, kept } from "../io/kept.ts";
import { download } from "../io/staged.ts";
import { RECIPE_FILE } from "../model/command.ts";
import { withDecisions } from "../model/decisions.ts";
import * as intake from "../model/intake.ts";
import { optionsOf } from "../model/job.ts";
import { firstFree, stemOf } from "../model/names.ts";
import { withViewer } from "./engines.ts";
import { inOrder, intakeSettled } from "./intake.ts";
import { change, job, nextId } from "./job.ts";
import { notify } from "./notice.ts";
import { currentRun, reportsOf } from "./outcome.ts";
import { Store } from "./store.ts";

const SHELF = "recipe";
const list = () => new Map(kept(SHELF).sort(([a], [b]) => a.localeCompare(b)));

/** Each recipe's JSON, by its name. */
export const recipes = new Store(list());
addEventListener("storage", () => recipes.set(list()));

const configure = async (options: Options) =>
  (await withViewer((client) => client.ask<Configured>("configure", [], options))).recipe;

const jsonOf = (recipe: Recipe) => `${JSON.stringify(recipe, null, 2)}\n`;

const explain = (error: Error) => notify(`The recipe has a fault: ${error.message}`);

/** A finished job's recipe keeps what was decided. */
async function currentRecipe(): Promise<Recipe> {
  await intakeSettled();
  const last = currentRun();
  const resolved = last?.stage === "done" ? reportsOf(last).flatMap((report) => report.resolved) : [];
  return withDecisions(
    await configure(optionsOf(job.value)),
    resolved.map(({ recipe }) => recipe),
  );
}

function put(name: string, text: string | undefined): boolean {
  const stored = keep(SHELF, name, text);
  recipes.set(list());
  if (!stored) notify("This browser keeps no recipes here. Export the recipe instead.");
  return stored;
}

function replace(name: string, text: string | undefined, done: string): void {
  const before = recipes.value.get(name);
  if (put(name, text)) notify(done, { label: "Undo", run: () => put(name, before) });
}

/** Stores a recipe beside any other of its name, and returns the name that it got. */
function add(wanted: string, text: string, verb: string): string {
  const name = firstFree(
    (n) => (n === 1 ? wanted : `${wanted} (${n})`),
    (name) => (recipes.value.get(name) ?? text) !== text,
  );
  if (!put(name, text)) return wanted;
  const run = () => put(name, undefined) && replace(wanted, text, `Replaced “${wanted}”.`);
  if (name === wanted) notify(`${verb} “${name}” in this browser.`);
  else notify(`${verb} “${name}”, since there is a “${wanted}” already.`, { label: "Replace that one", run });
  return name;
}

export function saveRecipe(name: string): void {
  currentRecipe().then((recipe) => add(name, jsonOf(recipe), "Saved"), explain);
}

export const deleteRecipe = (name: string): void => replace(name, undefined, `Deleted “${name}”.`);

function open(config: Config, nameOf: (recipe: Recipe) => string): void {
  inOrder(async () => {
    const recipe = await configure({ configs: [config] }).catch(explain);
    if (!recipe) return;
    const name = nameOf(recipe);
    change((now) => intake.openRecipe(now, nextId(), name, recipe));
  });
}

export const openRecipe = (name: string, text: string): void => open({ name, data: text }, () => name);

export const importRecipe = (file: File): void =>
  open(file, (recipe) => add(stemOf(file.name).replace(/\.recipe$/, ""), jsonOf(recipe), "Imported"));

export const exportSaved = (name: string, text: string): void => download(`${name}.recipe.json`, new Blob([text]));

export function exportCurrent(): void {
  currentRecipe().then((recipe) => download(RECIPE_FILE, new Blob([jsonOf(recipe)])), explain);
}
