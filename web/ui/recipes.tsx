import { commandOf } from "../state/command.ts";
import { notify } from "../state/notice.ts";
import * as library from "../state/recipes.ts";
import { useStore } from "../state/store.ts";
import { view } from "../state/view.ts";
import { work } from "../state/work.ts";
import { Icon } from "./icon.tsx";
import { NameForm } from "./name-form.tsx";

/** The picker never joins the document, whose one file input is for data. */
function pickRecipe(): void {
  const picker = Object.assign(document.createElement("input"), { type: "file" });
  picker.onchange = () => picker.files?.[0] && library.importRecipe(picker.files[0]);
  picker.click();
}

async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify("The command is copied.");
  } catch {
    notify("The browser refused to copy. Select the command and copy it yourself.");
  }
}

export function Recipes() {
  const saved = useStore(library.recipes);
  const seen = useStore(view);
  const now = useStore(work);
  const command = commandOf(now, seen);
  return (
    <div class="recipes">
      <p class="hint">A recipe holds these settings and configurations, for the next file of this kind.</p>
      <NameForm label="Recipe name" action="Save" onName={library.saveRecipe} />
      {saved.size > 0 && (
        <ul aria-label="Saved recipes">
          {[...saved].map(([name, text], i) => {
            const about = { "aria-describedby": `recipe-${i}` };
            return (
              <li key={name}>
                <bdi id={`recipe-${i}`}>{name}</bdi>
                <button type="button" {...about} class="link" onClick={() => library.openRecipe({ name, data: text })}>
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
      )}
      <div class="buttons">
        <button type="button" onClick={library.exportCurrent}>
          Export this recipe
        </button>
        <button type="button" onClick={pickRecipe}>
          Import a recipe
        </button>
      </div>
      {command && (
        <>
          <h3>Command line</h3>
          <pre>{command}</pre>
          {!seen.configured?.complete && (
            <p class="hint">
              Flags cannot say all of this recipe. Export it, and put {library.RECIPE_FILE} beside the data.
            </p>
          )}
          <div class="buttons">
            <button type="button" onClick={() => copy(command)}>
              Copy command
            </button>
          </div>
        </>
      )}
    </div>
  );
}
