/** Asks the engine what a job will write. */
import type { Client } from "../../wasm/client/client.ts";
import { problemOf } from "../../wasm/client/error.ts";
import type { Configured, Offered, PreviewRequest } from "../../wasm/client/generated.ts";
import type { Options, Preview, Problem, Recipe } from "../../wasm/client/types.ts";
import { type Data, type Input, type Job, needsSharing, optionsOf, sharesHeader, sizeOf } from "../model/job.ts";

export interface View {
  /** Whether the rest is of an earlier state of the job, or may still change. */
  stale: boolean;
  data?: Data;
  preview?: Preview;
  /** The settings that apply as one Recipe, with nothing detected in it. This and `offered` outlast a fault. */
  configured?: Configured;
  offered?: Offered[];
  /** The settings for the command, which is not told how mended rows are read. A faulty setting leaves none. */
  command?: Configured;
  /** Why there is no output. */
  problem?: Problem;
  /** The last edits that the engine found no fault with. */
  soundEdits?: Job["edits"];
}

export interface Subject {
  job: Job;
  data: Data | undefined;
  part?: number;
  /** Whether all of the data is read, if that matters, however long it takes. */
  patient: boolean;
  /** The Recipe by which the job has converted the data. */
  decided?: Recipe;
}

const ROWS = 30;
/** Data up to this size is read whole, if that matters and takes no longer than this. */
const CHECKED_BYTES = 8 << 20;
const CHECK_MS = 4000;
/** Up to this size that is too quick to be worth showing a first guess. */
const UNGUESSED_BYTES = 256 << 10;
/** The columns of a merge are previewed from so many of its files. */
const MOST_MERGED = 50;

/** Yields what the first rows show, and then what all of them do if that may differ, unless `checking` is aborted. */
export async function* look(
  client: Client,
  subject: Subject,
  before: View,
  checking: AbortController,
): AsyncGenerator<View> {
  const { job, data } = subject;
  const { configured, offered, soundEdits } = before.data?.id === data?.id ? before : ({} as View);
  let next: View = { stale: false, data, configured, offered, soundEdits };
  try {
    const stated = await client.ask<Configured>("configure", [], optionsOf(job));
    next = { ...next, configured: stated, command: stated };
    if (!data) return yield next;
    for await (const [preview, last] of previews(client, { ...subject, data }, stated.recipe, checking)) {
      next = { ...next, preview, offered: preview.offered, problem: preview.failure };
      if (preview.failure?.kind !== "setting") next.soundEdits = job.edits;
      if (!last) yield { ...next, stale: true };
    }
    if (job.data.every(({ inputs }) => inputs[0]?.resolved))
      next.command = await client.ask<Configured>("configure", [], { recipe: next.preview?.recipe });
  } catch (error) {
    next.problem = problemOf(error);
    if (next.problem.kind === "question") next.soundEdits = job.edits;
  }
  yield next;
}

async function* previews(
  client: Client,
  { job, data, part, patient, decided }: Subject & { data: Data },
  stated: Recipe,
  checking: AbortController,
): AsyncGenerator<[Preview, last: boolean]> {
  const options = optionsOf(job);
  const merged = job.batch === "merge";
  const together = merged ? job.data.filter((one, i) => i < MOST_MERGED || one === data) : [data];
  const preview = (of: Data[], settings: Options, whole = false) => {
    const inputs = of.flatMap((one) => one.inputs);
    const request: PreviewRequest = { rows: ROWS, part, input: inputs.indexOf(data.inputs[0] as Input), whole };
    return client.ask<Preview>("preview", inputs, settings, request);
  };
  const sharing = needsSharing(job, stated);
  const first = await preview(together, options);
  first.partial ||= sharing || (merged && together.length < job.data.length);
  if (decided) {
    const { output, offered } = await preview(together, { recipe: decided });
    return yield [{ ...first, output, offered, partial: false }, true];
  }

  const size = sizeOf(sharing || merged ? job.data : together);
  if (!(first.partial || first.provisional) || (size > CHECKED_BYTES && !patient)) return yield [first, true];
  if (size > UNGUESSED_BYTES) yield [first, false];
  const { signal } = checking;
  if (!patient) setTimeout(() => checking.abort(), CHECK_MS);
  try {
    const all = job.data.flatMap((one) => one.inputs);
    const shared = sharing
      ? await client.share(all, { ...options, oneHeader: sharesHeader(stated), signal })
      : undefined;
    yield [await preview(merged ? job.data : together, { ...options, shared, signal }, true), true];
  } catch (error) {
    if (!signal.aborted) throw error;
    yield [first, true];
  }
}
