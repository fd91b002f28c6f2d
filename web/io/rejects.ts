/** How each recent file of rejected rows is read, kept so that it can be mended on another day. */
import type { Recipe } from "../../wasm/client/types.ts";
import { rejectsKey } from "../model/names.ts";
import { keep, kept } from "./kept.ts";

const SHELF = "rejected";
const MOST_KEPT = 50;

interface Memory {
  /** The path of the data that the rows came from. */
  source: string;
  resolved: Recipe;
  made: number;
}

/** This tab's own, for a browser that keeps nothing. */
const recent = new Map<string, Memory>();

function newestFirst(): [key: string, Memory][] {
  const stored = kept(SHELF).map(([key, text]): [string, Memory] => [key, JSON.parse(text)]);
  return [...new Map([...stored, ...recent])].sort(([, a], [, b]) => b.made - a.made);
}

export function rememberRejects(files: { path: string; source: string; resolved: Recipe }[]): void {
  for (const { path, ...memory } of files) recent.set(rejectsKey(path) ?? path, { ...memory, made: Date.now() });
  if (files.length === 0) return;
  for (const [i, [key, memory]] of newestFirst().entries())
    keep(SHELF, key, i < MOST_KEPT ? JSON.stringify(memory) : undefined);
}

/** A file that was downloaded by itself comes back without its folders. */
export function recallRejects(path: string): Memory | undefined {
  const wanted = rejectsKey(path);
  if (!wanted) return undefined;
  const all = newestFirst();
  const base = (key: string) => key.slice(key.lastIndexOf("/") + 1);
  const sameFolder = all.find(([key]) => `/${wanted}`.endsWith(`/${key}`));
  return (sameFolder ?? all.find(([key]) => base(key) === base(wanted)))?.[1];
}
