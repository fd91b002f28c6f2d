// The page in Firefox, over WebDriver BiDi. ROWMILL_FIREFOX_MB sets the size of the large download.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { appendFileSync, createReadStream, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { firefoxPath } from "../../scripts/chromium.mjs";
import { serve } from "../../scripts/serve.mjs";
import { closeAll, dist, eventually, folderOf, readings, scratch, shell, unzip, write } from "./harness.mjs";

const executablePath = firefoxPath();

after(closeAll);

test("Firefox previews, converts and downloads", { skip: !executablePath && "Firefox is not on PATH" }, async (t) => {
  const downloads = join(scratch, "downloads");
  mkdirSync(downloads);
  const extraPrefsFirefox = { "browser.download.folderList": 2, "browser.download.dir": downloads };
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, extraPrefsFirefox, timeout: 120_000 });
  const server = await serve(join(dist, "site"));
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);

  const texts = (selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent));
  const press = (name) => page.locator(`button::-p-text(${name})`).click();
  const convert = async (paths, name, format) => {
    if (paths.length > 0) await (await page.$("input[type=file]")).uploadFile(...paths);
    if (format) await page.select("#format", format);
    await page.waitForSelector(".workspace[aria-busy=false] [role=tabpanel] table");
    await page.click("#convert");
    await page.waitForSelector("[role=status]:is(.done, .warned, .failed)");
    assert.match((await texts("[role=status]"))[0], /^Done/);
    return join(downloads, name);
  };

  for (const [stem, url] of Object.entries({
    single: pathToFileURL(join(dist, "rowmill.html")).href,
    site: server.url,
  })) {
    await page.goto(url);
    const small = await convert(write({ [`${stem}.csv`]: 'id;note\n007;"é;x"\n' }), `${stem}.tsv`);
    assert.deepEqual(await texts("table[aria-label=Output] td"), ["007", "é;x"]);
    await eventually(() => assert.equal(readFileSync(small, "utf8"), "id\tnote\n007\té;x\n"));
  }

  const saved = (path) =>
    eventually(() => {
      assert.ok(statSync(path).size > 0);
      return readFileSync(path);
    });
  const TABLE = "time,site,flow\n2026-03-01T00:00:00.000Z,north,1.5\n2026-03-01T00:00:00.000Z,south,2.5\n";

  for (const format of ["tsfile", "xlsx", "parquet", "arrow", "jsonl"]) {
    await t.test(`to ${format} and back`, async () => {
      const name = `by-${format}.${format}`;
      const bytes = await saved(await convert(write({ [`by-${format}.csv`]: TABLE }), name, format));
      const back = await saved(await convert(write({ [name]: bytes }), `by-${format}.csv`, "csv"));
      assert.equal(String(back), String(shell(`rowmill convert ${name}`, folderOf({ [name]: bytes }))));
      assert.match(String(back), /^time,site,flow\n.*,north,1\.5\n.*,south,2\.5\n$/);
    });
  }

  await t.test("a batch with a configuration", async () => {
    const files = { "a.csv": TABLE, "b.csv": "flow\n3\n", "only.json": '{"version":1,"select":["flow"]}' };
    const zip = unzip(await saved(await convert(write(files), "results.zip", "csv")));
    assert.deepEqual(zip, { "a.csv": "flow\n1.5\n2.5\n", "b.csv": "flow\n3\n" });
  });

  await t.test("a column renamed, and a row mended in place", async () => {
    await (await page.$("input[type=file]")).uploadFile(...write({ "torn.csv": "a,b\n1,2\n3,4,x\n5,6\n7,8\n" }));
    await page.waitForSelector(".workspace[aria-busy=false] .box.warning");
    await press("Columns");
    await page.locator('[aria-label="Name of b"]').fill("c");
    await convert([], "torn.csv");
    await press("Mend them here");
    await page.locator("form textarea").fill("a,b\n3,4\n");
    await press("Add them to the result");
    assert.equal(String(await saved(join(downloads, "torn(1).csv"))), "a,c\n1,2\n5,6\n7,8\n3,4\n");
  });

  const piece = readings(1e6);
  const [path] = write({ "large.csv": "" });
  const want = createHash("sha256");
  for (let i = 0; i < Number(process.env.ROWMILL_FIREFOX_MB ?? 6); i++) {
    appendFileSync(path, piece);
    want.update(piece.replaceAll(",", "\t"));
  }
  const large = await convert([path], "large.tsv", "tsv");
  t.diagnostic(`${statSync(path).size} bytes. ${await texts("[role=status]")}`);
  await page.close(); // the download must outlive its tab
  await (await browser.newPage()).goto(server.url);
  await eventually(() => assert.equal(statSync(large).size, statSync(path).size));
  const got = createHash("sha256");
  for await (const chunk of createReadStream(large)) got.update(chunk);
  assert.equal(got.digest("hex"), want.digest("hex"));
});
