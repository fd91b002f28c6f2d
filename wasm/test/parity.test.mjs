// One table of cases, which must give the same bytes through the command, the library, the page and the Worker.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { serve } from "../../scripts/serve.mjs";
import * as web from "../../web/test/harness.mjs";
import { startWorker } from "../edge/local.mjs";
import { dist, nodeEntry, readings, root } from "./fixtures.mjs";

const fixture = (path) => ({ [basename(path)]: readFileSync(join(root, "testdata", path)) });
const configured = (...names) => Object.assign({}, ...names.map((name) => fixture(`configs/${name}`)));
const orders = { "orders.csv": 'id,note,price\n007,"two\nlines, ""quoted""",1.50\n8,=1+1,-3.5\n9,Zoë,\n' };
const recipe = (fields) => ({ "recipe.json": JSON.stringify({ version: 1, ...fields }) });

/** Each case is its name, the output format, and files: the input, then configurations. */
const cases = [
  ...["csv", "tsv", "excel-csv", "json", "jsonl", "xlsx", "parquet", "arrow"].map((to) => [`CSV to ${to}`, to, orders]),
  ["many blocks to TsFile", "tsfile", { "readings.csv": readings(200_000) }],
  ["TSV", "csv", { "parts.tsv": "part\tnote\nbolt\tM6, zinc\nnut\t\n" }],
  ["GBK", "tsv", fixture("inputs/gbk.csv")],
  ["JSON with late keys", "csv", fixture("inputs/json-late-keys.json")],
  ["JSON Lines", "json", { "events.jsonl": '{"a":{"b":1},"c":[1,2]}\n{"a":{"b":2.50},"d":null}\n' }],
  ["a TsFile table", "jsonl", fixture("tsfile/v4-table-all-types.tsfile")],
  ["a TsFile tree", "csv", fixture("tsfile/v3-tree.tsfile")],
  ["gzip with a late type", "jsonl", { "late.csv.gz": gzipSync(`${readings(60_000)}1,d,high\n`) }],
  ["rejected rows", "tsv", { "ragged.csv": `${readings(50)}1,2,3,4,5\n6,d,7\n` }],
  ["a Recipe", "json", { ...orders, ...recipe({ select: ["price", "id"] }) }],
  [
    "a pivot",
    "csv",
    { "long.csv": "at,tag,value\n1,a,1.5\n1,b,x\n2,a,2.5\n", ...recipe({ shape: { pivot: "tag=value" } }) },
  ],
  ["GeoMesa", "csv", configured("buoys.csv", "buoys.conf", "buoys.spec")],
  ["a csv2tsfile schema", "tsfile", configured("pumps.csv", "pumps.schema")],
  ["a flat file feed", "csv", configured("feed.txt", "feed.xml")],
  ["Monad", "csv", configured("alarms.json", "monad.json")],
  ["Atoti", "jsonl", configured("risk.csv", "overrides.java")],
];

const library = await import(nodeEntry);
const [worker, server] = await Promise.all([startWorker(dist), serve(dist)]);
after(() => Promise.all([worker.close(), server.close(), web.closeAll()]));

const bytesOf = (blobs) => Promise.all(blobs.map(async (blob) => Buffer.from(await blob.arrayBuffer())));
const fileOf = (path) => new File([readFileSync(path)], basename(path));

/** Each way in returns the result, then any rejected rows. */
function byCommand(to, [input, ...configs]) {
  const folder = join(dirname(input), "out");
  mkdirSync(folder);
  const places = ["-o", join(folder, "1"), "--rejects", join(folder, "2")];
  const args = ["convert", input, "--to", to, ...places, ...configs.flatMap((path) => ["--config", path])];
  const { status, stderr } = spawnSync(join(dist, "bin", "rowmill"), args);
  assert.ok(status === 0 || status === 3, String(stderr));
  return ["1", "2"]
    .filter((name) => readdirSync(folder).includes(name))
    .map((name) => readFileSync(join(folder, name)));
}

async function byNode(to, paths) {
  const [input, ...configs] = paths.map(fileOf);
  return bytesOf((await library.convert(input, { to, configs, rejects: true })).files.map((file) => file.blob));
}

async function byWorker(to, [input, ...configs]) {
  const body = new FormData();
  for (const path of configs) body.append("config", fileOf(path));
  body.append("file", fileOf(input));
  const headers = { connection: "close" };
  const response = await fetch(`${worker.directUrl}convert?to=${to}&on-error=reject`, {
    method: "POST",
    body,
    headers,
  });
  if (!response.ok) assert.fail(await response.text());
  const parts = await response.formData();
  return bytesOf([...parts.getAll("result"), ...parts.getAll("rejects")]);
}

/** A page that has the library in a plain module script. */
const BARE_PAGE = `<input type="file" multiple><script type="module">
  import { convert } from "./lib/index.js";
  const urlOf = (blob) => new Promise((read) => {
    Object.assign(new FileReader(), { onload: ({ target }) => read(target.result) }).readAsDataURL(blob);
  });
  window.run = async (to) => {
    const [input, ...configs] = document.querySelector("input").files;
    const report = await convert(input, { to, configs, rejects: true });
    return Promise.all(report.files.map((file) => urlOf(file.blob))).finally(report.dispose);
  };
</script>`;

async function byBrowser(page, to, paths) {
  await web.pick(page, paths);
  const urls = await page.evaluate((to) => window.run(to), to);
  return urls.map((url) => Buffer.from(url.split(",")[1], "base64"));
}

async function byPage(page, to, paths, hasRejects) {
  await page.reload();
  await web.pick(page, paths);
  await web.settled(page);
  const downloads = [await web.convert(page, to)];
  if (hasRejects) downloads.push(await web.downloadOf(page, () => web.button(page, /rejected/i).click()));
  return downloads.map((download) => download.bytes);
}

test("every way in gives the same bytes", async (t) => {
  const prepare = (page) =>
    page.route(server.url, (route) => route.fulfill({ contentType: "text/html", body: BARE_PAGE }));
  const [bare, page] = await Promise.all([web.open(t, { url: server.url, prepare }), web.open(t)]);
  for (const [name, to, files] of cases) {
    await t.test(name, async () => {
      const paths = web.write(files);
      const want = byCommand(to, paths);
      assert.deepEqual(
        want.map((bytes) => bytes.length > 0),
        name === "rejected rows" ? [true, true] : [true],
      );
      const ways = {
        Node: byNode(to, paths),
        Worker: byWorker(to, paths),
        browser: byBrowser(bare, to, paths),
        page: byPage(page, to, paths, want.length > 1),
      };
      await Promise.allSettled(Object.values(ways));
      for (const [way, result] of Object.entries(ways)) {
        const got = await result;
        assert.ok(got.length === want.length && got.every((bytes, i) => bytes.equals(want[i])), `${way} differs`);
      }
    });
  }
});
