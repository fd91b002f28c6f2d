import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as user from "./harness.mjs";

test("a dropped CSV is previewed, and downloads as TSV at one click", async (t) => {
  const page = await user.open(t);
  await user.drop(page, { "a.csv": 'id,note\r\n007,"one, ""two"""\r\n1e5,"three\nfour"\r\n' });
  const rows = [
    ["id", "note"],
    ["007", 'one, "two"'],
    ["1e5", "three↵four"],
  ];
  assert.deepEqual(await user.grid(page, "Input"), rows);
  assert.deepEqual(await user.grid(page, "Output"), rows);
  const { name, text } = await user.convert(page);
  assert.deepEqual([name, text], ["a.tsv", 'id\tnote\n007\t"one, ""two"""\n1e5\t"three\nfour"\n']);
  assert.match(await user.status(page, /^Done/), /^Done: 2 rows written in [\d.]+ s\.$/);
  assert.equal((await user.downloadOf(page, () => user.button(page, "Download again").click())).text, text);

  await t.test("the next data replaces it, and is read whole across streams, long records and helpers", async () => {
    const notes = Array.from({ length: 400_000 }, (_, i) => `n${i}\n`.repeat(i % 50_000 === 49_999 ? i : 8));
    const table = (delimiter) =>
      `id${delimiter}note\n${notes.map((note, id) => `${id}${delimiter}"${note}"\n`).join("")}`;
    await user.pick(page, { "large.csv": table(",") });
    assert.ok((await user.convert(page)).text === table("\t"));
    const records = notes.map((note, id) => `${JSON.stringify({ id, note })}\n`);
    assert.ok((await user.convert(page, "jsonl")).text === records.join(""));
  });

  await t.test("pasted text is data too", async () => {
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.evaluate(() => navigator.clipboard.writeText("a\tb\n1\tx\n"));
    await page.keyboard.press("ControlOrMeta+V");
    const { name, text } = await user.convert(page, "jsonl");
    assert.deepEqual([name, text], ["pasted.jsonl", '{"a":1,"b":"x"}\n']);
  });
});

test("a drop and a click made before the engine has loaded are carried out", async (t) => {
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const prepare = (page) => page.route("**/*.wasm", (route) => held.then(() => route.continue()));
  const page = await user.open(t, { prepare });
  await user.drop(page, { "a.csv": "a,b\n1,2\n" });
  assert.equal(await user.format(page).inputValue(), "tsv");
  await user.format(page).selectOption("json");
  await user.clickConvert(page);
  await user.status(page, /^Converting/);
  assert.deepEqual(JSON.parse((await user.downloadOf(page, release)).text), [{ a: 1, b: 2 }]);
});

test("rejected rows are announced, explained and downloaded, and can be fed again", async (t) => {
  const page = await user.open(t);
  await user.pick(page, { "a.csv": "id,n\n1,2\n3,4,surplus\n5,6\n7,8\n" });
  await page.getByText("1 row near the start will be rejected").waitFor();
  await user.tab(page, "Columns");
  await page.getByLabel("Name of n").fill("count");
  assert.equal((await user.convert(page, "csv")).text, "id,count\n1,2\n5,6\n7,8\n");
  await user.status(page, /^Done, with 1 row rejected: 3 rows written/);
  assert.match(await page.getByRole("alert").textContent(), /^1 row was rejected and is not in the result\./);
  assert.deepEqual(await page.getByRole("region", { name: "Rejected rows" }).getByRole("cell").allTextContents(), [
    "3",
    "surplus",
    "The row has 3 fields, but the table has 2 columns",
    "Quote any value that holds the delimiter, or widen the table with “Column count” set to 3",
  ]);
  const { name, text } = await user.downloadOf(page, () => user.button(page, "Download rejected rows").click());
  assert.deepEqual([name, text], ["a.rejected.csv", "id,n\n3,4,surplus\n"]);

  await user.pick(page, { [name]: "id,n\n3,4\n" });
  assert.equal((await user.convert(page)).text, "id,count\n3,4\n");
});

test("every sample converts", async (t) => {
  const page = await user.open(t);
  const results = ["orders.tsv", "events.csv", "pumps.tsfile", "pumps.csv", "ferries.jsonl", "results.zip"];
  for (const [i, result] of results.entries()) {
    await page.getByRole("list", { name: "Or try a sample" }).getByRole("button").nth(i).click();
    assert.equal((await user.convert(page)).name, result);
    await user.button(page, "Start over").click();
  }

  await t.test("and the user's own data replaces one", async () => {
    await user.button(page, /^Apply a configuration/).click();
    await user.grid(page, "Output");
    await user.pick(page, { "a.csv": "a,b\n1,2\n" });
    assert.equal((await user.convert(page, "tsv")).text, "a\tb\n1\t2\n");
  });
});

const corpus = join(user.root, "../shared/corpus");

test("real files convert with no options", { skip: !existsSync(corpus) && `${corpus} is absent` }, async (t) => {
  const page = await user.open(t);
  const tables = async (folder) => {
    const names = readdirSync(join(corpus, folder));
    await user.pick(
      page,
      names.map((name) => join(corpus, folder, name)),
    );
    await user.format(page).selectOption("tsv");
    const zip = user.unzip((await user.downloadOf(page, () => user.clickConvert(page))).bytes);
    return { names, zip, status: await user.status(page, /^(Done|Incomplete)/) };
  };
  const [raw, clean] = [await tables("csv"), await tables("clean")];
  assert.match(raw.status, /^Done/);
  // The labels ignore blank rows, spaces around cells and trailing empty cells.
  const essence = (text = "") =>
    text
      .replace(/ *([\t\n"]) */g, "$1")
      .replace(/\t*\n[\t\n]*(?=\n|$)|\t+(?=\n)/g, "")
      .trim();
  const results = clean.names.map((name) => name.replace(/\.csv$/i, ".tsv"));
  const wrong = results.filter((name) => !raw.zip[name] || essence(raw.zip[name]) !== essence(clean.zip[name]));
  assert.ok(wrong.length <= 1, `these differ from their clean tables: ${wrong}`);
});
