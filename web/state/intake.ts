/** Takes in files, and has the engine tell configurations from data. */

import type { Client } from "../../wasm/client/client.ts";
import type { Configured } from "../../wasm/client/generated.ts";
import { recallRejects } from "../io/rejects.ts";
import { overrule } from "../model/edits.ts";
import { type Arrived, addLayers, asSettings, expect, inTurn, receive } from "../model/intake.ts";
import { type Data, EMPTY, type Job, type Layer, optionsOf, pathOf } from "../model/job.ts";
import { firstFree } from "../model/names.ts";
import { warmFor, withViewer } from "./engines.ts";
import { type Arrival, arriving, change, edit, job, nextId } from "./job.ts";
import { notice, notify } from "./notice.ts";

/** The kind that the engine gives a file which only the user can tell. */
const DOUBTFUL = "settings or data";
/** Files are compared byte for byte up to this size. */
const COMPARED_BYTES = 16 << 20;

let taken: Promise<void> = Promise.resolve();

/** Resolves once all that has arrived is part of the job, and rejects if the last arrival was lost. */
export const intakeSettled = (): Promise<void> => taken;

export const loose = (files: Iterable<File>): Arrival[] => [...files].map((file) => ({ file, folder: "" }));

const pathTo = ({ folder, file }: Arrival) => folder + file.name;
const inputOf = (arrival: Arrival) => ({ name: pathTo(arrival), data: arrival.file });

/** Runs a step after all that came before it, and before any conversion that is asked for later. */
export function inOrder(step: () => Promise<void>): void {
  const mine = taken.catch(() => {}).then(step);
  taken = mine;
  mine.catch((error) => {
    if (taken === mine) taken = Promise.resolve();
    notify(`The files could not be taken, because ${error.message}. Add them again.`);
  });
}

export function addFiles(coming: Arrival[] | Promise<Arrival[]>, { sample = false } = {}): void {
  // Files show at once; a folder has to be listed first.
  const shown = Array.isArray(coming) ? show(coming) : coming.then(show);
  inOrder(async () => {
    const arrivals = await shown;
    try {
      if (arrivals.length === 0) notify("There are no files in that.");
      else await withViewer((client) => take(client, arrivals, sample));
    } finally {
      const done = new Set(arrivals);
      arriving.set(arriving.value.filter((arrival) => !done.has(arrival)));
    }
  });
}

function show(arrivals: Arrival[]): Arrival[] {
  const first = arriving.value.length === 0;
  if (first) notice.set(undefined);
  arriving.set([...arriving.value, ...arrivals]);
  if (first) edit((now) => expect(now, arrivals.map(pathTo)));
  warmFor(arrivals.map(({ file }) => file));
  return arrivals;
}

async function take(client: Client, arrivals: Arrival[], sample: boolean): Promise<void> {
  const kinds = await recognise(client, job.value.layers, arrivals.map(inputOf));
  const isLayer = (i: number) => Boolean(kinds[i]) && kinds[i] !== DOUBTFUL;
  const layers: Layer[] = [];
  for (const [i, arrival] of arrivals.entries()) {
    if (!isLayer(i)) continue;
    // A browser refuses to read a file again once it has been edited.
    const configuration = new Blob([await arrival.file.arrayBuffer()]);
    layers.push({ id: nextId(), name: pathTo(arrival), kind: kinds[i] as string, configuration, sample });
  }
  const doubtful = new Set(arrivals.filter((_, i) => kinds[i] === DOUBTFUL));
  const rest = arrivals.filter((_, i) => !isLayer(i));
  const arrived: Required<Arrived> = { data: [], layers, repeats: [], sources: [] };
  for (const members of await groupsOf(client, rest)) {
    const data = { ...dataOf(members, arrived.sources), sample, doubtful: doubtful.has(members[0] as Arrival) };
    arrived.data.push(data);
    if (await isRepeat(job.value, data)) arrived.repeats.push(data.id);
  }
  const [resources, recipe] =
    layers.length > 0 ? [await resourcesOf(client, layers), await recipeOf(client, layers)] : [];
  change((now) =>
    inTurn(
      now,
      (now) => ({ job: (resources ?? []).reduce((next, { id, kind }) => asSettings(next, id, kind), now) }),
      (now) => receive(now, arrived),
      (now) => (recipe ? overrule(now, recipe) : { job: now }),
    ),
  );
}

