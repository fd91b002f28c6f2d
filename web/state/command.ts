import { extensionOf } from "../io/names.ts";
import { RECIPE_FILE } from "./recipes.ts";
import type { View } from "./view.ts";
import { dataOf, type Work } from "./work.ts";

/** Quotes a word for a POSIX shell, unless it is plain. */
function quote(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Returns the command that does what the page would. */
export function commandOf(now: Work, { configured }: View): string | undefined {
  if (!configured) return undefined;
  const inputs = dataOf(now).map(({ folder, file }) => (folder + file.name).replace(/^-/, "./-"));
  const merged = inputs.length > 1 && now.batch === "merge";
  const words = [
    ...inputs,
    ...(configured.complete ? configured.flags : ["--config", RECIPE_FILE]),
    ...(inputs.length > 1 && !merged && now.oneHeader ? ["--one-header"] : []),
    ...(inputs.length > 0 ? ["-o", merged ? `merged.${extensionOf(now.format)}` : "results/"] : []),
  ];
  return ["rowmill", "convert", ...words.map(quote)].join(" ");
}
