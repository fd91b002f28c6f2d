import { useMemo, useState } from "preact/hooks";
import { deviceZone } from "../../wasm/client/client.ts";
import { job } from "../state/job.ts";
import { spell, wordsOf } from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import { type View, view } from "../state/view.ts";
import { type FieldProps, Labelled, Text } from "./controls.tsx";

/** A time zone or an offset, with the browser's zones to search among. */
export function ZoneField(props: FieldProps & { id: string; placeholder?: string }) {
  // Starting Intl takes 20 ms, which the first preview need not wait for.
  const [wanted, setWanted] = useState(false);
  const zones = useMemo(() => (wanted ? [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])] : []), [wanted]);
  return (
    <>
      <Text {...props} list={`${props.id}-zones`} onFocus={() => setWanted(true)} />
      <datalist id={`${props.id}-zones`}>
        {zones.map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}

/** Reports whether a zone is stated, asked for, or given to times that name none. */
export function zoneMatters({ preview, problem }: View): boolean {
  return Boolean(job.value.edits["values.zone"] || preview?.recipe.values?.zone || problem?.setting === "zone");
}

/** The zone, beside the files for as long as it matters. */
export function Zone() {
  const seen = useStore(view);
  const [held, setHeld] = useState(false);
  if (!zoneMatters(seen) && !held) return null;
  return (
    <div class="zone" onFocusIn={() => setHeld(true)} onFocusOut={() => setHeld(false)}>
      <Labelled label="Time zone">
        {(id) => (
          <ZoneField
            id={id}
            value={wordsOf("zone").join()}
            placeholder={`Auto: ${seen.preview?.recipe.values?.zone ?? deviceZone()}`}
            onValue={(zone) => spell("zone", zone ? [zone] : [])}
          />
        )}
      </Labelled>
    </div>
  );
}
