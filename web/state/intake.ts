/** Takes in files, and has the engine tell configurations from data. */
import type { Format } from "../../wasm/client/types.ts";
import { converter, warmFor } from "./engines.ts";
import { notice, notify } from "./notice.ts";
import { clearRun } from "./outcome.ts";
import type { Configured } from "./types.ts";
import { configsOf, dataOf, hasEdits, type Item, optionsOf, type Work, work } from "./work.ts";

export type Arrival = Pick<Item, "file" | "folder">;

let lastId = 0;
let taken: Promise<void> = Promise.resolve();

/** Resolves once all that has arrived is known as data or configuration, and rejects if the last arrival was lost. */
export const intakeSettled = (): Promise<void> => taken;

export const loose = (files: Iterable<File>): Arrival[] => [...files].map((file) => ({ file, folder: "" }));

export function addFiles(arrivals: Arrival[] | Promise<Arrival[]>): void {
  const { picks } = work.value;
  clearRun();
  notice.set(undefined);
  // Files show at once; a folder has to be listed first.
  const added = Array.isArray(arrivals) ? append(arrivals) : arrivals.then(append);
  const mine = taken.catch(() => {}).then(async () => sort(await added, picks));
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
  work.update({ items: [...kept, ...fresh] });
  return fresh;
}

async function sort(fresh: Item[], picks: number): Promise<void> {
  const asked = [...new Set([...work.value.items.filter((item) => item.kind !== undefined), ...fresh])];
  const files = asked.map((item) => item.file);
  warmFor(files);
  const kinds = await converter.ask<string[]>("recognise", files).catch((error) => {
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
  const mended = fresh.every((item) => item.file.name.includes(".rejected."));
  if (hasData && mended) now.items = now.items.filter((item) => item.kind || !item.used);
  else if (hasData && now.items.some((item) => item.used)) now = afresh(now);
  if (hasData && !mended && now.picks === 0 && configsOf(now).length === 0) now.format = likelyFormat(now);
  work.set(now);
  if (configs.length === 0) return;

  const implied = await converter
    .ask<Configured>("configure", [], { configs: optionsOf(now).configs })
    .then(({ recipe }) => recipe.output?.format)
    .catch(() => undefined);
  if (implied && work.value.picks === picks) work.update({ format: implied });
}

/** Settings made for the last data could quietly misread the next, so they are only offered. */
function afresh(now: Work): Work {
  const configs = configsOf(now).filter((item) => item.used);
  const { recipe, flags, format } = now;
  if (configs.length > 0 || hasEdits(now)) {
    const restored = configs.map((item) => ({ ...item, used: false }));
    const run = () => work.update({ items: [...restored, ...work.value.items], recipe, flags, format });
    notify("The new data starts with fresh settings.", { label: "Use the last settings", run });
  }
  return { ...now, items: now.items.filter((item) => !item.used), recipe: {}, flags: {} };
}

function likelyFormat(now: Work): Format {
  return /\.csv(\.gz)?$/i.test(dataOf(now)[0]?.file.name ?? "") ? "tsv" : "csv";
}

export function removeItem(id: number): void {
  clearRun();
  work.update({ items: work.value.items.filter((item) => item.id !== id) });
}

export function startOver(): void {
  clearRun();
  notice.set(undefined);
  work.update({ items: [], recipe: {}, flags: {}, picks: 0 });
}

export function addText(text: string): void {
  const names = new Set(work.value.items.map((item) => item.file.name));
  let name = "pasted";
  for (let n = 2; names.has(name); n++) name = `pasted-${n}`;
  addFiles(loose([new File([text], name)]));
}
