import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { MissingTool, run } from "../../scripts/oracles/run.mjs";
import * as user from "./harness.mjs";

const fixtures = join(user.root, "testdata/tsfile");

/** Returns JSON Lines in a set order, without nulls. A FLOAT is compared in its own 32 bits. */
function canonical(rows) {
  const cell = ([name, value]) => [name, /^float/.test(name) && typeof value === "number" ? Math.fround(value) : value];
  const cells = (row) => Object.entries(row).filter(([, value]) => value !== null);
  return rows.map((row) => JSON.stringify(cells(row).map(cell).sort())).sort();
}

const parse = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Returns a schema and rows: 300 devices, 260 fields, and a device of three pages whose middle one lacks f1. */
function plant() {
  const fields = Array.from({ length: 260 }, (_, i) => `f${i}`);
  const rows = Array.from({ length: 300 }, (_, i) => ({
    time: 1000 + i,
    site: `s${i % 3}`,
    unit: `u${i}`,
    ...Object.fromEntries(fields.map((name, f) => [name, i === 0 || (i + f) % 5 === 0 ? i + f / 4 : null])),
  }));
  for (let time = 0; time < 21_000; time++)
    rows.push({ time, site: "s0", unit: "long", f0: time / 2, f1: time < 5000 || time >= 20_500 ? -time - 1 : null });
  const names = ["time", "site", "unit", ...fields];
  const csv = [names, ...rows.map((row) => names.map((name) => row[name] ?? ""))]
    .map((cells) => `${cells.join()}\n`)
    .join("");
  const schema = `table_name=plant\ntime_precision=ms\nhas_header=true\nseparator=,\n\nid_columns\nsite\nunit\n\ntime_column=time\n
csv_columns\ntime INT64,\nsite TEXT,\nunit TEXT,\n${fields.map((name) => `${name} DOUBLE,\n`).join("")}`;
  return { rows, files: { "plant.csv": csv, "plant.schema": schema } };
}

test("a CSV dropped with its schema becomes a TsFile that Apache's readers read", async (t) => {
  const page = await user.open(t);
  const { rows, files } = plant();
  await user.drop(page, files);
  const { name, bytes } = await user.convert(page);
  assert.equal(name, "plant.tsfile");
  const [path] = user.write({ [name]: bytes });
  const queries = [
    [[], () => true],
    [["--since", "1100", "--until", "1299"], ({ time }) => time >= 1100 && time <= 1299],
    [["--where", "unit=u277"], ({ unit }) => unit === "u277"],
    [["--where", "site=s1", "--since", "1250"], ({ site, time }) => site === "s1" && time >= 1250],
  ];
  for (const [language, driver] of [
    ["java", "TsFileDump"],
    ["python", "tsfile_dump.py"],
  ]) {
    await t.test(language, (t) => {
      try {
        const answers = String(
          run(
            language,
            driver,
            queries.flatMap(([options]) => [...options, path]),
          ),
        ).split("\n\n");
        for (const [i, [, keeps]] of queries.entries())
          assert.deepEqual(canonical(parse(answers[i])), canonical(rows.filter(keeps)));
      } catch (error) {
        if (!(error instanceof MissingTool) || process.env.CI) throw error;
        t.skip(error.message);
      }
    });
  }
});

test("TsFiles from Apache's writer", async (t) => {
  const page = await user.open(t);

  await t.test("each gives its rows", async () => {
    const names = readdirSync(fixtures).filter((name) => name.endsWith(".tsfile"));
    await user.pick(
      page,
      names.map((name) => join(fixtures, name)),
    );
    const results = Object.entries(user.unzip((await user.convert(page, "jsonl")).bytes));
    for (const stem of names.map((name) => name.replace(/tsfile$/, ""))) {
      const got = results.filter(([name]) => name.startsWith(stem)).flatMap(([, text]) => parse(text));
      assert.deepEqual(canonical(got), canonical(parse(readFileSync(join(fixtures, `${stem}jsonl`), "utf8"))), stem);
    }
  });

  await t.test("opening one shows what it holds, and charts a series", async () => {
    await user.pick(page, [join(fixtures, "v4-table-all-types.tsfile")]);
    await user.settled(page);
    await page.getByRole("row", { name: /^int32_v field INT32 \w+ LZ4 [\d,]+ [\d.]+ \w+$/ }).waitFor();
    const rows = parse(readFileSync(join(fixtures, "v4-table-all-types.jsonl"), "utf8"));
    const times = rows.map(({ time }) => time);
    const facts = await page.getByRole("tabpanel", { name: "Contents" }).getByRole("definition").allTextContents();
    const devices = new Set(rows.map(({ region, unit }) => `${region} · ${unit}`));
    assert.deepEqual(
      facts,
      [rows.length.toLocaleString("en"), devices.size, Math.min(...times), Math.max(...times)].map(String),
    );

    await user.tab(page, "Chart");
    await page.getByLabel("Device").selectOption("North · d0");
    await page.getByLabel("Series").selectOption("double_v");
    const own = rows.filter(({ region, unit }) => region === "North" && unit === "d0").map(({ time }) => time);
    const whole = page.getByText(`${own.length} rows, with “time” from ${Math.min(...own)} to ${Math.max(...own)}.`);
    await whole.waitFor();
    const { x, y, width } = await page.getByRole("img", { name: "Chart of double_v over time" }).boundingBox();
    await page.mouse.move(x + width / 3, y + 100);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + 100, { steps: 3 });
    await page.mouse.up();
    await whole.waitFor({ state: "hidden" });
    const zoomed = Number.parseInt(await page.getByText(/^\d+ rows, with/).textContent(), 10);
    assert.ok(zoomed > own.length / 10 && zoomed < own.length / 3, `${zoomed} of ${own.length} rows`);
    await user.button(page, "Show all").click();
    await whole.waitFor();
  });

  await t.test("the chart checks a CSV's time column, whose roles can be set", async () => {
    await user.button(page, "Start over").click();
    await user.pick(page, {
      "a.csv": "time,due,pump,flow\n2026-03-01T00:00Z,2027-01-01,a,1\n2026-03-02T00:00Z,2027-01-05,b,2\n",
    });
    await user.format(page).selectOption("tsfile");
    await user.tab(page, "Chart");
    await page.getByText("2 rows, with “time” from 2026-03-01T00:00:00.000Z to 2026-03-02T00:00:00.000Z.").waitFor();
    await user.tab(page, "Columns");
    await page.getByLabel("Write time").uncheck();
    await page.getByLabel("Role of due").selectOption("Time");
    await page.getByLabel("Role of pump").selectOption("Tag");
    await page.getByText("2 rows, with “due” from 2027-01-01T00:00:00.000Z").waitFor();
    await user.pick(page, { "b.tsfile": (await user.convert(page)).bytes });
    assert.equal((await user.convert(page, "csv")).text, "time,pump,flow\n1798761600000,a,1\n1799107200000,b,2\n");
  });
});
