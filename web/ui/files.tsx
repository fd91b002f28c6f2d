import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { removeEdit } from "../model/edits.ts";
import { asData, remove } from "../model/intake.ts";
import { type Data, type Edit, type Job, type Layer, pathOf, sharesHeader, sizeOf } from "../model/job.ts";
import { isSpoiled } from "../model/placing.ts";
import { count, size } from "../model/words.ts";
import { takeAsSettings } from "../state/intake.ts";
import { arriving, change, edit, job } from "../state/job.ts";
import { settingOf, state } from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import { catalog, shown, view } from "../state/view.ts";
import { AddButtons } from "./add.tsx";
import { Choice, Labelled, type Options, usePaged } from "./controls.tsx";
import { Icon } from "./icon.tsx";
import { labelOf, wordFor } from "./setting-words.ts";
import { Zone } from "./zone.tsx";

const BATCHES: Options = [
  ["zip", "One zip"],
  ["separate", "A file each"],
  ["merge", "One merged file"],
];

/** No configuration is larger. */
const SETTINGS_BYTES = 4 << 20;
const FIRST_SHOWN = 6;

/** All that the job has, each as a chip: data, and then settings in the order in which they beat each other. */
export function Files() {
  const now = useStore(job);
  const coming = useStore(arriving);
  const seen = useStore(view);
  const { id: wanted } = useStore(shown);
  const [data, more] = usePaged(now.data, FIRST_SHOWN);
  const previewed = now.data.length > 1 ? (now.data.find(({ id }) => id === wanted) ?? now.data[0]) : undefined;
  const members = new Set(seen.preview?.parts.map(({ name }) => name)).size;
  return (
    <div class="files">
      <ul aria-label="Files">
        {data.map((one) => (
          <DataChip key={one.id} data={one} previewed={previewed && one === previewed} />
        ))}
        {more && <li>{more}</li>}
        {coming.slice(0, FIRST_SHOWN).map(({ folder, file }, i) => (
          <Chip key={`coming-${i}`} name={folder + file.name} detail={size(file.size)} />
        ))}
        {now.layers.map((layer) => (
          <LayerChip key={layer.id} layer={layer} />
        ))}
      </ul>
      {Object.keys(now.edits).length > 0 && (
        <ul aria-label="What you set">
          {Object.entries(now.edits).map(([path, set]) => (
            <EditChip key={path} path={path} set={set} />
          ))}
        </ul>
      )}
      <AddButtons />
      <Zone />
      {(now.data.length > 1 || members > 1) && <Batch now={now} oneHeader={sharesHeader(seen.configured?.recipe)} />}
    </div>
  );
}

function Batch({ now, oneHeader }: { now: Job; oneHeader: boolean }) {
  const choose = (batch: string) => edit((now) => ({ ...now, batch: batch as Job["batch"] }));
  const byDefault = Boolean(view.value.configured?.recipe.sortColumns) || now.layers.length > 0;
  return (
    <div class="batch">
      <Labelled label="Results">
        {(id) => <Choice id={id} value={now.batch} options={BATCHES} onValue={choose} />}
      </Labelled>
      {now.batch !== "merge" && now.data.length > 1 && (
        <label class="check">
          <input
            type="checkbox"
            checked={oneHeader}
            onChange={() => state({ oneHeader: oneHeader && !byDefault ? undefined : !oneHeader })}
          />
          The same columns in every file
        </label>
      )}
    </div>
  );
}

interface ChipProps {
  name: string;
  detail: string;
  class?: string;
  /** Goes before the name, inside one label with it. */
  control?: ComponentChildren;
  swap?: [label: string, run: () => void] | false;
  onRemove?(): void;
}

function Chip({ name, detail, control, swap, onRemove, ...rest }: ChipProps) {
  const id = useId();
  const title = (
    <bdi id={id} class="name" title={name}>
      {name}
    </bdi>
  );
  const button = (icon: "swap" | "close", label: string, run: () => void) => (
    <button type="button" class="icon" aria-label={label} title={label} aria-describedby={id} onClick={run}>
      <Icon name={icon} />
    </button>
  );
  return (
    <li class={`chip ${rest.class ?? ""}`}>
      {control ? (
        // biome-ignore lint/a11y/noLabelWithoutControl: it is `control`
        <label>
          {control}
          {title}
        </label>
      ) : (
        title
      )}
      <span class="detail" title={detail}>
        {detail}
      </span>
      {swap && button("swap", ...swap)}
      {onRemove && button("close", "Remove", onRemove)}
    </li>
  );
}

function DataChip({ data, previewed }: { data: Data; previewed: boolean | undefined }) {
  const { id, inputs } = data;
  const bytes = sizeOf([data]);
  const about = [inputs.length > 1 && count(inputs.length, "file"), inputs[0]?.resolved && "mended rows", size(bytes)];
  return (
    <Chip
      name={pathOf(data)}
      detail={about.filter(Boolean).join(", ")}
      class={isSpoiled(data) ? "spoiled" : ""}
      control={
        previewed !== undefined && (
          <>
            <input type="radio" name="shown" checked={previewed} onChange={() => shown.set({ id })} />
            <span class="unseen">Preview </span>
          </>
        )
      }
      swap={inputs.length === 1 && bytes <= SETTINGS_BYTES && ["Use as settings", () => takeAsSettings(id)]}
      onRemove={() => change((now) => remove(now, id))}
    />
  );
}

function LayerChip({ layer }: { layer: Layer }) {
  return (
    <Chip
      name={layer.name}
      detail={layer.kind}
      class="config"
      swap={"configuration" in layer && ["Use as data", () => edit((now) => asData(now, layer.id))]}
      onRemove={() => change((now) => remove(now, layer.id))}
    />
  );
}

function EditChip({ path, set }: { path: string; set: Edit }) {
  const known = useStore(catalog)?.settings;
  const flag = "flag" in set ? set.flag : (known?.find((one) => one.path === path)?.flag ?? path);
  const label = labelOf(flag);
  const value = "flag" in set ? (set.words.length > 0 ? set.words : undefined) : set.value;
  const words = value === undefined ? ["Automatic"] : wordsIn(value).map((word) => wordFor(settingOf(flag), word));
  return (
    <Chip
      name={label}
      detail={words.join(", ") || "None"}
      class="config edit"
      onRemove={() => change((now) => removeEdit(now, path, label))}
    />
  );
}

function wordsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.map((item) => String(item?.name ?? item));
  if (typeof value === "object") return Object.entries(value as object).map(([key, to]) => `${key} → ${to}`);
  return [String(value)];
}
