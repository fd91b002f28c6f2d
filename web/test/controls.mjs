import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as user from "./harness.mjs";

const { field } = user;

test("guesses are stated, and changed where they stand", async (t) => {
  const page = await user.open(t);
  await user.pick(page, { "a.csv": "name;size\nx~y;1\nz~w;2\n" });
  await page.getByText("Fields are separated by semicolons.").waitFor();
  await field(page, "Header row").selectOption("No");
  assert.deepEqual((await user.grid(page, "Output"))[1], ["name", "size"]);
  await field(page, "Delimiter").selectOption("Other…");
  await page.getByRole("textbox", { name: "Delimiter" }).fill("~");
  assert.deepEqual((await user.grid(page, "Output"))[2], ["x", "y;1"]);
  await user.button(page, "Reset").click();
  await user.button(page, "All settings").click();
  await field(page, "Rows per file").fill("x");
  await page.getByText('split-rows: "x" is not a whole number', { exact: true }).waitFor();
  await field(page, "Rows per file").fill("1");
  const { name, bytes } = await user.convert(page, "csv");
  assert.deepEqual(
    [name, user.unzip(bytes)],
    ["a.zip", { "a_1.csv": "name,size\nx~y,1\n", "a_2.csv": "name,size\nz~w,2\n" }],
  );

  await t.test("new data starts afresh, and is offered the last settings", async () => {
    await user.pick(page, { "b.csv": "p,q\n1,2\n3,4\n" });
    await user.button(page, "Use the last settings").waitFor();
    await user.settled(page);
    await user.tab(page, "Recipe");
    assert.equal(await page.locator("pre").textContent(), "rowmill convert b.csv --to csv -o results/");
    await user.button(page, "Use the last settings").click();
    assert.equal((await user.convert(page)).name, "b.zip");
  });

  await t.test("an ambiguity is asked, with its answers", async () => {
    await user.pick(page, { "days.csv": "day,rain\n03/04/2026,1.5\n04/04/2026,0\n" });
    await user.format(page).selectOption("tsfile");
    await user.clickConvert(page);
    await user.status(page, /^Needs an answer/);
    await user.tab(page, "Settings");
    await field(page, "Date order").selectOption("Month first");
    await user.status(page, /^Ready/);
    await user.button(page, "Reset").click();
    await user.button(page, "03/04/2026 is 3 April 2026").click();
    assert.equal((await user.grid(page, "Output"))[1][0], "2026-04-03T00:00:00.000Z");
    assert.equal((await user.convert(page)).name, "days.tsfile");
  });
});

test("columns are renamed, reordered, dropped, retyped, computed and filtered", async (t) => {
  const page = await user.open(t, { permissions: ["clipboard-read", "clipboard-write"] });
  const data = { "it's $(a).csv": "id,constructor,size,junk\n1,ann,2,x\n2,bob,3,y\n3,cy,4,z\n" };
  await user.pick(page, data);
  await user.format(page).selectOption("jsonl");
  await user.tab(page, "Columns");
  await field(page, "Name of constructor").fill("who's, `this`");
  await field(page, "Write junk").uncheck();
  await field(page, "Type of size").selectOption("double");
  await user.button(page, "Move up").nth(2).press("Enter");
  await page.keyboard.press("Enter");
  await field(page, "Name of a new column").fill("loud");
  await user.button(page, "Add column").click();
  await field(page, "loud =").fill("trim(upercase($constructor))");
  assert.equal(await page.locator("mark").textContent(), "upercase");
  await page.locator(".expression").getByText('Did you mean "uppercase"?').waitFor();
  await page.getByText("Function help").click();
  await field(page, "Find a function").fill("upperc");
  await page
    .getByRole("listitem")
    .filter({ hasText: /^uppercase\(/ })
    .waitFor();
  await field(page, "loud =").fill("uppercase($constructor)");
  await field(page, "Keep rows where").fill("$constructor != 'bob'");
  assert.deepEqual(await user.grid(page, "Output"), [
    ["size", "id", "who's, `this`", "loud"],
    ["2.0", "1", "ann", "ANN"],
    ["4.0", "3", "cy", "CY"],
  ]);
  const want =
    '{"size":2.0,"id":1,"who\'s, `this`":"ann","loud":"ANN"}\n{"size":4.0,"id":3,"who\'s, `this`":"cy","loud":"CY"}\n';
  assert.equal((await user.convert(page)).text, want);

  await t.test("the copied command does the same", { skip: process.platform === "win32" }, async () => {
    await user.tab(page, "Recipe");
    await user.button(page, "Copy command").click();
    await page.getByText("The command is copied.").waitFor();
    const cwd = join(user.write(data)[0], "..");
    const env = { PATH: join(user.dist, "bin") };
    execFileSync("/bin/sh", ["-c", await page.evaluate(() => navigator.clipboard.readText())], {
      cwd,
      env,
      stdio: "pipe",
    });
    assert.equal(readFileSync(join(cwd, "results", "it's $(a).jsonl"), "utf8"), want);
  });

  await t.test("a recipe is saved, opened after a reload, exported, deleted and imported", async () => {
    await user.tab(page, "Recipe");
    await field(page, "Recipe name").fill("People");
    await user.button(page, "Save").click();
    await user.button(page, "Open").waitFor();
    await page.reload();
    await user.pick(page, data);
    await user.tab(page, "Recipe");
    await user.button(page, "Open").click();
    await page.locator("pre", { hasText: "--filter" }).waitFor();
    assert.equal((await user.convert(page)).text, want);

    const exported = await user.downloadOf(page, () => user.button(page, "Export").click());
    assert.deepEqual([exported.name, JSON.parse(exported.text).version], ["People.recipe.json", 1]);
    await user.button(page, "Delete").click();
    await user.button(page, "Start over").click();
    await user.pick(page, data);
    await user.tab(page, "Recipe");
    assert.equal(await user.button(page, "Open").count(), 0);
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      user.button(page, "Import a recipe").click(),
    ]);
    await chooser.setFiles(user.write({ [exported.name]: exported.text }));
    await page.locator("pre", { hasText: "--filter" }).waitFor();
    await page.getByRole("list", { name: "Saved recipes" }).getByText("People").waitFor();
    assert.equal((await user.convert(page)).text, want);
  });

  await t.test("a recipe that the first release stored still opens", async () => {
    await page.evaluate(() => {
      localStorage.clear();
      localStorage["rowmill.recipe.Old"] = '{"version":1,"select":["size"],"output":{"format":"tsv"}}';
    });
    await page.reload();
    await user.pick(page, data);
    await user.tab(page, "Recipe");
    await user.button(page, "Open").click();
    await page.locator("pre", { hasText: "--select" }).waitFor();
    assert.equal((await user.convert(page)).text, "size\n2\n3\n4\n");
  });
});

test("a wide table draws only the columns in view", async (t) => {
  const page = await user.open(t);
  const row = (prefix) => Array.from({ length: 1500 }, (_, i) => prefix + i).join();
  await user.pick(page, { "wide.csv": `${row("c")}\n${row("")}\n` });
  assert.ok((await user.grid(page, "Input"))[0].length < 60);
  await page.getByRole("region", { name: "Input rows" }).evaluate((rows) => rows.scrollTo(1e9, 0));
  await page.getByRole("columnheader", { name: "c1499" }).waitFor();
  assert.equal((await user.grid(page, "Input"))[1].at(-1), "1499");
  await user.tab(page, "Columns");
  await field(page, "Find a column").fill("c1499");
  await field(page, "Name of c1499").waitFor();
});
