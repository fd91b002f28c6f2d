/** Gives new data its place in the job. No two have one path, and none replaces another unasked. */
import { type Change, type Data, type Job, pathOf } from "./job.ts";
import { firstFree, numbered } from "./names.ts";
import { count } from "./words.ts";

export const named = (data: Data[], noun = "earlier file"): string =>
  data.length === 1 ? pathOf(data[0] as Data) : count(data.length, noun);

export const isSpoiled = ({ fate }: Data): boolean => fate === "refused" || fate === "failed";

/** Returns the new file that is the mended one of a spoiled file. It may have been dropped without its folders. */
export const heirOf = (old: Data, fresh: Data[]): Data | undefined =>
  isSpoiled(old) ? fresh.find(({ name, folder }) => name === old.name && [old.folder, ""].includes(folder)) : undefined;

function movedTo(data: Data, folder: string, name: string): Data {
  const [from, to] = [pathOf(data), folder + name];
  if (from === to) return data;
  const inputs = data.inputs.map((input) =>
    input.name.startsWith(from) ? { ...input, name: to + input.name.slice(from.length) } : input,
  );
  return { ...data, folder, name, inputs };
}

/** What was dropped to bring some data: its outermost folder, or itself. */
const rootOf = (data: Data) => pathOf(data).replace(/(?<=\/).*/, "");

/** `repeats` has the ids of the fresh data that the job has already, under the same path and byte for byte. */
export function addData(job: Job, fresh: Data[], repeats: number[] = []): Change {
  const waiting = new Set(fresh);
  const mended: Data[] = [];
  const old = job.data.map((one) => {
    const heir = heirOf(one, [...waiting]);
    if (!heir) return one;
    waiting.delete(heir);
    mended.push(one);
    return movedTo(heir, one.folder, one.name);
  });
  const byPath = new Map(old.map((one) => [pathOf(one), one]));
  const meeting = [...waiting].filter((one) => byPath.has(pathOf(one)));
  const clashing = new Set(meeting.filter(({ id }) => !repeats.includes(id)).map(rootOf));
  const again = new Set(meeting.filter((one) => !clashing.has(rootOf(one))).map((one) => byPath.get(pathOf(one))));

  const roots = new Set(old.map(rootOf));
  const data = old.filter((one) => !again.has(one));
  const renamed = new Map<number, Data>();
  for (const one of waiting) {
    const root = rootOf(one);
    const earlier = byPath.get(pathOf(one));
    if (earlier && again.delete(earlier)) {
      data.push(earlier);
      continue;
    }
    const otherRoot = (n: number) => `${root.slice(0, -1)} (${n + 1})/`;
    const otherName = (n: number) => numbered(one.name, n);
    const moves = one.folder && clashing.has(root);
    const folder = moves ? firstFree(otherRoot, (name) => roots.has(name)) + one.folder.slice(root.length) : one.folder;
    const name = firstFree(otherName, (name) => byPath.has(folder + name));
    const placed = movedTo(one, folder, name);
    if (placed !== one) renamed.set(one.id, one);
    byPath.set(pathOf(placed), placed);
    data.push(placed);
  }

  const change: Change = { job: { ...job, data } };
  const repeated = meeting.filter((one) => !clashing.has(rootOf(one)));
  const second = data.find(({ id }) => renamed.has(id));
  if (mended.length > 0) change.removed = `The new ${named(mended, "file")} took the place of what failed.`;
  if (repeated.length > 0) change.told = `Already here: ${named(repeated, "file")}.`;
  if (second) {
    change.told = `${pathOf(renamed.get(second.id) as Data)} is here already, so the new one is called ${pathOf(second)}.`;
    change.offers = [{ label: "Replace the first", take: (now) => replaceFirst(now, renamed) }];
  }
  return change;
}

/** `renamed` has data as it came, by its id. */
function replaceFirst(job: Job, renamed: Map<number, Data>): Change {
  const seconds = job.data.flatMap(({ id }) => renamed.get(id) ?? []);
  const paths = new Set(seconds.map(pathOf));
  const firsts = job.data.filter((one) => paths.has(pathOf(one)) && !renamed.has(one.id));
  const data = job.data.filter((one) => !firsts.includes(one) && !renamed.has(one.id));
  return { job: addData({ ...job, data }, seconds).job, removed: `Removed ${named(firsts)}.` };
}