/** Returns each input's kind of configuration, or "" for data. One that a layer names is a resource. */
async function recognise(client: Client, layers: Layer[], inputs: Data["inputs"]): Promise<string[]> {
  const known = layers.flatMap(({ name, ...layer }) =>
    "configuration" in layer ? { name, data: layer.configuration } : [],
  );
  return (await client.ask<string[]>("recognise", [...known, ...inputs])).slice(known.length);
}

/** Returns the job's data that new layers name as their resources. */
async function resourcesOf(client: Client, layers: Layer[]): Promise<{ id: number; kind: string }[]> {
  const data = job.value.data.filter(({ inputs, fate }) => inputs.length === 1 && fate !== "converted");
  if (data.length === 0) return [];
  const inputs = data.flatMap((one) => one.inputs);
  const [alone, named] = [await recognise(client, [], inputs), await recognise(client, layers, inputs)];
  return data.flatMap(({ id }, i) => (named[i] === alone[i] ? [] : { id, kind: named[i] as string }));
}

/** Returns what some layers set. A fault in them is left for the preview to explain. */
async function recipeOf(client: Client, layers: Layer[]): Promise<Configured["recipe"] | undefined> {
  const { configs } = optionsOf({ ...EMPTY, layers });
  return (await client.ask<Configured>("configure", [], { configs }).catch(() => undefined))?.recipe;
}

/** Returns each file by itself, but together those that the engine reads as one. */
async function groupsOf(client: Client, arrivals: Arrival[]): Promise<Arrival[][]> {
  const groups = arrivals.length > 1 ? await client.ask<number[][]>("groups", arrivals.map(inputOf)) : [];
  const groupOf = new Map(groups.flatMap((members) => members.map((i) => [i, members])));
  return arrivals.flatMap((arrival, i) => {
    const members = groupOf.get(i);
    if (!members) return [[arrival]];
    return members[0] === i ? [members.map((member) => arrivals[member] as Arrival)] : [];
  });
}

/** A group is named after the file that the others belong to, or else after their folder. */
function dataOf(members: Arrival[], sources: string[]): Data {
  const [first] = members as [Arrival];
  const paths = members.map(pathTo);
  const mended = members.length === 1 ? recallRejects(pathTo(first)) : undefined;
  if (mended) sources.push(mended.source);
  const inputs = members.map((member) => ({ ...inputOf(member), resolved: mended?.resolved }));
  const steps = pathTo(first).split("/");
  if (!paths.every((path) => path.startsWith(pathTo(first)))) {
    while (steps.length > 1 && !paths.every((path) => path.startsWith(`${steps.join("/")}/`))) steps.pop();
  }
  const name = steps.pop() as string;
  return { id: nextId(), folder: steps.map((step) => `${step}/`).join(""), name, inputs };
}

async function isRepeat(now: Job, data: Data): Promise<boolean> {
  const earlier = now.data.find((one) => !one.fate && pathOf(one) === pathOf(data));
  const [a, b] = [earlier?.inputs[0]?.data, data.inputs[0]?.data];
  if (!b || a?.size !== b.size || a.size > COMPARED_BYTES || data.inputs.length > 1) return false;
  const read = async (file: Blob) => new Uint8Array(await file.arrayBuffer());
  const [left, right] = await Promise.all([read(a), read(b)]).catch(() => []);
  return Boolean(left?.every((byte, i) => byte === right?.[i]));
}

/** Takes the user's word that some data is settings. */
export function takeAsSettings(id: number): void {
  inOrder(async () => {
    const layers = asSettings(job.value, id, "settings").layers.filter((layer) => layer.id === id);
    const recipe = await withViewer((client) => recipeOf(client, layers));
    change((now) => overrule(asSettings(now, id, "settings"), recipe ?? {}));
  });
}

/** Has results take the table, the tags and the types of an earlier one. */
export function makeLike(file: File): void {
  change((now) => addLayers(now, [{ id: nextId(), name: file.name, kind: "to be like", like: file }]));
}

export function addText(text: string): void {
  const names = [...job.value.data, ...job.value.layers, ...arriving.value.map(({ file }) => file)].map(
    ({ name }) => name,
  );
  const name = firstFree(
    (n) => (n === 1 ? "pasted" : `pasted-${n}`),
    (name) => names.includes(name),
  );
  addFiles(loose([new File([text], name)]));
}
