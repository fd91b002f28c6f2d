/** What files and recipes do to the job as they come and go. */
import type { Format, Recipe } from "../../wasm/client/types.ts";
import { likelyFormat } from "./formats.ts";
import { type Change, type Data, EMPTY, type Job, type Layer, pathOf } from "./job.ts";
import { rejectsKey } from "./names.ts";
import { addData, heirOf, isSpoiled, named } from "./placing.ts";

/** Files that came together, once the engine has told data from configurations. */
export interface Arrived {
  data: Data[];
  layers: Layer[];
  /** The ids of those of `data` that the job has already, under the same path and byte for byte. */
  repeats?: number[];
  /** For mended rows: the paths of the data that they were rejected from. */
  sources?: string[];
}

function joined(first: Change, next: (job: Job) => Change): Change {
  const second = next(first.job);
  const both = (a?: string, b?: string) => (a && b ? `${a} ${b}` : (a ?? b));
  return {
    job: second.job,
    removed: both(first.removed, second.removed),
    told: both(first.told, second.told),
    offers: [...(first.offers ?? []), ...(second.offers ?? [])],
  };
}

/** Makes changes one after another, as one. */
export const inTurn = (job: Job, ...steps: ((job: Job) => Change)[]): Change => steps.reduce(joined, { job });

/** Sets the format by the names of the first files, without waiting for the engine to look at them. */
export const expect = (job: Job, names: string[]): Job =>
  job.formatBy === "default" && job.data.length === 0 ? { ...job, format: likelyFormat(names) } : job;

export function receive(job: Job, arrived: Arrived): Change {
  const mends = job.data.some((old) => heirOf(old, arrived.data));
  return inTurn(
    job,
    (now) => (mends || arrived.data.length === 0 ? { job: now } : clearAway(now, arrived)),
    (now) => addData(now, arrived.data, arrived.repeats),
    (now) => addLayers(now, arrived.layers),
  );
}

/** New data takes the place of what has been converted or cannot be, and of a sample. The rest stays. */
function clearAway(job: Job, arrived: Arrived): Change {
  const leaving = job.data.filter((data) => data.fate || data.sample);
  const data = job.data.filter((one) => !leaving.includes(one));
  const names = arrived.data.map(({ name }) => name);
  const ownRows =
    names.every(rejectsKey) && (arrived.sources ?? []).every((path) => job.data.some((one) => pathOf(one) === path));
  const served = !ownRows && data.length === 0 && leaving.some((one) => one.fate === "converted" || one.sample);
  // Settings that were made for the last data could quietly misread the next, so they are only offered.
  const spent = job.layers.filter((layer) => (served && layer.used) || (layer.sample && !ownRows));
  const layers = job.layers.filter((layer) => !spent.includes(layer));
  const next: Job = { ...job, data, layers, ...(served && { edits: {}, formerTime: undefined }) };
  if (data.length === 0 && !(ownRows && job.data.length > 0)) Object.assign(next, formatFor(next, arrived));
  if (leaving.length + spent.length === 0) return { job: next };

  const offers: Change["offers"] = [];
  const fresh = spent.length > 0 || (served && Object.keys(job.edits).length > 0);
  if (fresh) offers.push({ label: "Use the last settings", take: (now) => restore(now, job, spent) });
  const sound = leaving.filter((one) => !isSpoiled(one) && !one.sample).map((one) => ({ ...one, fate: undefined }));
  const keep = (now: Job) => addData({ ...now, data: sound }, now.data);
  if (sound.length > 0)
    offers.push({ label: "Keep both", take: (now) => inTurn(now, keep, (both) => restore(both, job, spent)) });
  const deeds = [leaving.length > 0 && `replaces ${named(leaving)}`, fresh && "starts with fresh settings"];
  return { job: next, removed: `The new data ${deeds.filter(Boolean).join(", and ")}.`, offers };
}

