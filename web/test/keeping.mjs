// The page keeps what it was given.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import * as user from "./harness.mjs";

const { field } = user;

test("files", async (t) => {
  const page = await user.open(t);
  const start = user.scenes(t, page);

  await start("a second file or folder of one name stands beside the first", { "export.csv": "k\n1\n" }, async () => {
    await user.pick(page, { "export.csv": "k\n2\n" });
    for (const k of [3, 4]) {
      await user.settled(page);
      await user.drop(page, [join(user.folderOf({ "logs/a.csv": `k\n${k}\n` }), "logs")]);
      await user.status(page, new RegExp(`^Ready: ${k} files`));
    }
    assert.deepEqual(user.unzip((await user.convert(page)).bytes), {
      "export.tsv": "k\n1\n",
      "export (2).tsv": "k\n2\n",
      "logs/a.tsv": "k\n3\n",
      "logs (2)/a.tsv": "k\n4\n",
    });
  });

  await start("a removal and a fresh start can be undone", { "a.csv": "k\n1\n", "b.csv": "k\n2\n" }, async () => {
    await user.button(page, "Remove").first().click();
    await user.button(page, "Start over").click();
    await user.button(page, "Undo").click();
    assert.deepEqual(await user.chips(page), ["b.csv"]);
    await user.button(page, "Undo").click();
    assert.deepEqual(await user.chips(page), ["a.csv", "b.csv"]);
  });

  await start("a refused file makes way", { "report.pdf": "%PDF-1.7\n\0\0" }, async () => {
    await user.pick(page, { "a.csv": "k\n1\n" });
    assert.equal((await user.convert(page)).name, "a.tsv");
  });

  await t.test("a broken file of a merge is named, and is left out or mended alone", async () => {
    const files = { "in/a.csv": "k\n1\n", "in/deep/b.csv": "%PDF-1.7\n\0\0", "in/c.csv": "k\n3\n" };
    await user.drop(page, [join(user.folderOf(files), "in")]);
    await page.getByLabel("Results").selectOption("One merged file");
    await user.clickConvert(page);
    await user.status(page, /^Failed/);
    await user.button(page, "Leave out in/deep/b.csv").click();
    assert.equal((await user.convert(page)).text, "k\n1\n3\n");
    await user.button(page, "Undo").click();
    await user.pick(page, { "b.csv": "k\n2\n" });
    assert.equal((await user.convert(page)).text, "k\n1\n3\n2\n");
  });
});

