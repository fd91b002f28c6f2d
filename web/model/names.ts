export const stemOf = (name: string): string => name.replace(/\.(gz|zst)$/i, "").replace(/(?<=.)\.[^./]*$/, "");

/** Returns the nth choice of name for a file: a.csv, a (2).csv and so on. */
export function numbered(name: string, n: number): string {
  return n === 1 ? name : name.replace(/((?<=[^/])\.[^./]*(\.gz|\.zst)?)?$/i, ` (${n})$1`);
}

/** Returns the first of a name's choices that is not taken. */
export function firstFree(choice: (n: number) => string, isTaken: (name: string) => boolean): string {
  let n = 1;
  while (isTaken(choice(n))) n++;
  return choice(n);
}

/** Returns a dropped folder's path as names that stay inside their target on every system. */
export function safeFolders(folder: string): string[] {
  const names = folder.split("/").filter(Boolean);
  return names.map((name) => name.replace(/[\\:*?"<>|\p{Cc}]|^[. ]+|[. ]+$/gu, "_"));
}

/** Returns a file of rejected rows' name up to that word, whatever a browser or an editor added; else undefined. */
export const rejectsKey = (name: string): string | undefined => /^.*\.rejected(?![a-z])/.exec(name)?.[0];

/** Returns the same text for all of a column's names that the engine takes for one. */
export const nameKey = (name: string): string => name.toLowerCase().replace(/[\s_]/g, "");
