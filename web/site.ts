/** The entry of the hosted site. */
import { keepOffline } from "./io/offline.ts";
import { start } from "./start.tsx";

start(async () => {
  const response = await fetch(ENGINE_FILE);
  if (!response.ok) throw new Error(`${ENGINE_FILE} could not be loaded (${response.status})`);
  // Streaming insists on a media type that not every host knows.
  if (response.headers.get("content-type") === "application/wasm") return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}).then(keepOffline);
