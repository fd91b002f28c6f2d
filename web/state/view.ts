/** What the engine makes of the work so far. It follows every change. */

import type { Client } from "../../wasm/client/client.ts";
import { problemOf } from "../../wasm/client/error.ts";
import type { Preview, Problem } from "../../wasm/client/types.ts";
import { withViewer } from "./engines.ts";
import { clearRun, problemOfRun, run, whenIdle } from "./outcome.ts";
import { Store } from "./store.ts";
import type { Catalog, Configured, Recipe } from "./types.ts";
import { type Item, optionsOf, shownOf, type Work, work } from "./work.ts";

export interface View {
  /** Whether the rest is of an earlier state of the work. */
  stale: boolean;
  item?: Item;
  preview?: Preview & { recipe: Recipe };
  /** The configurations and controls as one Recipe, with nothing detected in it. */
  configured?: Configured;
  /** Why there is no output. */
  problem?: Problem;
}

export const view = new Store<View>({ stale: false });
export const catalog = new Store<Catalog | undefined>(undefined);

const ROWS = 30;
/** A short conversion has every core to itself; beside a longer one the preview goes ahead. */
const YIELD_MS = 1500;

export function followWork(): void {
  work.follow(async () => {
    const now = work.value;
    if (problemOfRun(run.value)) clearRun(); // the change may have mended it
    if (now.items.length === 0) return view.set({ stale: false });
    if (!view.value.stale) view.update({ stale: true });
    if (now.items.some((item) => item.kind === undefined)) return;
    await Promise.race([whenIdle(), new Promise((later) => setTimeout(later, YIELD_MS))]);
    await withViewer(async (client) => {
      if (now !== work.value) return;
      const next = await look(client, now);
      if (now === work.value) view.set(next);
      if (!catalog.value) catalog.set(await client.ask<Catalog>("catalog", []).catch(() => undefined));
    });
  });
}

async function look(client: Client, now: Work): Promise<View> {
  const item = shownOf(now);
  const options = optionsOf(now);
  const next: View = { stale: false, item };
  try {
    next.configured = await client.ask<Configured>("configure", [], options);
    next.preview = item && (await client.preview(item.file, { ...options, rows: ROWS }));
    next.problem = next.preview?.failure;
  } catch (error) {
    next.problem = problemOf(error);
  }
  return next;
}
