// What the page shows is what it writes.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import * as user from "./harness.mjs";

const { field } = user;

const PLANT = "Time,Site,Pump,Flow\n2026-03-01T00:00Z,n,a,1.5\n2026-03-01T00:00Z,n,b,2.5\n2026-03-01T00:00Z,s,a,3.5\n";

const headerOf = ({ name, bytes }) =>
  String(user.shell(`rowmill convert ${name}`, user.folderOf({ [name]: bytes }))).split("\n")[0];
const roles = async (page, ...names) => {
  await user.settled(page);
  return Promise.all(names.map((name) => field(page, `Role of ${name}`).inputValue()));
};

test("the columns of a TsFile", async (t) => {
  const page = await user.open(t);
  const start = user.scenes(t, page);

  await start("a tag that is moved moves in the file", { "a.csv": PLANT }, async () => {
    await user.format(page).selectOption("tsfile");
    await field(page, "Tags").fill("site,pump");
    await user.tab(page, "Columns");
    assert.deepEqual(await roles(page, "Site", "Pump", "Flow"), ["tag", "tag", "field"]);
    await user.button(page, "Move up").nth(2).click();
    assert.equal((await user.grid(page, "Output"))[0].join(), "time,pump,site,flow");
    const file = await user.convert(page);
    assert.equal(headerOf(file), "time,pump,site,flow");

    await user.pick(page, { "b.tsfile": file.bytes });
    await user.status(page, /^Ready/);
    await field(page, "Write site").uncheck();
    assert.equal(headerOf(await user.convert(page)), "time,pump,flow");
  });

  await start("the time column set to Field is not the time", { "a.csv": PLANT }, async () => {
    await user.format(page).selectOption("tsfile");
    await user.tab(page, "Columns");
    await user.settled(page);
    await field(page, "Role of Time").selectOption("Field");
    await user.clickConvert(page);
    await user.status(page, /^Needs an answer: A TsFile needs a time/);
    assert.deepEqual(await roles(page, "Time"), ["field"]);
    await user.button(page, "Time").click();
    assert.equal(headerOf(await user.convert(page)), "time,site,pump,flow");
  });

  const doubtful = { "a.csv": PLANT.replaceAll("2026-03-01T00:00Z", "03/04/2026") };
  await start("an edit under a question or a half-typed expression keeps the rest", doubtful, async () => {
    await user.format(page).selectOption("tsfile");
    await user.tab(page, "Columns");
    await page.locator(".question").waitFor();
    await field(page, "Name of a new column").fill("loud");
    await user.button(page, "Add column").click();
    await field(page, "loud =").fill("uppercase($Si");
    await user.settled(page);
    await field(page, "Role of loud").selectOption("Tag");
    await user.button(page, "Move up").nth(2).click();
    await field(page, "loud =").fill("uppercase($Site)");
    await user.button(page, /3 April/).click();
    assert.equal(headerOf(await user.convert(page)), "time,pump,site,loud,flow");
  });

  const row = (i, pump) => `${1767225600000 + i},${pump},${i}.5\n`;
  const late = (rows) =>
    `time,pump,flow\n${Array.from({ length: rows + 100 }, (_, i) => (i < rows ? row(i, 1) : row(i - 100, 2))).join("")}`;
  const tagsShown = async () => {
    await user.settled(page);
    return page.getByRole("table", { name: "Output" }).locator("th:has(.tag) .name").allTextContents();
  };
  await start("a late tag is in the preview", { "a.csv": late(20_000) }, async () => {
    await user.format(page).selectOption("tsfile");
    assert.deepEqual(await tagsShown(), ["pump"]);
  });

  await start(
    "in a large file it is warned of, and shown once the file has been read",
    { "a.csv": late(400_000) },
    async () => {
      await user.format(page).selectOption("tsfile");
      assert.deepEqual(await tagsShown(), []);
      await page.getByText("Later ones may add a column or a tag").waitFor();
      await user.convert(page);
      assert.deepEqual(await tagsShown(), ["pump"]);
    },
  );
});

