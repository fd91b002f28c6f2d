// Containers, files of several tables, and shapes.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { makeZip } from "client-zip";
import * as user from "./harness.mjs";

const { field } = user;

const zipOf = async (files) =>
  Buffer.from(
    await new Response(makeZip(Object.entries(files).map(([name, input]) => ({ name, input })))).arrayBuffer(),
  );

test("formats and shapes", async (t) => {
  const page = await user.open(t);
  const start = user.scenes(t, page);
  const TABLE = "id,size\n007,1.5\n008,2.5\n";

  for (const format of ["xlsx", "parquet", "arrow"]) {
    await start(`${format} is written and read`, { "a.csv": TABLE }, async () => {
      const { name, bytes } = await user.convert(page, format);
      await user.pick(page, { [name]: bytes });
      assert.deepEqual([name, (await user.convert(page, "csv")).text], [`a.${format}`, TABLE]);
    });
  }

  const zip = { "both.zip": await zipOf({ "a.csv": "k,x\n1,2\n", "b.csv": "k,y\n3,4\n" }) };
  await start("a zip's files are previewed, converted apart or merged, and chosen", zip, async () => {
    await field(page, "Showing").selectOption({ index: 1 });
    assert.deepEqual((await user.grid(page, "Output"))[0], ["k", "y"]);
    assert.deepEqual(Object.values(user.unzip((await user.convert(page, "csv")).bytes)), ["k,x\n1,2\n", "k,y\n3,4\n"]);
    await page.getByLabel("Results").selectOption("One merged file");
    assert.equal((await user.convert(page)).text, "k,x,y\n1,2,\n3,,4\n");
    await field(page, "Sheet or table").selectOption("b.csv");
    assert.equal((await user.convert(page)).text, "k,y\n3,4\n");
  });

  const sheet = (name, value) =>
    `<worksheet><sheetData><row><c t="inlineStr"><is><t>${name}</t></is></c></row><row><c><v>${value}</v></c></row></sheetData></worksheet>`;
  const OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const link = (id, type, target) => `<Relationship Id="${id}" Type="${OFFICE}/${type}" Target="${target}"/>`;
  const book = await zipOf({
    "[Content_Types].xml": "<Types/>",
    "_rels/.rels": `<Relationships>${link("w", "officeDocument", "xl/workbook.xml")}</Relationships>`,
    "xl/workbook.xml": `<workbook xmlns:r="${OFFICE}"><sheets><sheet name="Rain" r:id="a"/><sheet name="Sun" r:id="b"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${link("a", "worksheet", "a.xml")}${link("b", "worksheet", "b.xml")}</Relationships>`,
    "xl/a.xml": sheet("mm", 1.5),
    "xl/b.xml": sheet("hours", 7),
  });
  await start("a workbook gives a file for each sheet, or the chosen one", { "weather.xlsx": book }, async () => {
    const all = user.unzip((await user.convert(page, "csv")).bytes);
    assert.deepEqual(all, { "weather.Rain.csv": "mm\n1.5\n", "weather.Sun.csv": "hours\n7\n" });
    for (const name of ["Sun", "Rain"]) {
      await field(page, "Sheet or table").selectOption(name);
      assert.equal((await user.convert(page)).text, all[`weather.${name}.csv`]);
    }
  });

  await t.test("a server's data folder is one input, whose later rows win", async (t) => {
    t.after(() => user.button(page, "Start over").click());
    const tsfile = (rows) =>
      user.shell(
        "rowmill convert a.csv --to tsfile --table pumps --tags site --epoch ms",
        user.folderOf({ "a.csv": `time,site,flow\n${rows}` }),
      );
    const files = {
      "data/sequence/plant/1/0/1767225600000-1-0-0.tsfile": tsfile("1000,n,1.5\n2000,n,2.5\n"),
      "data/unsequence/plant/1/0/1767225600001-2-0-0.tsfile": tsfile("2000,n,9.5\n"),
    };
    await user.drop(page, [join(user.folderOf(files), "data")]);
    assert.deepEqual(await user.chips(page), ["data"]);
    const { name, text } = await user.convert(page, "csv");
    assert.equal(text, "time,site,flow\n1000,n,1.5\n2000,n,9.5\n");
    const results = await user.commandResults(page, files);
    assert.deepEqual(
      Object.entries(results).map(([name, bytes]) => [name, String(bytes)]),
      [[name, text]],
    );
    await user.tab(page, "Chart");
    await page.getByText(/^2 rows, /).waitFor();
  });

  const tables = {
    "plant.lp": "pump,site=n flow=1.5 1767225600000000000\nvalve,site=n open=true 1767225600000000000\n",
  };
  await start("a column that only one table has is renamed", tables, async () => {
    await user.tab(page, "Columns");
    await field(page, "Name of flow").fill("rate");
    const results = Object.values(user.unzip((await user.convert(page, "csv")).bytes));
    assert.deepEqual(
      results.map((text) => text.split("\n")[0]),
      ["time,site,rate", "time,site,open"],
    );
  });

  await start("a table is unpivoted and pivoted back", { "a.csv": "day,rain,sun\nmon,1,2\ntue,3,4\n" }, async () => {
    await user.tab(page, "Shape");
    await field(page, "Unpivot rain").check();
    await field(page, "Unpivot sun").check();
    assert.deepEqual((await user.grid(page, "Output")).slice(0, 3).map(String), [
      "day,name,value",
      "mon,rain,1",
      "mon,sun,2",
    ]);
    await field(page, "Names from").selectOption("day");
    await field(page, "Values from").selectOption("value");
    assert.equal((await user.convert(page, "csv")).text, "name,mon,tue\nrain,1,3\nsun,2,4\n");
  });

  await start("an array is exploded", { "a.jsonl": '{"id":1,"tags":["a","b"]}\n{"id":2,"tags":["c"]}\n' }, async () => {
    await user.tab(page, "Shape");
    await field(page, "Explode tags").check();
    assert.deepEqual((await user.grid(page, "Output")).map(String), ["id,tags", "1,a", "1,b", "2,c"]);
  });

  const hourly = { "a.json": '{"hourly":{"time":["2026-03-01T00:00","2026-03-01T01:00"],"temp":[1.5,2.5]}}' };
  await start("the shape of a JSON answer is taken in one click", hourly, async () => {
    await page.locator(".question button").click();
    assert.match(
      (await user.convert(page, "csv")).text,
      /^\S*time,\S*temp\n2026-03-01T00:00,1\.5\n2026-03-01T01:00,2\.5\n$/,
    );
  });

  await start("every setting of the engine has a control", { "a.csv": TABLE }, async () => {
    await user.button(page, "All settings").click();
    const flags = String(user.shell("rowmill inspect --help"))
      .match(/^ +--[a-z-]+/gm)
      .map((flag) => flag.trim());
    const ofTheCommand = ["--config", "--converter", "--threads", "--like", "--to"];
    assert.equal(await page.locator(".setting").count(), flags.filter((flag) => !ofTheCommand.includes(flag)).length);
  });
});
