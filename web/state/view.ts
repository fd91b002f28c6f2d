/** What the engine makes of the job. It follows every change. */
import type { Catalog } from "../../wasm/client/generated.ts";
import type { Recipe } from "../../wasm/client/types.ts";
import { conclude, type Data, type Job, sameWork } from "../model/job.ts";
import { culpritOf } from "../model/questions.ts";
import { withViewer } from "./engines.ts";
import { arriving, edit, job } from "./job.ts";
import { look, type Subject, type View } from "./look.ts";
import { currentRun, isRunning, run, whenIdle } from "./outcome.ts";
import { Store } from "./store.ts";

export type { View };

/** The data that the preview shows if not the first, and which of its tables. */
export interface Shown {
  id?: number;
  part?: number;
  /** The job for which all of the data is to be read, however long that takes. */
  wholeFor?: Job;
}

export const view = new Store<View>({ stale: false });
export const shown = new Store<Shown>({});
export const catalog = new Store<Catalog | undefined>(undefined);

/** A short conversion has every core to itself; beside a longer one the preview goes ahead. */
const YIELD_MS = 1500;

let latest: { subject: Subject; shown: Shown; checking: AbortController } | undefined;

export function followJob(): void {
  for (const store of [job, shown, arriving, run]) store.follow(refresh);
}

async function refresh(): Promise<void> {
  if (arriving.value.length > 0 || isRunning()) latest?.checking.abort();
  const now = job.value;
  const { id, part, wholeFor } = shown.value;
  const data = now.data.find((one) => one.id === id) ?? now.data[0];
  const unchanged = latest && sameWork(latest.subject.job, now) && latest.shown === shown.value;
  const decided = unchanged && view.value.preview?.partial ? decidedFor(data) : undefined;
  if (unchanged && (!decided || latest?.subject.decided)) return;

  latest?.checking.abort();
  const patient = Boolean(wholeFor && sameWork(wholeFor, now));
  const subject = { job: now, data, part: data?.id === id ? part : undefined, patient, decided };
  const mine = { subject, shown: shown.value, checking: new AbortController() };
  latest = mine;
  if (now.data.length + now.layers.length === 0) return view.set({ stale: false });
  if (!view.value.stale) view.update({ stale: true });
  await Promise.race([whenIdle(), new Promise((later) => setTimeout(later, YIELD_MS))]);
  await withViewer(async (client) => {
    if (mine !== latest) return;
    for await (const next of look(client, subject, view.value, mine.checking)) {
      if (mine === latest) view.set(next);
      if (!catalog.value) catalog.set(await client.ask<Catalog>("catalog", []).catch(() => undefined));
    }
    if (mine === latest && data) noteRefusal(now, data);
  });
  if (mine === latest) await refresh(); // a conversion may have ended meanwhile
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
