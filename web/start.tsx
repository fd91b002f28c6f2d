import { render } from "preact";
import { sweepStaged } from "./io/staged.ts";
import { startEngines } from "./state/engines.ts";
import { followJob } from "./state/view.ts";
import { App } from "./ui/app.tsx";

/** Draws the page at once, and resolves when the engine has loaded or failed to. */
export function start(compile: () => Promise<WebAssembly.Module>): Promise<void> {
  const loaded = startEngines(compile);
  followJob();
  render(<App />, document.getElementById("app") as HTMLElement);
  loaded.then(sweepStaged);
  return loaded;
}
