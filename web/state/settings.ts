/** Joins the controls to the job, through what the engine has made of it. */
import type { Setting } from "../../wasm/client/generated.ts";
import type { Columns, Restated } from "../model/columns.ts";
import * as edits from "../model/edits.ts";
import { withValue } from "../model/paths.ts";
import { change, edit, job } from "./job.ts";
import { catalog, view } from "./view.ts";

const settings = () => catalog.value?.settings ?? [];

export const settingOf = (flag: string): Setting => edits.settingOf(settings(), flag);

export const wordsOf = (flag: string): string[] => edits.wordsOf(job.value, view.value.configured, settings(), flag);

/** Sets a setting as the command line spells it. With no words, it is left to configurations and detection. */
export const spell = (flag: string, words: string[]): void => edit((now) => edits.spell(now, settingOf(flag), words));

export const answer = (flag: string, word: string): void =>
  edit((now) => edits.answer(now, settingOf(flag), wordsOf(flag), word));

export const columnsNow = (): Columns => ({
  recipe: view.value.configured?.recipe ?? {},
  offered: view.value.offered ?? [],
});

/** States settings. Until the engine answers, the controls show them as stated, and the next edit builds on them. */
export function restate({ values, offered, formerTime }: Restated, removed?: string): void {
  const { configured } = view.value;
  const recipe = Object.entries(values).reduce(
    (all, [path, value]) => withValue(all, path, value),
    configured?.recipe ?? {},
  );
  view.update({ configured: configured && { ...configured, recipe }, ...(offered && { offered }) });
  change((now) => ({ job: { ...edits.state(now, values), ...(formerTime !== undefined && { formerTime }) }, removed }));
}

export const state = (values: edits.Values): void => restate({ values });