function formatFor(job: Job, { data }: Arrived): Pick<Job, "format" | "formatBy"> {
  const rejectedFor = data[0]?.inputs[0]?.resolved?.output?.format;
  if (rejectedFor && job.formatBy !== "user") return { format: rejectedFor, formatBy: "settings" };
  const stands =
    ["user", "used"].includes(job.formatBy) ||
    data.some(({ sample }) => sample) ||
    (job.formatBy === "settings" && job.layers.length > 0);
  if (stands) return { format: job.format, formatBy: job.formatBy };
  return { format: likelyFormat(data.map(({ name }) => name)), formatBy: "default" };
}

function restore(job: Job, earlier: Job, spent: Layer[]): Change {
  const layers = [...spent.map((layer) => ({ ...layer, used: false, sample: false })), ...job.layers];
  const { format, formatBy } = job.formatBy === "user" ? job : earlier;
  return { job: { ...job, layers, edits: { ...earlier.edits, ...job.edits }, format, formatBy } };
}

/** A configuration that comes again has been edited. There is one earlier file to be like. */
export function addLayers(job: Job, fresh: Layer[]): Change {
  const old = job.layers.filter((layer) =>
    fresh.some((one) => one.name === layer.name || ("like" in one && "like" in layer)),
  );
  return {
    job: { ...job, layers: [...job.layers.filter((layer) => !old.includes(layer)), ...fresh] },
    removed: old.length > 0 ? `The earlier ${old.map(({ name }) => name).join(" and ")} was replaced.` : undefined,
  };
}

/** A recipe is whole, so it takes the place of all settings. */
export function openRecipe(job: Job, id: number, name: string, recipe: Recipe): Change {
  const had = job.layers.length + Object.keys(job.edits).length > 0;
  const format: Format = recipe.output?.format ?? job.format;
  const layers = [{ id, name, kind: "recipe", recipe }];
  const formatBy = recipe.output?.format ? "settings" : job.formatBy;
  return {
    job: { ...job, layers, edits: {}, formerTime: undefined, format, formatBy },
    removed: had ? `“${name}” replaces the earlier settings.` : undefined,
  };
}

/** Configurations that are left alone wait for the next data, and edits with them unless they are a sample's. */
export function remove(job: Job, id: number): Change {
  const gone = job.data.find((data) => data.id === id);
  const removed = `Removed ${gone ? pathOf(gone) : job.layers.find((layer) => layer.id === id)?.name}`;
  const data = job.data.filter((one) => one !== gone);
  if (!gone || data.length > 0)
    return { job: { ...job, data, layers: job.layers.filter((layer) => layer.id !== id) }, removed: `${removed}.` };
  const next = { ...job, data, layers: job.layers.map((layer) => ({ ...layer, used: false })) };
  if (job.layers.some(({ sample }) => !sample) || Object.keys(job.edits).length === 0)
    return { job: next, removed: `${removed}.` };
  return { job: { ...next, edits: {}, formerTime: undefined }, removed: `${removed}, with your settings for it.` };
}

export const startOver = (): Change => ({ job: EMPTY, removed: "Everything was cleared." });

/** Takes the user's word that a file is data. */
export function asData(job: Job, id: number): Job {
  const layer = job.layers.find((one) => one.id === id);
  const data = job.data.map((one) => (one.id === id ? { ...one, doubtful: false } : one));
  if (!layer || !("configuration" in layer)) return { ...job, data };
  const { name, configuration } = layer;
  const layers = job.layers.filter((one) => one !== layer);
  const added = { id, folder: "", name, inputs: [{ name, data: configuration }] };
  return addData({ ...job, layers }, [added]).job;
}

/** Takes the user's word, or a configuration's, that a file is no data. */
export function asSettings(job: Job, id: number, kind: string): Job {
  const data = job.data.find((one) => one.id === id);
  if (!data?.inputs[0]) return job;
  const layer = { id, name: pathOf(data), kind, configuration: data.inputs[0].data };
  return { ...job, data: job.data.filter((one) => one !== data), layers: [...job.layers, layer] };
}
