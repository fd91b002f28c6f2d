import { notify } from "../state/notice.ts";
import { whenIdle } from "../state/outcome.ts";

/** Storing the site waits this long, and for any conversion, so as to slow neither that nor the first preview. */
const PAUSE_MS = 1000;

/** Installs the service worker, where the browser has one. */
export async function keepOffline(): Promise<void> {
  await new Promise((later) => setTimeout(later, PAUSE_MS));
  await whenIdle();
  const registration = await navigator.serviceWorker?.register("sw.js").catch(() => undefined);
  const announce = () => {
    if (registration?.waiting && navigator.serviceWorker.controller)
      notify("A new version is ready. It starts once every Rowmill tab has been closed.");
  };
  const watch = () => registration?.installing?.addEventListener("statechange", announce);
  registration?.addEventListener("updatefound", watch);
  watch();
  announce();
}
