import { removeItem } from "../state/intake.ts";
import { useStore } from "../state/store.ts";
import { type Batch, configsOf, dataOf, type Item, shownOf, work } from "../state/work.ts";
import { AddButtons } from "./add.tsx";
import { Choice, Labelled, type Options, usePaged } from "./controls.tsx";
import { Icon } from "./icon.tsx";
import { size } from "./words.ts";

const BATCHES: Options = [
  ["zip", "One zip"],
  ["separate", "A file each"],
  ["merge", "One merged file"],
];

/** The data and the configurations, and what a batch becomes. */
export function Files() {
  const now = useStore(work);
  const data = dataOf(now);
  const [shownData, more] = usePaged(data, 6);
  const previewed = data.length > 1 ? shownOf(now) : undefined;
  return (
    <div class="files">
      <ul aria-label="Files">
        {[...shownData, ...configsOf(now)].map((item) => (
          <Chip key={item.id} item={item} previewed={previewed && !item.kind ? item === previewed : undefined} />
        ))}
        {more && <li>{more}</li>}
      </ul>
      <AddButtons />
      {data.length > 1 && (
        <div class="batch">
          <Labelled label="Results">
            {(id) => (
              <Choice
                id={id}
                value={now.batch}
                options={BATCHES}
                onValue={(to) => work.update({ batch: to as Batch })}
              />
            )}
          </Labelled>
          {now.batch !== "merge" && (
            <label class="check">
              <input
                type="checkbox"
                checked={now.oneHeader}
                onChange={() => work.update({ oneHeader: !now.oneHeader })}
              />
              The same columns in every file
            </label>
          )}
        </div>
      )}
    </div>
  );
}

function Chip({ item, previewed }: { item: Item; previewed: boolean | undefined }) {
  const id = `file-${item.id}`;
  const name = (
    <bdi id={id} class="name" title={item.folder + item.file.name}>
      {item.folder + item.file.name}
    </bdi>
  );
  return (
    <li class={item.kind ? "chip config" : "chip"}>
      {previewed === undefined ? (
        name
      ) : (
        <label>
          <input type="radio" name="shown" checked={previewed} onChange={() => work.update({ shown: item.id })} />
          <span class="unseen">Preview </span>
          {name}
        </label>
      )}
      <span class="detail">{item.kind || size(item.file.size)}</span>
      <button type="button" class="icon" aria-label="Remove" aria-describedby={id} onClick={() => removeItem(item.id)}>
        <Icon name="close" />
      </button>
    </li>
  );
}
