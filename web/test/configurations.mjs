import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as user from "./harness.mjs";

const fixture = (name) => join(user.root, "testdata/configs", name);

const md5 = (text) => createHash("md5").update(text).digest("hex");

const CASES = [
  {
    files: ["buoys.csv", "buoys.conf", "buoys.spec"],
    to: "csv",
    want: `id,label,seen,spot,fleet.buoy.label
${md5("north,7,2024-05-01T06:00:00.000Z,60.5,4.25")},north7,2024-05-01T06:00:00.000Z,POINT (4.25 60.5),north7
${md5("south,2,2024-05-01T06:10:00.000Z,58.0,7.0")},south2,2024-05-01T06:10:00.000Z,POINT (7 58),south2
`,
  },
  {
    files: ["stations.csv", "log.txt", "log.conf"],
    to: "csv",
    want: 'id,station,level,code\n,BGO,1.25,\n,"Stavanger, harbour",,SVG\n',
  },
  {
    files: ["feed.xml", "feed.txt"],
    to: "csv",
    controls: { Delimiter: "tab", Quote: "'", "Lines to skip": "1" },
    want: "flow,pump\n4,P1\n5.5,P2\n",
  },
  {
    files: ["alarms.json", "monad.json"],
    controls: { "Delimiter to write": "|" },
    want: "pump|alarm|owner\nP1||\nP2|low|\n",
  },
  {
    files: ["risk.csv", "overrides.java"],
    to: "jsonl",
    want: '{"Tenor":"010","PathIds":[1,2],"DailyGain":[0.5,-1.25]}\n',
  },
];

test("configurations", async (t) => {
  const page = await user.open(t);
  for (const { files, to, controls = {}, want } of CASES) {
    await t.test(files.join(" with "), async () => {
      await user.pick(page, files.map(fixture));
      assert.equal((await user.convert(page, to)).text, want);
      await user.settled(page);
      for (const [label, value] of Object.entries(controls))
        assert.equal(await page.getByLabel(label, { exact: true }).inputValue(), value);
    });
  }

  await t.test("a pasted csv2tsfile schema sets the format and the roles", async () => {
    await user.button(page, "Start over").click();
    await user.button(page, "Paste text").click();
    await page.getByRole("textbox", { name: "Text" }).fill(readFileSync(fixture("pumps.schema"), "utf8"));
    await user.button(page, "Add").click();
    await user.status(page, /^Add the data/);
    await user.drop(page, [fixture("pumps.csv")]);
    assert.equal((await user.convert(page)).name, "pumps.tsfile");
    assert.equal(await user.format(page).inputValue(), "tsfile");
    await user.tab(page, "Columns");
    assert.equal(await page.getByLabel("Role of Site").inputValue(), "tag");
  });

  await t.test("a format that was chosen for this job beats a later configuration's", async () => {
    await user.pick(page, [fixture("pumps.csv")]);
    await user.format(page).selectOption("json");
    await user.pick(page, [fixture("pumps.schema")]);
    assert.equal((await user.convert(page)).name, "pumps.json");
    await user.button(page, "Use its format").click();
    assert.equal((await user.convert(page)).name, "pumps.tsfile");
  });

  await t.test("a configuration whose data is removed stays for the next", async () => {
    await user.button(page, "Remove").first().click();
    await user.pick(page, [fixture("pumps.csv")]);
    assert.equal((await user.convert(page)).name, "pumps.tsfile");
    await page.getByRole("list", { name: "Files" }).getByText("pumps.schema").waitFor();
  });

  await t.test("a choice among converters is a question, and a fault has its line", async () => {
    const one = (name, field) =>
      `geomesa.converters.${name} { type = delimited-text, format = CSV, fields = [{ name = v, transform = "${field}" }] }\n`;
    await user.pick(page, { "a.csv": "1,2\n", "converter.conf": one("left", "$1") + one("right", "nothing($2)") });
    await user.format(page).selectOption("csv");
    await user.button(page, "right").click();
    await page.locator(".failure", { hasText: /"nothing".*In converter\.conf, line 2/ }).waitFor();
    await user.button(page, "Undo my settings").click();
    await user.button(page, "left").click();
    assert.equal((await user.grid(page, "Output"))[1].at(-1), "1");
    assert.equal(await page.getByRole("button", { name: "Convert" }).count(), 1);
  });
});
