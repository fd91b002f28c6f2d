// Random edits, after which the preview, the download and the shown command must agree. ROWMILL_SEEDS sets how many seeds.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as user from "./harness.mjs";

const { field } = user;

/** Its dates read two ways, its times name no zone, and Time is not the only column that could be the time. */
const FILES = {
  "plant.csv": `Time,Logged,Site,Pump,Flow,Note
03/04/2026 06:00,2026-05-01T00:00:01Z,north,P1,1.5,=1+1
03/04/2026 06:00,2026-05-01T00:00:02Z,north,P2,2.25,"a, ""b"""
03/04/2026 06:00,2026-05-01T00:00:03Z,south,P1,,-x
04/04/2026 07:30,2026-05-01T00:00:04Z,south,P1,4.75,007
`,
};
const COLUMNS = ["Time", "Logged", "Site", "Pump", "Flow", "Note"];
const EDITS_A_ROUND = 7;

function random(seed) {
  let state = seed * 7919;
  return (list) => {
    state = (state * 48271) % 2147483647;
    return list[Math.floor(state / 16) % list.length];
  };
}

/** Each is a control's label, after the tab that has it, and what to put in it. */
function editsFor(any) {
  const column = any(COLUMNS);
  const plain = any(COLUMNS.slice(2));
  return [
    ["Columns", `Write ${any(COLUMNS.slice(1))}`, any([false, false, true])],
    ["Columns", `Name of ${column}`, any(["same", "same", "time", "@at", "Two words", ""])],
    ["Columns", `Type of ${plain}`, plain === "Flow" ? any(["double", "float", "string", ""]) : any(["string", ""])],
    ["Columns", `Role of ${plain}`, any(["tag", "field"])],
    ["Columns", `Role of ${any(["Time", "Logged"])}`, any(["time", "field"])],
    ["Columns", `Move ${any(["up", "down"])}`, any([0, 1, 2, 3, 4, 5])],
    ["Columns", `Move ${any(["up", "down"])}`, any([2, 3])],
    ["Columns", "loud =", any(["uppercase($Site)", "concat($Pump, '!')", "uppercase($Si"])],
    ["Columns", "Keep rows where", any(["$Pump != 'P2'", "$Pump !=", ""])],
    ["Settings", "Date order", any(["dmy", "mdy", ""])],
    ["Settings", "Time zone", any(["Asia/Tokyo", "+02:00", ""])],
    ["Settings", "Tags", any(["pump,site", "site", ""])],
    ["Settings", "Null texts", any(["-x", ""])],
    ["Settings", "Sort columns", any(["true", ""])],
    ["Settings", "Delimiter to write", any([";", ""])],
    ["Settings", "Precision", any(["us", ""])],
    ["Settings", "Constant tag", any(["plant=one", ""])],
  ];
}

/** Makes an edit, unless its control is absent or disabled. */
async function make(page, [panel, label, value]) {
  await user.tab(page, panel);
  if (panel === "Settings" && (await user.button(page, "All settings").count()))
    await user.button(page, "All settings").click();
  if (typeof value === "number") return user.button(page, label).nth(value).click({ force: true });
  const control = field(page, label).first();
  if (!(await control.count()) || (await control.isDisabled())) return;
  if (typeof value === "boolean") await control.setChecked(value);
  else if (await control.evaluate((element) => element.matches("select"))) await control.selectOption(value);
  else await control.fill(value);
}

/** Finishes what is half typed, answers the questions, and takes back settings that contradict each other. */
async function settle(page, any) {
  await user.tab(page, "Columns");
  for (const label of ["loud =", "Keep rows where"]) {
    const whole = { "uppercase($Si": "uppercase($Site)", "$Pump !=": "$Pump != 'P3'" }[
      await field(page, label).inputValue()
    ];
    if (whole) await field(page, label).fill(whole);
  }
  for (let turns = 0; turns < 8; turns++) {
    await user.settled(page);
    const buttons = await page.locator(".box:is(.question, .failure) button").all();
    if (buttons.length === 0) return;
    await any(buttons.slice(0, 2)).click();
  }
}

function parseDelimited(text, delimiter) {
  const rows = [[]];
  const cell = new RegExp(`(?:"((?:[^"]|"")*)"|([^${delimiter}\\r\\n]*))(${delimiter}|\\r?\\n)`, "gy");
  for (const [, quoted, plain, end] of text.replace(/^\uFEFF/, "").matchAll(cell)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? plain);
    if (end !== delimiter) rows.push([]);
  }
  return rows.slice(0, -1);
}

/** Returns a result's names and rows. A binary one is read by the command. */
function tableIn({ name, bytes, text }, line) {
  if (/\.jsonl?$/.test(name)) {
    const quoted = text.replace(/"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g, (all, number) => (number ? `"${number}"` : all));
    const records = JSON.parse(name.endsWith("l") ? `[${quoted.trim().replaceAll("\n", ",")}]` : quoted);
    return [Object.keys(records[0]), ...records.map((record) => Object.values(record).map((value) => value ?? ""))];
  }
  if (name.endsWith(".tsv")) return parseDelimited(text, "\t");
  if (name.endsWith(".csv")) return parseDelimited(text, line.includes("--out-delimiter ';'") ? ";" : ",");
  const unit = name.endsWith(".tsfile") ? `--time-unit ${/--precision (\w+)/.exec(line)?.[1] ?? "ms"}` : "";
  return parseDelimited(String(user.shell(`rowmill convert ${name} ${unit}`, user.folderOf({ [name]: bytes }))), ",");
}

test("the preview, the download and the command agree after random edits", {
  skip: process.platform === "win32",
}, async (t) => {
  const page = await user.open(t, { timezoneId: "Europe/Berlin", viewport: { width: 3600, height: 1400 } });
  const formats = await user
    .format(page)
    .locator("option")
    .evaluateAll((all) => all.map(({ value }) => value));
  const seeds = Array.from({ length: Number(process.env.ROWMILL_SEEDS ?? 1) }, (_, i) => i + 1);
  for (const [format, seed] of seeds.flatMap((seed) => formats.map((format, i) => [format, seed * 100 + i]))) {
    await t.test(`${format}, seed ${seed}`, async (t) => {
      const any = random(seed);
      t.after(() => user.button(page, "Start over").click());
      await user.pick(page, FILES);
      await user.format(page).selectOption(format);
      await user.tab(page, "Columns");
      await field(page, "Name of a new column").fill("loud");
      await user.button(page, "Add column").click();
      const made = [];
      const rounds = (await field(page, "Role of Site").count()) > 0 ? 4 : 2;
      for (let round = 0; round < rounds; round++) {
        for (let edit = 0; edit < EDITS_A_ROUND; edit++) {
          made.push(any(editsFor(any)));
          await make(page, made.at(-1));
          if (any([true, false])) await user.settled(page);
        }
        await settle(page, any);
        const story = made.map((edit) => edit.slice(1).join(": ")).join("\n");
        const previewed = await user
          .grid(page, "Output")
          .catch(async () => assert.fail(`${story}\n${await page.locator(".box").allTextContents()}`));
        const download = await user.convert(page);
        const results = await user.commandResults(page, FILES);
        const line = await page.getByRole("tabpanel", { name: "Recipe" }).locator("pre").textContent();
        assert.ok(download.bytes.equals(results[download.name]), `${story}\n${line} gives another file`);
        assert.deepEqual({ line, rows: previewed }, { line, rows: tableIn(download, line) });
      }
    });
  }
});
