import { useId, useState } from "preact/hooks";
import type { Setting } from "../../wasm/client/generated.ts";
import type { Guess, Recipe } from "../../wasm/client/types.ts";
import { pick } from "../io/dropped.ts";
import { revertEdits } from "../model/edits.ts";
import { type OutputFormat, outputNamed, readingOf } from "../model/formats.ts";
import { valueAt } from "../model/paths.ts";
import { sentence } from "../model/words.ts";
import { makeLike } from "../state/intake.ts";
import { change, job } from "../state/job.ts";
import { problemOfRun, reportsOf, useCurrentRun } from "../state/outcome.ts";
import { spell, wordsOf } from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import { catalog, view } from "../state/view.ts";
import { Choice, Text, usePaged } from "./controls.tsx";
import { flagsIn, labelOf, optionsFor, sectionOf, wordFor } from "./setting-words.ts";
import { ZoneField, zoneMatters } from "./zone.tsx";

/** The settings worth a look for an input and an output, guessed or not. */
function usualFor(recipe: Recipe | undefined, { write }: OutputFormat): string[] {
  const read = readingOf(recipe?.input?.format);
  return [
    ...(read?.grid ? (read.binary ? ["header"] : ["encoding", "delimiter", "header"]) : []),
    ...(read?.series ? ["time-unit", "since", "until"] : []),
    ...(recipe?.shape?.pivot ? ["duplicates"] : []),
    ...(write.maxRows && !write.binary ? ["out-delimiter", "out-decimal"] : []),
    ...(write.series ? ["table", "time", "tags"] : []),
  ];
}

/** These have better controls elsewhere. */
const IN_COLUMNS = ["type", "compute", "filter", "select", "drop", "order", "rename"];
const ELSEWHERE = [...IN_COLUMNS, "explode", "unpivot", "pivot", "one-header"];

/** What was detected or set, each with its control; and on request every other setting. */
export function Settings({ onColumns }: { onColumns(): void }) {
  const seen = useStore(view);
  const { preview, configured, problem } = seen;
  const last = useCurrentRun();
  const now = useStore(job);
  const known = useStore(catalog)?.settings;
  const [all, setAll] = useState(false);
  // A guess that is overruled is no longer stated, but its control must stay where it was.
  const [touched, setTouched] = useState<string[]>([]);
  if (!known) return <p class="empty">What is detected will show here.</p>;

  const output = outputNamed(now.format);
  const guesses = preview?.guesses ?? configured?.notes ?? [];
  const problems = [problem, problemOfRun(last), preview?.problems, last && reportsOf(last)[0]?.problems].flat();
  const advised = problems.flatMap((one) => (one ? [one.setting, ...flagsIn(one.remedy)] : []));
  const guessed = new Set([...guesses.map((guess) => guess.setting), ...advised]);
  const usual = usualFor(preview?.recipe, output);
  const isSet = ({ path }: Setting) => path in now.edits || valueAt(configured?.recipe, path) !== undefined;
  const matters = (setting: Setting) =>
    !ELSEWHERE.includes(setting.flag) && (usual.includes(setting.flag) || guessed.has(setting.flag) || isSet(setting));
  const inSight = ["to", ...(zoneMatters(seen) && !touched.includes("zone") ? ["zone"] : [])];
  const shown = known.filter(
    (one) => !inSight.includes(one.flag) && (all || touched.includes(one.flag) || matters(one)),
  );
  const loose = guesses.filter((guess) => !shown.some(({ flag }) => flag === guess.setting));
  const inColumns = known.some((one) => IN_COLUMNS.includes(one.flag) && (guessed.has(one.flag) || isSet(one)));

  return (
    <div class="settings">
      {[...new Set(shown.map(sectionOf))].map((section) => (
        <fieldset key={section}>
          <legend>{section}</legend>
          {shown
            .filter((setting) => sectionOf(setting) === section)
            .map((setting) => (
              <SettingRow
                key={setting.flag}
                setting={setting}
                values={wordsOf(setting.flag)}
                guesses={guesses.filter((guess) => guess.setting === setting.flag)}
                helped={all}
                onValues={(given) => {
                  setTouched([...new Set([...touched, setting.flag])]);
                  spell(setting.flag, given);
                }}
              />
            ))}
        </fieldset>
      ))}
      {output.write.series && (
        <button type="button" class="link" onClick={() => pick(([file]) => makeLike(file as File))}>
          Make it like an earlier {output.label}…
        </button>
      )}
      {(loose.length > 0 || inColumns) && (
        <div class="notes">
          <Guesses guesses={loose} />
          {inColumns && (
            <button type="button" class="link" onClick={onColumns}>
              See the columns’ names and types
            </button>
          )}
        </div>
      )}
      <div class="buttons">
        <button type="button" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "Fewer settings" : "All settings"}
        </button>
        {Object.keys(now.edits).length > 0 && (
          <button type="button" class="quiet" onClick={() => change(revertEdits)}>
            Reset
          </button>
        )}
      </div>
    </div>
  );
}

export function Guesses({ guesses }: { guesses: Guess[] }) {
  const [shown, more] = usePaged(guesses, 6);
  return (
    <>
      {shown.map(({ text }) => (
        <p key={text} class="hint">
          {/^\S+:\d*:? /.test(text) ? text : sentence(text)}
        </p>
      ))}
      {more}
    </>
  );
}

/** The value of the option that swaps a list for a text field. No setting takes it. */
const OTHER = "\0";

interface RowProps {
  setting: Setting;
  values: string[];
  guesses: Guess[];
  helped: boolean;
  onValues(values: string[]): void;
}

function SettingRow({ setting, values, guesses, helped, onValues }: RowProps) {
  const id = useId();
  const [typing, setTyping] = useState(false);
  const { preview, problem } = view.value;
  const found = values.length === 0 ? valueAt(preview?.recipe, setting.path) : undefined;
  const detected = found === undefined || found?.constructor === Object ? "" : wordFor(setting, String(found));
  const automatic = detected ? `Auto: ${detected}` : guesses.length > 0 && "Automatic";
  const options = typing ? undefined : optionsFor(setting, preview?.columns ?? []);
  const fault = problem?.kind === "setting" && problem.setting === setting.flag && problem.message;
  const field = { id, value: values.join("\n"), "aria-describedby": `${id}-about` };
  const onValue = (text: string) => {
    if (text === OTHER) {
      setTyping(true);
      setTimeout(() => document.getElementById(id)?.focus());
    } else onValues(text.split("\n").filter(Boolean));
  };
  return (
    <div class="setting">
      <label for={id}>{labelOf(setting.flag)}</label>
      {setting.placeholder === "ZONE" ? (
        <ZoneField {...field} onValue={onValue} placeholder={automatic || "Not set"} />
      ) : options ? (
        <Choice
          {...field}
          onValue={onValue}
          options={[
            ["", automatic || "Automatic"],
            ...options,
            ...(setting.choices || setting.switch ? [] : [[OTHER, "Other…"] as const]),
          ]}
        />
      ) : (
        <Text
          {...field}
          onValue={onValue}
          lines={setting.repeats}
          placeholder={
            automatic ||
            (/[=,]/.test(setting.placeholder ?? "") ? `Such as ${setting.placeholder?.toLowerCase()}` : "Not set")
          }
        />
      )}
      <div id={`${id}-about`} class="about">
        {fault && <p class="fault">{fault}</p>}
        <Guesses guesses={guesses} />
        {helped && guesses.length === 0 && <p class="hint">{setting.help}.</p>}
      </div>
    </div>
  );
}
