import { deviceZone } from "../../wasm/client/client.ts";
import { pick } from "../io/dropped.ts";
import { commandOf, RECIPE_FILE } from "../model/command.ts";
import { currentMends } from "../state/convert.ts";
import { job } from "../state/job.ts";
import { useCurrentRun } from "../state/outcome.ts";
import * as library from "../state/recipes.ts";
import { useStore } from "../state/store.ts";
import { view } from "../state/view.ts";
import { Copyable } from "./copyable.tsx";
import { Icon } from "./icon.tsx";
import { NameForm } from "./name-form.tsx";

export function Recipes() {
  const { command, preview } = useStore(view);
  const now = useStore(job);
  const finished = useCurrentRun()?.stage === "done";
  return (
    <div class="recipes">
      <p class="hint">
        A recipe holds these settings and configurations{finished && ", and what this conversion decided"}, for the next
        file of this kind.
      </p>
      <NameForm label="Recipe name" action="Save" onName={library.saveRecipe} />
      <SavedRecipes />
      <div class="buttons">
        <button type="button" onClick={library.exportCurrent}>
          Export this recipe
        </button>
        <button type="button" onClick={() => pick(([file]) => library.importRecipe(file as File))}>
          Import a recipe
        </button>
      </div>
      {command && (
        <>
          <h3>Command line</h3>
          <Copyable what="command" text={commandOf(now, command, preview?.recipe, deviceZone())} />
          {currentMends().flat().length > 0 && <p class="hint">It lacks the rows that you mended here.</p>}
          {!command.complete && (
            <p class="hint">Flags cannot say all of this recipe. Export it, and put {RECIPE_FILE} beside the data.</p>
          )}
        </>
      )}
    </div>
  );
}

export function SavedRecipes() {
  const saved = useStore(library.recipes);
  if (saved.size === 0) return null;
  return (
    <ul class="saved" aria-label="Saved recipes">
      {[...saved].map(([name, text], i) => {
        const about = { "aria-describedby": `recipe-${i}` };
        return (
          <li key={name}>
            <bdi id={`recipe-${i}`}>{name}</bdi>
            <button type="button" {...about} class="link" onClick={() => library.openRecipe(name, text)}>
              Open
            </button>
            <button type="button" {...about} class="link" onClick={() => library.exportSaved(name, text)}>
              Export
            </button>
            <button
              type="button"
              {...about}
              class="icon"
              aria-label="Delete"
              onClick={() => library.deleteRecipe(name)}
            >
              <Icon name="close" />
            </button>
          </li>
        );
      })}
    </ul>
  );
}