test("results and their jobs", async (t) => {
  const page = await user.open(t, { timezoneId: "Asia/Tokyo" });
  const start = user.scenes(t, page);
  const TABLE = "name,age\nann,3\n";

  await start("a result goes when its job changes, and is back when that is undone", { "a.csv": TABLE }, async () => {
    await user.convert(page);
    for (const [alter, restore] of [
      [() => user.format(page).selectOption("json"), () => user.format(page).selectOption("tsv")],
      [() => user.pick(page, { "b.csv": TABLE }), () => user.button(page, "Undo").click()],
      [() => field(page, "Header row").selectOption("No")],
    ]) {
      await user.button(page, "Download again").waitFor();
      await alter();
      await user.status(page, /^Ready/);
      assert.equal(await user.button(page, "Download again").count(), 0);
      await restore?.();
    }
  });

  await start("a configuration beats an earlier recipe and edit", { "a.csv": TABLE }, async () => {
    await user.tab(page, "Recipe");
    const recipe = { version: 1, rename: { name: "who" }, output: { format: "csv", delimiter: ";" } };
    await user.choose(page, "Import a recipe", user.write({ "mine.json": JSON.stringify(recipe) }));
    await user.tab(page, "Columns");
    await field(page, "Keep rows where").fill("$name == 'bob'");
    await user.pick(page, {
      "later.json": JSON.stringify({ version: 1, filter: "$name == 'ann'", output: { delimiter: "|" } }),
    });
    await page.getByText("The configuration replaces 1 setting of yours.").waitFor();
    assert.deepEqual(await user.chips(page), ["a.csv", "mine", "later.json"]);
    assert.equal((await user.convert(page)).text, "who|age\nann|3\n");
  });

  await start("settings are not converted as data", { "a.csv": TABLE, "b.json": '{"select":["name"]}' }, async () => {
    await user.clickConvert(page);
    await user.status(page, /^Needs an answer: Is b\.json settings or data\?/);
    await user.button(page, "Settings").click();
    assert.equal((await user.convert(page, "csv")).text, "name\nann\n");
    await user.button(page, "Use as data").click();
    assert.deepEqual(Object.keys(user.unzip((await user.convert(page)).bytes)), ["a.csv", "b.csv"]);
  });

  await start("nor are they with a slip in them", { "a.csv": TABLE, "b.json": '{"delimeter":"|"}' }, async () => {
    await user.clickConvert(page);
    assert.match(await user.status(page, /^Failed/), /delimeter/);
  });

  const settings = (column) => JSON.stringify({ version: 1, select: [column] });
  const [path] = user.write({ "b.json": settings("name") });
  await start("nor once they have been edited on disk", [path], async () => {
    writeFileSync(path, settings("age"));
    await user.pick(page, { "a.csv": TABLE });
    assert.equal((await user.convert(page, "csv")).text, "name\nann\n");
    await user.pick(page, [path]);
    await page.getByText("The earlier b.json was replaced.").waitFor();
    assert.equal((await user.convert(page)).text, "age\n3\n");
  });

  await t.test("the command gives a batch's folders, columns and instants", async () => {
    const files = {
      "in/a.csv": "time,z,junk\n2026-03-01 06:00,1.5,x\n",
      "in/deep/b.csv": "time,b\n2026-03-01 07:00,2.5\n",
    };
    await user.drop(page, [join(user.folderOf(files), "in")]);
    await user.tab(page, "Columns");
    await field(page, "Write junk").uncheck();
    await user.tab(page, "Settings");
    await user.button(page, "All settings").click();
    await field(page, "Sort columns").selectOption("Yes");
    for (const format of ["csv", "tsfile"]) {
      const zip = user.unzip((await user.convert(page, format)).bytes);
      const results = Object.entries(await user.commandResults(page, files));
      assert.deepEqual(Object.fromEntries(results.map(([name, bytes]) => [name, String(bytes)])), zip);
      if (format === "csv") assert.equal(zip["in/deep/b.csv"], "b,time,z\n2.5,2026-03-01 07:00,\n");
    }
    await user.button(page, "Start over").click();
  });

  const mixed = { "de.csv": "k;v\na;1,250\nb;2,500\n", "us.csv": "k,v\na,1.250\nb,3.5\n" };
  await start("an answer for one file of a batch leaves alone another that needs none", mixed, async () => {
    await user.format(page).selectOption("jsonl");
    await field(page, "Decimal mark").selectOption("comma");
    const zip = user.unzip((await user.convert(page)).bytes);
    const firsts = Object.values(zip).map((text) => JSON.parse(text.split("\n")[0]).v);
    assert.deepEqual(firsts, [1.25, 1.25]);
    const results = await user.commandResults(page, mixed);
    assert.deepEqual(Object.values(results).map(String), Object.values(zip));
  });

  await start("a result that may be split is not saved to one file", { "a.csv.gz": gzipSync(TABLE) }, async () => {
    await user.button(page, "Save to a file…").waitFor();
    await user.format(page).selectOption("excel-csv");
    await user.button(page, "Save to a folder…").waitFor();
  });
});
