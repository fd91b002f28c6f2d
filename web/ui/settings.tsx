import { useId, useState } from "preact/hooks";
import type { Guess } from "../../wasm/client/types.ts";
import { problemOfRun, run } from "../state/outcome.ts";
import { spell, spelled, valueAt } from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import type { Setting } from "../state/types.ts";
import { catalog, view } from "../state/view.ts";
import { hasEdits, resetEdits, work } from "../state/work.ts";
import { Choice, Text, usePaged } from "./controls.tsx";
import { flagsIn, labelOf, optionsFor, sectionOf, wordFor } from "./setting-words.ts";
import { sentence } from "./words.ts";

/** The settings worth a look for an input format or an output format, guessed or not. */
const USUAL: Record<string, string[]> = {
  "from delimited": ["encoding", "delimiter", "header"],
  "from tsfile": ["time-unit", "since", "until"],
  "to excel-csv": ["out-delimiter"],
  "to tsfile": ["table", "time", "tags"],
};

/** These have better controls among the columns. */
const IN_COLUMNS = ["type", "compute", "filter", "select", "drop", "rename"];

/** What was detected or set, each with its control; and on request every other setting. */
export function Settings({ onColumns }: { onColumns(): void }) {
  const { preview, configured, problem } = useStore(view);
  const last = useStore(run);
  const now = useStore(work);
  const known = useStore(catalog)?.settings;
  const [all, setAll] = useState(false);
  // A guess that is overruled is no longer stated, but its control must stay where it was.
  const [touched, setTouched] = useState<string[]>([]);
  if (!known) return <p class="empty">What is detected will show here.</p>;

  const guesses = preview?.guesses ?? configured?.notes ?? [];
  const values = spelled(configured, known);
  const problems = [problem, problemOfRun(last), preview?.problems, last?.jobs[0]?.state.value.report?.problems].flat();
  const advised = problems.flatMap((one) => (one ? [one.setting, ...flagsIn(one.remedy)] : []));
  const guessed = new Set([...guesses.map((guess) => guess.setting), ...advised]);
  const usual = [USUAL[`from ${preview?.recipe.input?.format}`], USUAL[`to ${now.format}`]].flat();
  const matters = (flag: string) =>
    !IN_COLUMNS.includes(flag) && (usual.includes(flag) || guessed.has(flag) || values.has(flag) || flag in now.flags);
  const shown = known.filter(({ flag }) => flag !== "to" && (all || touched.includes(flag) || matters(flag)));
  const loose = guesses.filter((guess) => !shown.some(({ flag }) => flag === guess.setting));
  const inColumns = IN_COLUMNS.some((flag) => guessed.has(flag) || values.has(flag));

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
                values={now.flags[setting.flag] ?? values.get(setting.flag) ?? []}
                guesses={guesses.filter((guess) => guess.setting === setting.flag)}
                helped={all}
                onValues={(given) => {
                  setTouched([...new Set([...touched, setting.flag])]);
                  spell(setting, given);
                }}
              />
            ))}
        </fieldset>
      ))}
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
        {hasEdits(now) && (
          <button type="button" class="quiet" onClick={resetEdits}>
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
      {options ? (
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
