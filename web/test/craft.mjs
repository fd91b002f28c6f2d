import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import * as user from "./harness.mjs";
import { LOOKS, STATES } from "./states.mjs";

test("every state is accessible, fits its window and keeps the public names", async (t) => {
  const page = await user.open(t, { prepare: user.rigWorkers });
  await page.evaluate(axe.source);
  for (const [state, enter] of Object.entries(STATES)) {
    await page.setViewportSize(LOOKS.desktop.viewport);
    await enter(page);
    for (const [look, { viewport, colorScheme }] of Object.entries(LOOKS)) {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      const found = await page.evaluate(async () => {
        const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
        const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
        return document.documentElement.scrollWidth > innerWidth ? [...faults, "it scrolls sideways"] : faults;
      });
      assert.deepEqual(found, [], `${state}, ${look}`);
    }
    const names = [page.locator("input[type=file]"), user.format(page), page.getByRole("status")];
    for (const one of [...names, page.getByRole("button", { name: "Convert" })])
      assert.equal(await one.count(), 1, state);
  }
});

test("markup in a cell, a header or a file name stays text", async (t) => {
  const page = await user.open(t);
  const [cell, header, name] = ["<img src=x onerror=alert(1)>", "<script>alert(2)</script>", "<b id=bold>a&amp;.csv"];
  await user.pick(page, [
    { name, mimeType: "text/csv", buffer: Buffer.from(`${header},n\n${cell},1\nx,2,${cell}\ny,3\nz,4\n`) },
  ]);
  assert.deepEqual((await user.grid(page, "Output")).slice(0, 2), [
    [header, "n"],
    [cell, "1"],
  ]);
  await page.getByRole("list", { name: "Files" }).getByText(name).waitFor();
  assert.equal((await user.convert(page)).name, "_b id=bold_a&amp;.tsv");
  await page.getByRole("region", { name: "Rejected rows" }).getByText(cell).waitFor();
  for (const panel of ["Settings", "Columns", "Recipe"]) {
    await user.tab(page, panel);
    assert.equal(await page.locator("body :is(img, script, b)").count(), 0);
  }

  await t.test("and the policy allows no other origin", async () => {
    const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
    assert.match(policy, /^default-src 'none';/);
    for (const source of policy.split("; ").flatMap((directive) => directive.split(" ").slice(1)))
      assert.match(source, /^('none'|'self'|'wasm-unsafe-eval'|'sha256-\S+'|blob:)$/);
  });
});

test("the keyboard alone does the main job", async (t) => {
  const page = await user.open(t);
  const reach = async (control) => {
    for (let presses = 0; !(await control.evaluate((element) => element === document.activeElement)); presses++) {
      assert.ok(presses < 40, "Tab never reaches it");
      await page.keyboard.press("Tab");
    }
  };
  const choosing = page.waitForEvent("filechooser");
  await reach(user.button(page, "Choose files"));
  await page.keyboard.press("Enter");
  await (await choosing).setFiles(user.write({ "a.csv": "a,b\n1,2\n" }));
  await user.settled(page);
  await reach(page.getByRole("tab", { name: "Settings" }));
  await page.keyboard.press("ArrowRight");
  await reach(page.getByLabel("Write b"));
  await page.keyboard.press("Space");
  await reach(user.format(page));
  await page.keyboard.type("JSON L");
  await reach(user.button(page, "Convert"));
  assert.equal((await user.downloadOf(page, () => page.keyboard.press("Enter"))).text, '{"a":1}\n');
});
