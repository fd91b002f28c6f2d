// testdata/released/browser.json has the localStorage of the page at commit c7f1849, and what that page made with each recipe.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as user from "./harness.mjs";

const { storage, cases } = JSON.parse(readFileSync(join(user.root, "testdata/released/browser.json"), "utf8"));

test("what the first release stored in the browser opens whole", async (t) => {
  const prepare = (page) => page.addInitScript((storage) => Object.assign(localStorage, storage), storage);
  const page = await user.open(t, { prepare });
  for (const [name, { files, result, text }] of Object.entries(cases)) {
    await t.test(name, async (t) => {
      t.after(() => user.button(page, "Start over").click());
      await page.getByRole("listitem").filter({ hasText: name }).getByRole("button", { name: "Open" }).click();
      await user.pick(page, files);
      await user.tab(page, "Recipe");
      const exported = await user.downloadOf(page, () => user.button(page, "Export this recipe").click());
      assert.deepEqual(JSON.parse(exported.text), JSON.parse(storage[`rowmill.recipe.${name}`]));
      const made = await user.convert(page);
      const read = () => String(user.shell(`rowmill convert ${result}`, user.folderOf({ [result]: made.bytes })));
      assert.deepEqual([made.name, result.endsWith(".tsfile") ? read() : made.text], [result, text]);
    });
  }
});
