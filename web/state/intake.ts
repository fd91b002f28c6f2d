/** Takes in files, and has the engine tell configurations from data. */
import type { Format } from "../../wasm/client/types.ts";
import { warmFor, withViewer } from "./engines.ts";
import { notice, notify } from "./notice.ts";
import { clearRun } from "./outcome.ts";
import type { Configured } from "./types.ts";
import { configsOf, hasEdits, type Item, optionsOf, resetEdits, type Work, work } from "./work.ts";

export type Arrival = Pick<Item, "file" | "folder">;

let lastId = 0;
let taken: Promise<void> = Promise.resolve();

/** Resolves once all that has arrived is known as data or configuration, and rejects if the last arrival was lost. */
export const intakeSettled = (): Promise<void> => taken;

export const loose = (files: Iterable<File>): Arrival[] => [...files].map((file) => ({ file, folder: "" }));

export function addFiles(arrivals: Arrival[] | Promise<Arrival[]>): void {
  const { format } = work.value;
  clearRun();
  notice.set(undefined);
  // Files show at once; a folder has to be listed first.
  const added = Array.isArray(arrivals) ? append(arrivals) : arrivals.then(append);
  const mine = taken.catch(() => {}).then(async () => sort(await added, format));
  taken = mine;
  mine.catch((error) => {
    if (taken === mine) taken = Promise.resolve();
    notify(`The files could not be taken, because ${error.message}. Add them again.`);
  });
}

function append(arrivals: Arrival[]): Item[] {
  const fresh = arrivals.map((arrival) => ({ ...arrival, id: ++lastId }));
  const pathOf = (item: Item) => item.folder + item.file.name;
  const paths = new Set(fresh.map(pathOf));
  // A file that comes again has been mended. Used data is left to `afresh`.
  const kept = work.value.items.filter((item) => !paths.has(pathOf(item)) || (item.used && !item.kind));
  if (fresh.length === 0) notify("There are no files in that.");
  work.update({ items: [...kept, ...fresh], format: likelyFormat(work.value, fresh) });
  return fresh;
}

const areMended = (fresh: Item[]) => fresh.every((item) => item.file.name.includes(".rejected."));

/** It goes by names, since a format that changed once the engine had looked could change under a click. */
function likelyFormat(now: Work, fresh: Item[]): Format {
  if (now.choice || areMended(fresh) || now.items.some((item) => !item.used)) return now.format;
  return fresh.every((item) => /\.csv(\.gz)?$/i.test(item.file.name)) ? "tsv" : "csv";
}

async function sort(fresh: Item[], lastFormat: Format): Promise<void> {
  const asked = [...new Set([...work.value.items.filter((item) => item.kind !== undefined), ...fresh])];
  const files = asked.map((item) => item.file);
  warmFor(files);
  const kinds = await withViewer((client) => client.ask<string[]>("recognise", files)).catch((error) => {
    work.update({ items: work.value.items.filter((item) => !fresh.some(({ id }) => id === item.id)) });
    throw error;
  });
  const kindOf = new Map(asked.map((item, i) => [item.id, kinds[i]]));
  const configs = fresh.filter((item) => kindOf.get(item.id));
  const hasData = configs.length < fresh.length;

  let now: Work = {
    ...work.value,
    items: work.value.items.map((item) => ({ ...item, kind: kindOf.get(item.id) ?? item.kind })),
  };
  if (hasData && areMended(fresh)) now.items = now.items.filter((item) => item.kind || !item.used);
  else if (hasData && now.items.some((item) => item.used)) now = afresh(now, lastFormat);
  work.set(now);
  if (configs.length > 0) await takeFormat(now);
}

/** Takes the format that the configurations name, or offers it if the user has chosen another. */
async function takeFormat(now: Work): Promise<void> {
  const format = await withViewer((client) =>
    client.ask<Configured>("configure", [], { configs: optionsOf(now).configs }),
  )
    .then(({ recipe }) => recipe.output?.format)
    .catch(() => undefined);
  if (!format || format === work.value.format) return;
  const run = () => work.update({ format });
  if (work.value.choice !== "fresh") run();
  else notify("The configuration names another output format than you chose.", { label: "Use its format", run });
}

/** Settings made for the last data could quietly misread the next, so they are only offered. */
function afresh(now: Work, format: Format): Work {
  const configs = configsOf(now).filter((item) => item.used);
  const { recipe, flags } = now;
  if (configs.length > 0 || hasEdits(now)) {
    const restored = configs.map((item) => ({ ...item, used: false }));
    const run = () => work.update({ items: [...restored, ...work.value.items], recipe, flags, format });
    notify("The new data starts with fresh settings.", { label: "Use the last settings", run });
  }
  return { ...now, items: now.items.filter((item) => !item.used), recipe: {}, flags: {} };
}

export function removeItem(id: number): void {
  const items = work.value.items.filter((item) => item.id !== id);
  clearRun();
  if (items.length === 0) resetEdits();
  // Configurations that are left alone wait for the next data.
  const alone = items.every((item) => item.kind);
  work.update({ items: alone ? items.map((item) => ({ ...item, used: false })) : items });
}

export function startOver(): void {
  clearRun();
  notice.set(undefined);
  work.update({ items: [], recipe: {}, flags: {}, choice: undefined });
}

export function addText(text: string): void {
  const names = new Set(work.value.items.map((item) => item.file.name));
  let name = "pasted";
  for (let n = 2; names.has(name); n++) name = `pasted-${n}`;
  addFiles(loose([new File([text], name)]));
}
