import type { Configured } from "../../wasm/client/generated.ts";
import type { Recipe } from "../../wasm/client/types.ts";
import { outputNamed } from "./formats.ts";
import { type Data, type Job, pathOf } from "./job.ts";

/** The name under which the command line refers to the exported recipe. */
export const RECIPE_FILE = "recipe.json";

/** Quotes a word for a POSIX shell, unless it is plain. */
function quote(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The command finds the files in a folder, and those that belong to a file. */
function pathsOf(data: Data): string[] {
  const names = data.inputs.map(({ name }) => name);
  return names.every((name) => name.startsWith(pathOf(data))) ? [pathOf(data)] : names;
}

/** Returns the command that does what the page would, on a device in any zone. `resolved` is the previewed input's. */
export function commandOf(job: Job, configured: Configured, resolved: Recipe | undefined, deviceZone: string): string {
  const { extensions, write } = outputNamed(job.format);
  const merged = job.batch === "merge";
  const zoneIsOpen = !configured.recipe.values?.zone;
  const usesZone = zoneIsOpen && resolved?.values?.zone === deviceZone;
  const several = job.data.length > 1;
  const words = [
    ...job.data.flatMap(pathsOf).map((path) => path.replace(/^-/, "./-")),
    ...(configured.complete ? configured.flags : ["--config", RECIPE_FILE]),
    ...(usesZone && !several ? ["--zone", deviceZone] : []),
    ...(!merged && job.data.some(({ folder }) => folder) && several ? ["--keep-folders"] : []),
    ...(job.data.length > 0 ? ["-o", merged ? `merged${extensions[0]}` : "results/"] : []),
  ];
  // A stated zone would beat one that another of the files names itself.
  const environment = several && zoneIsOpen && (usesZone || write.schema) ? [`TZ=${quote(deviceZone)}`] : [];
  return [...environment, "rowmill", "convert", ...words.map(quote)].join(" ");
}
