/** What stands between a job and its result. */
import type { Problem } from "../../wasm/client/types.ts";
import { outputNamed } from "./formats.ts";
import { type Data, type Job, pathOf } from "./job.ts";

/** Returns the question, if any, that the page has before the engine can be asked to convert. */
export function openQuestion(job: Job): { message: string; about?: Data } | undefined {
  const about = job.data.find(({ doubtful }) => doubtful);
  if (about) return { message: `Is ${pathOf(about)} settings or data?`, about };
  const format = outputNamed(job.format);
  if (job.formerTime === undefined || !format.write.series) return undefined;
  return { message: `A ${format.label} needs a time. Which column has it, if not “${job.formerTime}”?` };
}

/** Returns the data that a Problem shows to be unfit, whatever the settings are. */
export function culpritOf(data: Data[], { kind, file }: Problem): Data | undefined {
  if (kind !== "data" && kind !== "limit" && kind !== "io") return undefined;
  if (data.length === 1) return data[0];
  return data.find(({ inputs }) => inputs.some(({ name }) => file === name || file?.startsWith(`${name}/`)));
}
