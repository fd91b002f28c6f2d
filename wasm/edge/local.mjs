// Runs the built Worker in workerd on localhost, for `npm run edge`, tests and benchmarks.
// As a command: node wasm/edge/local.mjs, on $PORT or 8787, with the ROWMILL_* variables as bindings.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Miniflare } from "miniflare";

/**
 * Starts the Worker of a built folder, with its site if that is built too.
 * @param {string} dist
 * @param {{ port?: number, bucket?: boolean, bindings?: Record<string, string>, inspectorPort?: number }} [options]
 * `bucket` binds a temporary R2 bucket.
 * @returns {Promise<{ url: string, directUrl: string, miniflare: Miniflare, close(): Promise<void> }>}
 * `directUrl` reaches the Worker past Miniflare's own routing, which serves the site.
 */
export async function startWorker(dist, { port = 0, bucket = false, bindings = {}, inspectorPort } = {}) {
  const [edge, site] = [resolve(dist, "edge"), resolve(dist, "site")];
  const settings = JSON.parse(readFileSync(new URL("wrangler.json", import.meta.url), "utf8"));
  const miniflare = new Miniflare({
    name: settings.name,
    compatibilityDate: settings.compatibility_date,
    compatibilityFlags: settings.compatibility_flags,
    modulesRoot: edge,
    modules: [
      { type: "ESModule", path: join(edge, "worker.js") },
      { type: "CompiledWasm", path: join(edge, "rowmill.wasm") },
    ],
    assets: existsSync(site) ? { directory: site, routerConfig: { has_user_worker: true } } : undefined,
    r2Buckets: bucket ? ["ROWMILL_BUCKET"] : [],
    bindings: { ROWMILL_PUBLIC: "true", ...bindings }, // only this machine can reach it
    host: "127.0.0.1",
    port,
    inspectorPort,
    unsafeDirectSockets: [{ host: "127.0.0.1", port: 0 }],
    cf: false, // or it would fetch sample data for `request.cf`
  });
  const url = (await miniflare.ready).href;
  return { url, directUrl: (await miniflare.unsafeGetDirectURL()).href, miniflare, close: () => miniflare.dispose() };
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const variables = Object.entries(process.env).filter(([name]) => /^ROWMILL_(TOKEN|ORIGINS|PATIENCE)$/.test(name));
  const { url } = await startWorker(process.env.ROWMILL_DIST ?? "dist", {
    port: Number(process.env.PORT ?? 8787),
    bucket: process.argv.includes("--r2"),
    bindings: /** @type {Record<string, string>} */ (Object.fromEntries(variables)),
  });
  console.log(`Rowmill's Worker is at ${url}`);
}
