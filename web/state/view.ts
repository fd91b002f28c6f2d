/** What the engine makes of the job. It follows every change. */
import type { Client } from "../../wasm/client/client.ts";
import { problemOf } from "../../wasm/client/error.ts";
import type { Catalog, Configured, Offered, PreviewRequest } from "../../wasm/client/generated.ts";
import type { Options, Preview, Problem, Recipe } from "../../wasm/client/types.ts";
import {
  conclude,
  type Data,
  type Input,
  type Job,
  needsSharing,
  optionsOf,
  sameWork,
  sharesHeader,
  sizeOf,
} from "../model/job.ts";
import { culpritOf } from "../model/questions.ts";
import { withViewer } from "./engines.ts";
import { arriving, edit, job } from "./job.ts";
import { currentRun, isRunning, run, whenIdle } from "./outcome.ts";
import { Store } from "./store.ts";

export interface View {
  /** Whether the rest is of an earlier state of the job. */
  stale: boolean;
  data?: Data;
  preview?: Preview;
  /** The settings that apply as one Recipe, with nothing detected in it. This and `offered` outlast a fault. */
  configured?: Configured;
  offered?: Offered[];
  /** The same for the command, which is not told how mended rows are read. It is missing while a setting is faulty. */
  command?: Configured;
  /** Why there is no output. */
  problem?: Problem;
  /** The last edits that the engine found no fault with. */
  soundEdits?: Job["edits"];
}

/** The data that the preview shows if not the first, its table, and whether all of it is to be read however long that takes. */
export interface Shown {
  id?: number;
  part?: number;
  whole?: boolean;
}

export const view = new Store<View>({ stale: false });
export const shown = new Store<Shown>({});
export const catalog = new Store<Catalog | undefined>(undefined);

const ROWS = 30;
/** A short conversion has every core to itself; beside a longer one the preview goes ahead. */
const YIELD_MS = 1500;
/** Data up to this size is read whole for the preview, if that matters and takes no longer than this. */
const CHECKED_BYTES = 8 << 20;
const CHECK_MS = 4000;
/** Up to this size that is too quick to be worth showing a first guess. */
const UNGUESSED_BYTES = 256 << 10;
/** The columns of a merge are previewed from so many of its files. */
const MOST_MERGED = 50;

let latest: { job: Job; shown: Shown; decided?: Recipe; outdated: AbortController } | undefined;

export function followJob(): void {
  for (const store of [job, shown, arriving, run]) store.follow(refresh);
}

const shownOf = (now: Job) => now.data.find(({ id }) => id === shown.value.id) ?? now.data[0];

async function refresh(): Promise<void> {
  const now = job.value;
  const data = shownOf(now);
  if (arriving.value.length > 0 || isRunning()) latest?.outdated.abort();
  const unchanged = latest && sameWork(latest.job, now) && latest.shown === shown.value;
  const decided = unchanged && view.value.preview?.partial ? decidedFor(data) : undefined;
  if (unchanged && (!decided || latest?.decided)) return;
  latest?.outdated.abort();
  const mine = { job: now, shown: shown.value, decided, outdated: new AbortController() };
  latest = mine;
  if (now.data.length + now.layers.length === 0) return view.set({ stale: false });
  if (!view.value.stale) view.update({ stale: true });
  await Promise.race([whenIdle(), new Promise((later) => setTimeout(later, YIELD_MS))]);
  await withViewer(async (client) => {
    if (mine !== latest) return;
    for await (const next of look(client, mine, data)) if (mine === latest) view.set(next);
    if (mine === latest && data) noteRefusal(now, data);
    if (!catalog.value) catalog.set(await client.ask<Catalog>("catalog", []).catch(() => undefined));
  });
}

/** Returns the Recipe by which the job, as it is, has converted some data. */
function decidedFor(data: Data | undefined): Recipe | undefined {
  const task = isRunning() ? undefined : currentRun()?.tasks.find((one) => one.data.some(({ id }) => id === data?.id));
  const resolved = task?.state.value.report?.resolved ?? [];
  return resolved.length === 1 ? resolved[0]?.recipe : undefined;
}

/** Data that the engine cannot open makes way for the next that comes. */
function noteRefusal(now: Job, data: Data): void {
  const { problem, preview } = view.value;
  const culprit = problem && !preview ? culpritOf(now.batch === "merge" ? now.data : [data], problem) : undefined;
  const known = job.value.data.find(({ id }) => id === (culprit ?? data).id);
  if (known && (culprit ? !known.fate : known.fate === "refused"))
    edit((latest) => conclude(latest, now, new Map([[known.id, culprit && "refused"]])));
}

/** Yields what the first rows show, and then what all of them do if that may differ. */
async function* look(client: Client, asked: NonNullable<typeof latest>, data: Data | undefined): AsyncGenerator<View> {
  const { job: now, decided } = asked;
  const { configured, offered, soundEdits } = view.value.data?.id === data?.id ? view.value : ({} as View);
  let next: View = { stale: false, data, configured, offered, soundEdits };
  const options = optionsOf(now);
  const { part, whole: insisted } =
    asked.shown.id === undefined || asked.shown.id === data?.id ? asked.shown : ({} as Shown);
  const together =
    now.batch === "merge" ? now.data.filter((one, i) => i < MOST_MERGED || one === data) : data ? [data] : [];
  const inputs = together.flatMap((one) => one.inputs);
  const request: PreviewRequest = { rows: ROWS, part, input: data && inputs.indexOf(data.inputs[0] as Input) };
  const preview = (more: Options, whole = false) => client.ask<Preview>("preview", inputs, more, { ...request, whole });
  const take = (found: Preview) => {
    const sound = found.failure?.kind !== "setting";
    next = {
      ...next,
      preview: found,
      offered: found.offered,
      problem: found.failure,
      ...(sound && { soundEdits: now.edits }),
    };
  };
  try {
    next.command = next.configured = await client.ask<Configured>("configure", [], options);
    if (!data) return yield next;
    const first = await preview(options);
    const sharing = needsSharing(now, next.configured.recipe);
    first.partial ||= sharing || together.length < (now.batch === "merge" ? now.data.length : 0);
    take(first);
    if (inputs.every(({ resolved }) => resolved))
      next.command = await client.ask<Configured>("configure", [], { recipe: first.recipe });

    const size = sizeOf(sharing ? now.data : together);
    if (decided) {
      const { output, offered } = await preview({ recipe: decided });
      take({ ...first, output, offered, partial: false });
    } else if ((first.partial || first.provisional) && (size <= CHECKED_BYTES || insisted)) {
      if (size > UNGUESSED_BYTES) yield { ...next, stale: true };
      const signal = AbortSignal.any([asked.outdated.signal, ...(insisted ? [] : [AbortSignal.timeout(CHECK_MS)])]);
      const all = now.data.flatMap((one) => one.inputs);
      const oneHeader = sharesHeader(next.configured.recipe);
      try {
        const shared = sharing ? await client.share(all, { ...options, oneHeader, signal }) : undefined;
        take(await preview({ ...options, shared, signal }, true));
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    }
  } catch (error) {
    next.problem = problemOf(error);
    if (next.problem.kind === "question") next.soundEdits = now.edits;
  }
  yield next;
}
