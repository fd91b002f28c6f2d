// Steps that the page makes short.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as user from "./harness.mjs";

const { field } = user;

const exported = async (page, button) => (await user.downloadOf(page, () => button.click())).text;

test("reading", async (t) => {
  const page = await user.open(t, { timezoneId: "Europe/Berlin" });
  const start = user.scenes(t, page);

  for (const [what, rows] of [
    ["a short file", 3],
    ["a long one", 60_000],
  ]) {
    const body = Array.from({ length: rows }, (_, i) => `${i},x\n`).join("");
    await start(
      `a click on a line of ${what} marks the header or the end`,
      { "a.csv": `a,b\nid,v\n${body}8,end\n9,more\n` },
      async () => {
        for (const [line, says] of [
          [/id,v/, "The header is here"],
          [/8,end/, "The table ends here"],
        ]) {
          await user.tab(page, "Lines");
          await user.button(page, line).click();
          await user.button(page, says).click();
        }
        assert.ok((await user.convert(page, "csv")).text === `id,v\n${body}8,end\n`);
      },
    );
  }

  await start(
    "an expression that fails on some rows says so at its field",
    { "a.csv": "k,v\n1,2\n2,none\n" },
    async () => {
      await user.tab(page, "Columns");
      await field(page, "Name of a new column").fill("n");
      await user.button(page, "Add column").click();
      await field(page, "n =").fill("$v::int");
      await page
        .locator(".expression", { hasText: "n =" })
        .getByText("It fails on 1 row near the start. Line 3:")
        .waitFor();
    },
  );

  const worded = ["1.5,2.5", "Bad,Off", "3.5,4.5"].map((cells, i) => `2026-03-0${i + 1}T00:00Z,${cells}\n`).join("");
  await start("a question is answered column by column", { "a.csv": `time,a,b\n${worded}` }, async () => {
    await user.format(page).selectOption("tsfile");
    await page.getByLabel("Answer for this column alone").check();
    await user.button(page, /text column beside/).click();
    await page
      .locator(".question", { hasText: "column “b”" })
      .getByRole("button", { name: /no value/ })
      .click();
    assert.deepEqual((await user.grid(page, "Output"))[0], ["time", "a", "a_text", "b"]);
  });

  await start("the zone is in sight when it matters", { "a.csv": "time,v\n2026-03-01 06:00,1.5\n" }, async () => {
    assert.equal(await field(page, "Time zone").count(), 0);
    await user.format(page).selectOption("tsfile");
    await user.tab(page, "Columns");
    assert.equal(await field(page, "Time zone").getAttribute("placeholder"), "Auto: Europe/Berlin");
    await field(page, "Time zone").fill("Asia/Tokyo");
    assert.ok(
      await field(page, "Time zone").evaluate(({ list }) =>
        [...list.options].some(({ value }) => value === "Asia/Tokyo"),
      ),
    );
    assert.equal((await user.grid(page, "Output"))[1][0], "2026-02-28T21:00:00.000Z");
  });

  await start(
    "a doubtful encoding has a few named answers",
    { "a.csv": Buffer.from("land,n\nGr\xe8ka,1\n", "latin1") },
    async () => {
      const answers = page.locator(".question button");
      assert.ok((await answers.count()) <= 5);
      await user.button(page, "Grčka (Central European)").click();
      assert.equal((await user.convert(page)).text, "land\tn\nGrčka\t1\n");
    },
  );
});

test("devices", async (t) => {
  const page = await user.open(t);
  const start = user.scenes(t, page);
  const at = (day) => `2026-01-0${day}T12:00:00Z`;
  const many = Array.from({ length: 1100 }, (_, i) => `${at(1)},a,d${1000 + i},${i}.5\n`);
  const own = (tags) => [1, 2, 3, 4, 5].map((day) => `${at(day)},${tags},${day}.25\n`);
  const table = `time,site,unit,v\n${[...many, ...own("z,last"), ...own("z,")].join("")}`;
  const tsfile = user.shell("rowmill convert a.csv --to tsfile --tags site,unit", user.folderOf({ "a.csv": table }));
  const values = (text) =>
    text
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => line.split(",").at(-1));

  for (const files of [{ "a.csv": table }, { "a.tsfile": tsfile }]) {
    await start(
      `one past the first thousand of ${Object.keys(files)} is found, zoomed into and exported`,
      files,
      async () => {
        await user.format(page).selectOption("csv");
        await user.tab(page, "Chart");
        await field(page, "Search the tags").fill("z");
        await page.getByLabel("Device").selectOption("z · null");
        await page.getByText(/^5 rows, .*2026-01-01.12:00:00.* to 2026-01-05/).waitFor();
        await user.button(page, "Zoom in").click();
        await page.getByText(/^3 rows, /).waitFor();
        await user.tab(page, "Preview");
        await user.tab(page, "Chart");
        await page.getByText(/^3 rows, /).waitFor();
        assert.deepEqual(values(await exported(page, user.button(page, "Export these rows"))), [
          "2.25",
          "3.25",
          "4.25",
        ]);
      },
    );
  }

  await start("Contents gives dates, and exports a device until the end of a day", { "a.tsfile": tsfile }, async () => {
    await user.tab(page, "Contents");
    await page
      .getByText("From 2026-01-01 12:00:00 to 2026-01-05 12:00:00 UTC, if the times are milliseconds.")
      .waitFor();
    await page.locator("summary", { hasText: "Devices" }).click();
    await field(page, "Search the tags").fill("last");
    await field(page, "Until").fill("2026-01-02");
    const button = page.getByRole("row", { name: /^z last/ }).getByRole("button", { name: "Export these rows" });
    assert.deepEqual(values(await exported(page, button)), ["1.25", "2.25"]);

    await field(page, "Until").fill("2020-01-01");
    await user.tab(page, "Preview");
    await page
      .getByRole("tabpanel", { name: "Preview" })
      .getByText(/2026-01-01/)
      .waitFor();
  });
});

test("clicks and focus", async (t) => {
  const page = await user.open(t, { prepare: user.rigWorkers });
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  const rests = (name) => user.eventually(async () => assert.equal(await focused(), name));

  await t.test("the focus returns from the dialog", async () => {
    await user.button(page, "Paste text").click();
    await user.button(page, "Close").click();
    await rests("Paste text");
    await page.keyboard.press("Enter");
    await page.getByRole("textbox", { name: "Text" }).fill("a,b\n1,2\n");
    await user.button(page, "Add").click();
    await rests("Convert");
  });

  await t.test("a double click converts once, however quick the first is", async () => {
    const downloads = [];
    page.on("download", (download) => downloads.push(download.suggestedFilename()));
    await user.convert(page, "tsv");
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await user.convert(page, "json");
    assert.deepEqual(downloads, ["pasted.tsv", "pasted.json"]);
  });

  await t.test("the focus stays near a deleted recipe, and goes from Cancel to Convert", async () => {
    await user.tab(page, "Recipe");
    await field(page, "Recipe name").fill("Mine");
    await user.button(page, "Save").click();
    await user.button(page, "Delete").click();
    await rests("Recipe name");
    await user.pick(page, { "stalls.csv": user.readings(3e6) });
    await user.clickConvert(page);
    await user.button(page, "Cancel").click();
    await rests("Convert");
    await user.pick(page, { "b.csv": "a\n1\n" });
    assert.deepEqual(await user.chips(page), ["stalls.csv", "b.csv"]);
  });
});
