import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import * as user from "./harness.mjs";

const TWO = { "a.csv": "k,x\n1,2\n", "b.csv": "k,y\n3,4\n" };

/** Stands a folder of the browser's own storage in for what the user would pick, and lists it. */
async function mockPickers(page) {
  await page.evaluate(async () => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("chosen", { create: true });
    window.showDirectoryPicker = async () => folder;
    window.showSaveFilePicker = ({ suggestedName }) => folder.getFileHandle(suggestedName, { create: true });
  });
  return () =>
    page.evaluate(async () => {
      const files = {};
      for await (const [name, file] of await showDirectoryPicker()) files[name] = await (await file.getFile()).text();
      return files;
    });
}

test("batches", async (t) => {
  const page = await user.open(t);
  const results = page.getByLabel("Results");

  await t.test("a dropped folder becomes one zip of the same shape", async () => {
    const [first] = user.write({
      "in/a.csv": "k\n1\n",
      "in/a.json": '[{"k":2}]',
      "in/deep/b.csv": "k\n3\n",
      "in/.DS_Store": "\0",
    });
    await user.drop(page, [join(first, "..")]);
    const { name, bytes } = await user.convert(page, "csv");
    assert.equal(name, "results.zip");
    assert.deepEqual(user.unzip(bytes), { "in/a.csv": "k\n1\n", "in/a (2).csv": "k\n2\n", "in/deep/b.csv": "k\n3\n" });
  });

  await t.test("files merge, or come one by one with the same columns", async () => {
    await user.pick(page, TWO);
    await page.getByRole("radio", { name: "Preview b.csv" }).check();
    assert.deepEqual((await user.grid(page, "Input"))[0], ["k", "y"]);
    await results.selectOption("One merged file");
    const { name, text } = await user.convert(page);
    assert.deepEqual([name, text], ["merged.csv", "k,x,y\n1,2,\n3,,4\n"]);

    await results.selectOption("A file each");
    await page.getByLabel("The same columns in every file").check();
    assert.equal((await user.downloadOf(page, () => user.clickConvert(page), "b.csv")).text, "k,x,y\n3,,4\n");
    await user.status(page, /^Done: 2 rows/);
    await page.getByLabel("The same columns in every file").uncheck();
  });

  await t.test("saving straight replaces nothing in a folder, and leaves no file of a failed job", async () => {
    const chosen = await mockPickers(page);
    const save = async (label, outcome) => {
      await user.button(page, label).click();
      await user.eventually(async () => assert.deepEqual(await chosen(), outcome));
      await page.getByRole("button", { name: "Convert", disabled: false }).waitFor();
    };
    const saved = { ...TWO };
    await save("Save to a folder…", saved);
    await save("Save to a folder…", Object.assign(saved, { "a (2).csv": TWO["a.csv"], "b (2).csv": TWO["b.csv"] }));
    await user.pick(page, { "c.json": '[{"k":5}]' });
    await save("Save to a file…", Object.assign(saved, { "c.csv": "k\n5\n" }));
    await page.getByText("Saved to c.csv").waitFor();
    await user.pick(page, { "d.pdf": "%PDF-1.7\n\0" });
    await user.button(page, "Save to a file…").click();
    await user.status(page, /^Failed/);
    assert.deepEqual(await chosen(), saved);
  });

  await t.test("nor a part of a result that turns out to be several", async () => {
    const chosen = await mockPickers(page);
    const before = await chosen();
    const points = Array.from({ length: 300_000 }, (_, i) => `pump flow=1.5 ${1767225600000 + i}000000\n`);
    await user.pick(page, { "late.lp": `${points.join("")}valve open=true 1767225600000000000\n` });
    await user.settled(page);
    await user.button(page, "Save to a file…").click();
    assert.match(await user.status(page, /^Failed/), /several results/);
    assert.deepEqual(await chosen(), before);
  });
});

test("progress moves in a batch of files that each take no time", async (t) => {
  const page = await user.open(t);
  await user.pick(page, Object.fromEntries(Array.from({ length: 10 }, (_, i) => [`${i}.csv`, "a,b\n1,2\n"])));
  await page.getByLabel("Results").selectOption({ label: "A file each" }); // which spaces out the downloads
  const said = await page.getByRole("status").evaluateHandle((line) => {
    const texts = [];
    new MutationObserver(() => texts.push(line.textContent)).observe(line, { subtree: true, characterData: true });
    return texts;
  });
  await user.clickConvert(page);
  await user.status(page, /^Done/);
  assert.match((await said.jsonValue()).join("\n"), /Converting… \d+%/);
});
