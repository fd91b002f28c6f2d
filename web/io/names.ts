import type { Format } from "../../wasm/client/types.ts";

export const extensionOf = (format: Format): string => format.replace("excel-", "");

export const stemOf = (name: string): string => name.replace(/\.gz$/i, "").replace(/(?<=.)\.[^./]*$/, "");

/** Returns the nth choice of name for a file: a.csv, a (2).csv and so on. */
export function numbered(name: string, n: number): string {
  return n === 1 ? name : name.replace(/(\.[^./]*)?$/, ` (${n})$1`);
}

/** Returns a dropped folder's path as names that stay inside their target on every system. */
export function safeFolders(folder: string): string[] {
  const names = folder.split("/").filter(Boolean);
  return names.map((name) => name.replace(/[\\:*?"<>|\p{Cc}]|^[. ]+|[. ]+$/gu, "_"));
}
