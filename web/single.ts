/** The entry of the one-file page, whose engine follows it as gzip in Base64. */
import { start } from "./start.tsx";

/** How many characters are unpacked in one task; a multiple of four. */
const SLICE = 128 << 10;

function packedEngine(): ReadableStream<Uint8Array<ArrayBuffer>> {
  const text = document.getElementById("engine")?.textContent ?? "";
  let at = 0;
  return new ReadableStream({
    async pull(controller) {
      await new Promise((later) => setTimeout(later));
      const binary = atob(text.slice(at, at + SLICE));
      const bytes = new Uint8Array(binary.length);
      for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
      controller.enqueue(bytes);
      at += SLICE;
      if (at >= text.length) controller.close();
    },
  });
}

const parsed = new Promise((done) => addEventListener("DOMContentLoaded", done));

start(async () => {
  await parsed;
  const engine = packedEngine().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(engine, { headers: { "content-type": "application/wasm" } }));
});
