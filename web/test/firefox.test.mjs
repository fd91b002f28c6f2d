// The page in Firefox, over WebDriver BiDi. ROWMILL_FIREFOX_MB sets the size of the large download.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { appendFileSync, createReadStream, existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { serve } from "../../scripts/serve.mjs";
import { closeAll, dist, eventually, readings, scratch, write } from "./harness.mjs";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => [join(folder, "firefox-esr"), join(folder, "firefox")])
  .find((path) => existsSync(path));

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
  const convert = async (paths, name) => {
    await (await page.$("input[type=file]")).uploadFile(...paths);
    await page.waitForSelector(".workspace[aria-busy=false] table[aria-label=Output]");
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

  const piece = readings(1e6);
  const [path] = write({ "large.csv": "" });
  const want = createHash("sha256");
  for (let i = 0; i < Number(process.env.ROWMILL_FIREFOX_MB ?? 6); i++) {
    appendFileSync(path, piece);
    want.update(piece.replaceAll(",", "\t"));
  }
  const large = await convert([path], "large.tsv");
  t.diagnostic(`${statSync(path).size} bytes. ${await texts("[role=status]")}`);
  await page.close(); // the download must outlive its tab
  await (await browser.newPage()).goto(server.url);
  await eventually(() => assert.equal(statSync(large).size, statSync(path).size));
  const got = createHash("sha256");
  for await (const chunk of createReadStream(large)) got.update(chunk);
  assert.equal(got.digest("hex"), want.digest("hex"));
});
