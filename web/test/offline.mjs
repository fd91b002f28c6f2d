import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { serve } from "../../scripts/serve.mjs";
import * as user from "./harness.mjs";

const site = join(user.dist, "site");

test("the site updates as a whole, and works with its server gone", async (t) => {
  const copy = join(user.scratch, "site");
  cpSync(site, copy, { recursive: true });
  const server = await serve(copy, { base: "/deep/er/" });
  t.after(server.close);
  let page = await user.open(t, { url: server.url, serviceWorkers: "allow" });
  const context = page.context();
  await user.eventually(async () => assert.ok(await page.evaluate(() => navigator.serviceWorker.controller !== null)));
  const { errors, data } = await (await context.newCDPSession(page)).send("Page.getAppManifest");
  assert.deepEqual([errors, JSON.parse(data).start_url], [[], "./"]);

  const change = (name, from, to) =>
    writeFileSync(join(copy, name), readFileSync(join(copy, name), "utf8").replace(from, to));
  change("index.html", /<title>[^<]*/, "<title>Second");
  change("sw.js", /"[0-9a-f]{10}"/, '"second"');
  await page.reload();
  await page.getByText("A new version is ready.").waitFor();
  assert.match(await page.title(), /^Rowmill/);

  await server.close();
  await user.eventually(async () => {
    await page.close();
    page = await context.newPage();
    await page.goto(server.url);
    assert.equal(await page.title(), "Second");
  });
  assert.equal((await page.evaluate(() => caches.keys())).length, 1);
  await user.pick(page, { "a.csv": "a,b\n1,2\n" });
  assert.equal((await user.convert(page)).text, "a\tb\n1\t2\n");
});

test("the site works on a host that knows no media type for wasm", async (t) => {
  const untyped = (route) =>
    route.fulfill({ path: join(site, basename(route.request().url())), contentType: "application/octet-stream" });
  const page = await user.open(t, { prepare: (page) => page.route("**/*.wasm", untyped) });
  await user.pick(page, { "a.csv": "a,b\n1,2\n" });
  assert.equal((await user.convert(page)).text, "a\tb\n1\t2\n");
});

function refuseReading() {
  Blob.prototype.arrayBuffer = () => Promise.reject(new DOMException("refused", "NotReadableError"));
}

for (const [where, prepare] of [
  ["from file://", undefined],
  ["where workers can read no Blob, as in WebKit", (page) => user.inWorkers(page, refuseReading)],
]) {
  test(`the one-file page converts ${where}`, async (t) => {
    const page = await user.open(t, { url: pathToFileURL(join(user.dist, "rowmill.html")).href, prepare });
    const large = user.readings(5e6);
    await user.pick(page, { "large.csv": large, "small.csv": "a,b\n1,2\n" });
    assert.deepEqual((await user.grid(page, "Output"))[0], ["time", "device", "value"]);
    const zip = user.unzip((await user.convert(page)).bytes);
    assert.ok(zip["large.tsv"] === large.replaceAll(",", "\t"));
    assert.equal(zip["small.tsv"], "a\tb\n1\t2\n");
  });
}

test("a drop needs at most 100 kB of the site", () => {
  const needed = readdirSync(site).filter((name) => !name.endsWith(".wasm"));
  const bytes = needed.reduce((sum, name) => sum + gzipSync(readFileSync(join(site, name))).length, 0);
  assert.ok(bytes <= 100_000, `${bytes} bytes`);
});

test("the one-file page takes a folder, dropped or chosen", async (t) => {
  const page = await user.open(t, { url: pathToFileURL(join(user.dist, "rowmill.html")).href });
  const folder = join(
    user.folderOf({ "in/a.csv": "k\n1\n", "in/deep/b.csv": "k\n2\n", "in/.hidden/c.csv": "k\n" }),
    "in",
  );
  for (const bring of [() => user.drop(page, [folder]), () => user.choose(page, "Choose a folder", folder)]) {
    await bring();
    await user.status(page, /^Ready/);
    assert.deepEqual(user.unzip((await user.convert(page)).bytes), { "in/a.tsv": "k\n1\n", "in/deep/b.tsv": "k\n2\n" });
    await user.button(page, "Start over").click();
  }
});