test("settings and recipes", async (t) => {
  const page = await user.open(t);
  const start = user.scenes(t, page);
  const save = async (name) => {
    await user.tab(page, "Recipe");
    await field(page, "Recipe name").fill(name);
    await user.button(page, "Save").click();
    await page.getByText(/^Saved “/).waitFor();
  };
  const saved = () => page.getByRole("list", { name: "Saved recipes" }).locator("bdi").allTextContents();

  await start("a slip is undone alone", { "a.csv": "k,v\n1,2\n" }, async () => {
    await user.button(page, "All settings").click();
    await field(page, "Rows per file").fill("x");
    await field(page, "Write a header").selectOption("No");
    await user.button(page, "Undo “Rows per file”").click();
    assert.equal((await user.convert(page)).text, "1\t2\n");
  });

  const two = { "a.csv": "k,x\n1,2\n", "b.csv": "k,y\n3,4\n" };
  await start("a recipe holds the batch's header, and replaces no other", two, async () => {
    await page.getByLabel("The same columns in every file").check();
    await save("Mine");
    await user.choose(page, "Import a recipe", user.write({ "Mine.recipe.json": '{"version":1,"drop":["k"]}' }));
    await user.eventually(async () => assert.deepEqual(await saved(), ["Mine", "Mine (2)"]));
    await save("Mine");
    assert.deepEqual(await saved(), ["Mine", "Mine (2)", "Mine (3)"]);

    await page.reload();
    await user.button(page, "Open").first().click();
    await user.pick(page, two);
    assert.equal(user.unzip((await user.convert(page)).bytes)["b.tsv"], "k\tx\ty\n3\t\t4\n");
  });

  await start("a recipe that is opened after a conversion waits for its data", { "c.csv": "k\n1\n" }, async () => {
    await user.convert(page);
    await user.tab(page, "Recipe");
    await user.button(page, "Open").nth(1).click();
    await user.pick(page, { "d.csv": "k,v\n1,2\n" });
    assert.equal((await user.convert(page)).text, "v\n2\n");
  });

  const days = [
    "time,site,flow\n2026-03-01T00:00Z,n,0.5\n2026-03-01T00:00Z,s,3\n",
    "time,site,flow\n2026-03-02T00:00Z,n,4\n",
  ];
  const dayTwo = async () => {
    await user.pick(page, { "two.csv": days[1] });
    await user.status(page, /^Ready/);
    const { bytes } = await user.convert(page, "tsfile");
    await user.button(page, "Start over").click();
    await user.pick(page, { "made.tsfile": bytes });
    await page.getByRole("heading", { name: "one", exact: true }).waitFor();
    await page.getByRole("row", { name: /^flow field DOUBLE/ }).waitFor();
    await page.getByRole("row", { name: /^site tag/ }).waitFor();
  };
  let dayOne;
  await start("a finished job's recipe keeps its table, tags and types", { "one.csv": days[0] }, async () => {
    dayOne = await user.convert(page, "tsfile");
    assert.match(
      await page.getByRole("region", { name: "Result" }).locator("pre").textContent(),
      /^LOAD '\/path\/to\/one\.tsfile'/i,
    );
    await save("Daily");
    await user.button(page, "Start over").click();
    await user.button(page, "Open").first().click();
    await dayTwo();
  });

  await start("and so does an earlier TsFile", { "other.csv": days[1] }, async () => {
    await user.format(page).selectOption("tsfile");
    await user.choose(page, "Make it like an earlier TsFile…", user.write({ "one.tsfile": dayOne.bytes }));
    await user.button(page, "Remove").first().click();
    await dayTwo();
  });
});

test("rejected rows", async (t) => {
  const page = await user.open(t);
  const start = user.scenes(t, page);
  const GERMAN = "Ort;Menge\nKöln;1.200,5\nUlm;1.200;x\nJena;2.400,5\nGera;3,5\n";

  await start(
    "are not lost to a reload, and are read after it as their job read them",
    { "x.csv": GERMAN },
    async () => {
      await user.tab(page, "Columns");
      await field(page, "Name of Ort").fill("city");
      await user.convert(page, "jsonl");
      const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
      await dialog.dismiss();
      const { text } = await user.downloadOf(page, () => user.button(page, "Download rejected rows").click());
      await page.reload();
      await user.pick(page, { "x.rejected (1).csv": text.replace(";x", "") });
      assert.equal((await user.convert(page)).text, '{"city":"Ulm","Menge":1200}\n');
    },
  );

  const latin = { "x.csv": Buffer.from(`${GERMAN}Fürth;4,5;x\n`, "latin1") };
  await start("are mended in place, in two goes, and join the result", latin, async () => {
    await field(page, "Encoding").selectOption("windows-1252");
    await user.convert(page, "jsonl");
    for (const outcome of [/^Done, with 1 row rejected: 4 rows/, /^Done: 5 rows/]) {
      await user.button(page, "Mend them here").click();
      await field(page, "Rows to mend").fill((await field(page, "Rows to mend").inputValue()).replace(";x", ""));
      await user.downloadOf(page, () => user.button(page, "Add them to the result").click());
      await user.status(page, outcome);
    }
    const { name, text } = await user.convert(page);
    const rows = text
      .trim()
      .split("\n")
      .map((line) => Object.values(JSON.parse(line)).join(" "));
    assert.deepEqual([name, rows], ["x.jsonl", ["Köln 1200.5", "Jena 2400.5", "Gera 3.5", "Ulm 1200", "Fürth 4.5"]]);
  });

  await t.test("of a batch name their folder", async () => {
    await user.drop(page, [join(user.folderOf({ "in/north/x.csv": GERMAN, "in/south/x.csv": "a,b\n1,2\n" }), "in")]);
    await user.convert(page);
    await page.getByRole("region", { name: "Rejected rows" }).getByRole("cell", { name: "in/north/x.csv" }).waitFor();
    await page.getByText("in/north/x.rejected.csv").waitFor();
  });
});
