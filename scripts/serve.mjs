// A static server on localhost, for `npm start`, tests and benchmarks.
// As a command: node scripts/serve.mjs [FOLDER], on $PORT or 8080.
import { once } from "node:events";
import { createReadStream, realpathSync } from "node:fs";
import { stat } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, posix } from "node:path";
import { pipeline } from "node:stream";
import { fileURLToPath } from "node:url";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};

/**
 * Serves a folder, with no special headers.
 * @param {string} folder
 * @param {{ port?: number, base?: string }} [options] By default any free port, and the path "/".
 * @returns {Promise<{ url: string, close(): Promise<void> }>}
 */
export async function serve(folder, { port = 0, base = "/" } = {}) {
  const server = createServer(async (request, response) => {
    try {
      const { pathname } = new URL(request.url ?? "/", "http://localhost");
      const path = posix.normalize(decodeURIComponent(pathname).replaceAll("\\", "/"));
      if (!path.startsWith(base)) throw new Error("outside the site");
      const file = join(folder, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
      const found = await stat(file);
      if (!found.isFile()) throw new Error("not a file");
      const type = TYPES[extname(file)] ?? "application/octet-stream";
      response.writeHead(200, { "content-type": type, "content-length": found.size });
      pipeline(createReadStream(file, { highWaterMark: 1 << 20 }), response, () => {});
    } catch {
      response.writeHead(404, { "content-type": "text/plain" }).end("not found\n");
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://localhost:${address.port}${base}`,
    close: () =>
      new Promise((closed) => {
        server.close(() => closed());
        server.closeAllConnections();
      }),
  };
}

const [, script, folder = "dist/site"] = process.argv;
if (script && realpathSync(script) === fileURLToPath(import.meta.url)) {
  const port = Number(process.env.PORT ?? 8080);
  const { url } = await serve(folder, { port }).catch((error) => {
    if (error.code !== "EADDRINUSE") throw error;
    console.error(`Port ${port} is taken, so another is used.`);
    return serve(folder);
  });
  console.log(`Rowmill is at ${url}`);
}
