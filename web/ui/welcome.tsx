import { recipes } from "../state/recipes.ts";
import { openSample, SAMPLES } from "../state/samples.ts";
import { useStore } from "../state/store.ts";
import { AddButtons } from "./add.tsx";
import { Icon } from "./icon.tsx";
import { SavedRecipes } from "./recipes.tsx";

export function Welcome() {
  return (
    <div class="welcome">
      <section class="target">
        <Icon name="tray" />
        <h2>Drop a table here</h2>
        <p>
          CSV, Excel, JSON, Parquet, Arrow or TsFile, of any size. See the result first, fix it in place, then download
          it.
        </p>
        <AddButtons first />
        <p class="private">
          <Icon name="lock" />
          Nothing is uploaded: your data stays on this device.
        </p>
      </section>
      {useStore(recipes).size > 0 && <h2>Or start from a recipe of yours</h2>}
      <SavedRecipes />
      <h2 id="samples">Or try a sample</h2>
      <ul class="samples" aria-labelledby="samples">
        {SAMPLES.map((sample) => (
          <li key={sample.title}>
            <button type="button" onClick={() => openSample(sample)}>
              <strong>{sample.title}</strong> <span>{sample.about}</span>
            </button>
          </li>
        ))}
      </ul>
      <p class="hint">
        Have a configuration? Drop it with the data: a GeoMesa definition, a csv2tsfile schema, a FlatFileFeedConfig,
        Monad’s delimited output or Atoti’s parser overrides.
      </p>
    </div>
  );
}
