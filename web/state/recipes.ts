/** Recipes saved in the browser. Each is a versioned Recipe's JSON, which only the engine interprets. */
import type { Config } from "../../wasm/client/types.ts";
import { keep, kept } from "../io/kept.ts";
import { stemOf } from "../io/names.ts";
import { download } from "../io/staged.ts";
import { withViewer } from "./engines.ts";
import { notify } from "./notice.ts";
import { Store } from "./store.ts";
import type { Configured } from "./types.ts";
import { dataOf, optionsOf, work } from "./work.ts";

const SHELF = "recipe";
const list = () => new Map(kept(SHELF).sort(([a], [b]) => a.localeCompare(b)));

/** Each recipe's JSON, by its name. */
export const recipes = new Store(list());
addEventListener("storage", () => recipes.set(list()));

const configure = async (options: object) =>
  (await withViewer((client) => client.ask<Configured>("configure", [], options))).recipe;

const jsonOf = async (options: object) => `${JSON.stringify(await configure(options), null, 2)}\n`;

const explain = (error: Error) => notify(`The recipe has a fault: ${error.message}`);

function store(name: string, text: string | undefined, done: string): void {
  const before = recipes.value.get(name);
  const stored = keep(SHELF, name, text);
  recipes.set(list());
  if (!stored) notify("This browser keeps no recipes here. Export the recipe instead.");
  else notify(done, before ? { label: "Undo", run: () => store(name, before, `“${name}” is as it was.`) } : undefined);
}

export function saveRecipe(name: string): void {
  jsonOf(optionsOf(work.value)).then((text) => store(name, text, `Saved “${name}” in this browser.`), explain);
}

export function deleteRecipe(name: string): void {
  store(name, undefined, `Deleted “${name}”.`);
}

/** Puts a recipe in place of the configurations and settings. */
export function openRecipe(config: Config): void {
  configure({ configs: [config] }).then((recipe) => {
    const now = work.value;
    const format = recipe.output?.format ?? now.format;
    work.update({ items: dataOf(now), recipe, flags: {}, format, choice: "fresh" });
  }, explain);
}

export function importRecipe(file: File): void {
  const name = stemOf(file.name).replace(/\.recipe$/, "");
  jsonOf({ configs: [file] }).then((text) => {
    store(name, text, `Imported “${name}”.`);
    openRecipe({ name, data: text });
  }, explain);
}

export const exportSaved = (name: string, text: string): void => download(`${name}.recipe.json`, new Blob([text]));

/** The name under which the command line refers to the exported recipe. */
export const RECIPE_FILE = "recipe.json";

export function exportCurrent(): void {
  jsonOf(optionsOf(work.value)).then((text) => download(RECIPE_FILE, new Blob([text])), explain);
}
