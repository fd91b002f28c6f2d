import { useState } from "preact/hooks";
import { valueAt } from "../model/paths.ts";
import { pivotColumns, pivotOn } from "../model/shape.ts";
import { settingOf, state } from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import { view } from "../state/view.ts";
import { Choice, Labelled, type Options, usePaged } from "./controls.tsx";
import { Icon } from "./icon.tsx";

/** The shape that the input suggests, to be taken in one click. */
export function ShapeOffer() {
  const { preview } = useStore(view);
  const offer = preview?.offer;
  if (!offer || Object.keys(preview.recipe.shape ?? {}).length > 0) return null;
  const paths = offer.flags.map(({ flag }) => settingOf(flag).path);
  const take = () => state(Object.fromEntries(paths.map((path) => [path, valueAt(offer.recipe, path)])));
  return (
    <div class="box question">
      <Icon name="question" />
      <div>
        <p>The file seems to hold its rows further in.</p>
        <div class="buttons">
          <button type="button" onClick={take}>
            {offer.text}
          </button>
        </div>
      </div>
    </div>
  );
}

/** The stages that make more rows or fewer, in the order in which they run. */
export function Shape() {
  const { preview, configured } = useStore(view);
  const shape = { ...preview?.recipe.shape, ...configured?.recipe.shape };
  const { columns = [], rows = [] } = preview?.input ?? {};
  const names = columns.map(({ name }) => name);
  const arrays = names.filter((_, i) => columns[i]?.type.includes("[") || rows.some((row) => row[i]?.startsWith("[")));
  const unpivoted = shape.unpivot ?? [];
  const left = unpivoted.length > 0 ? [...names.filter((name) => !unpivoted.includes(name)), "name", "value"] : names;
  return (
    <div class="shape">
      <Ticks
        legend="Explode"
        about={arrays.length > 0 || shape.explode ? "A row for each element of an array." : "No column holds arrays."}
        names={arrays}
        ticked={shape.explode ?? []}
        path="shape.explode"
      />
      <Ticks
        legend="Unpivot"
        about="Rows of name and value, in place of these columns."
        names={names}
        ticked={unpivoted}
        path="shape.unpivot"
      />
      <Pivot names={left} pivot={shape.pivot} />
    </div>
  );
}

function Ticks(props: { legend: string; about: string; names: string[]; ticked: string[]; path: string }) {
  const { legend, ticked, path } = props;
  const [shown, more] = usePaged([...ticked.filter((name) => !props.names.includes(name)), ...props.names], 12);
  const toggle = (name: string) => {
    const next = ticked.includes(name) ? ticked.filter((other) => other !== name) : [...ticked, name];
    state({ [path]: next.length > 0 ? next : undefined });
  };
  return (
    <fieldset>
      <legend>{legend}</legend>
      <p class="hint">{props.about}</p>
      <div class="ticks">
        {shown.map((name) => (
          <label key={name} class="check">
            <input type="checkbox" checked={ticked.includes(name)} onChange={() => toggle(name)} />
            <span class="unseen">{legend} </span>
            <bdi>{name}</bdi>
          </label>
        ))}
      </div>
      {more}
    </fieldset>
  );
}

function Pivot({ names, pivot }: { names: string[]; pivot: string | undefined }) {
  const [half, setHalf] = useState<[string, string]>(["", ""]);
  const chosen = pivotColumns(pivot) ?? half;
  const options: Options = [["", "None"], ...names.map((name) => [name, name] as const)];
  const choose = (at: number, name: string) => {
    const [first = "", second = ""] = chosen.with(at, name);
    const whole = first && second;
    setHalf(whole ? ["", ""] : [first, second]);
    if (whole || pivot) state({ "shape.pivot": whole ? pivotOn(first, second) : undefined });
  };
  return (
    <fieldset>
      <legend>Pivot</legend>
      <p class="hint">A column for each name, filled with the values. The other columns identify the row.</p>
      {["Names from", "Values from"].map((label, at) => (
        <Labelled key={label} label={label} class="setting">
          {(id) => (
            <Choice id={id} value={chosen[at] as string} options={options} onValue={(name) => choose(at, name)} />
          )}
        </Labelled>
      ))}
    </fieldset>
  );
}
