import assert from "node:assert/strict";
import { appendFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import * as user from "./harness.mjs";

/** Large enough to be staged in a file, and too small for helpers. */
const STAGED = user.readings(3e6);
const LEASE_OVER = "03:00";

test("faults end with a true message, no download and nothing staged", async (t) => {
  const page = await user.open(t, { prepare: user.rigWorkers });
  const downloads = [];
  page.on("download", (download) => downloads.push(download.suggestedFilename()));
  const failsWith = async (message) => {
    await user.clickConvert(page);
    assert.equal(await user.status(page, /^Failed/), message);
    await user.stagedFolders(page, 0);
    assert.deepEqual(downloads, []);
  };

  await t.test("a full quota", async () => {
    const session = await page.context().newCDPSession(page);
    const origin = new URL(page.url()).origin;
    await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1e6 });
    await user.pick(page, { "a.csv": STAGED });
    await failsWith("Failed: There is no room left in the browser's storage.");
    await session.send("Storage.overrideQuotaForOrigin", { origin });
  });

  for (const [what, harm] of [
    ["changes", (path) => appendFileSync(path, "1,d1,2\n")],
    ["vanishes", rmSync],
  ]) {
    await t.test(`a file that ${what}`, async () => {
      const paths = user.write({ "a.csv": STAGED });
      await user.pick(page, paths);
      await user.settled(page);
      harm(paths[0]);
      await failsWith("Failed: The file changed or vanished while it was being read.");
    });
  }

  await t.test("leaving asks first, and a cancel is no failure", async () => {
    await user.pick(page, { "stalls.csv": STAGED });
    await user.clickConvert(page);
    await user.stagedFolders(page, 1);
    const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
    assert.equal(dialog.type(), "beforeunload");
    await dialog.dismiss();
    await user.button(page, "Cancel").click();
    await user.status(page, /^Cancelled\. Nothing was saved\.$/);
    await user.stagedFolders(page, 0);
    assert.deepEqual(downloads, []);
  });

  await t.test("a crash or a cancel ends one job of a batch alone", async () => {
    await user.pick(page, { "crashes.csv": STAGED, "stalls.csv": STAGED, "sound.csv": "a,b\n1,2\n" });
    await user.clickConvert(page);
    const queue = page.getByRole("list", { name: "Queue" });
    await queue.getByText("The engine failed").waitFor();
    const cancel = () => queue.getByRole("listitem").filter({ hasText: "stalls.csv" }).getByRole("button").click();
    const { name, bytes } = await user.downloadOf(page, cancel);
    assert.deepEqual([name, user.unzip(bytes)], ["results-1-of-3.zip", { "sound.tsv": "a\tb\n1\t2\n" }]);
    await user.status(page, /^Incomplete: 1 of 3 files converted\.$/);
    await user.stagedFolders(page, 1); // the zip
  });
});

test("an engine that cannot be loaded is reported, and tried again", async (t) => {
  const page = await user.open(t, {
    prepare: (page) => page.route("**/*.wasm", (route) => route.fulfill({ status: 503 })),
  });
  await user.pick(page, { "a.csv": "a,b\n1,2\n" });
  await page.getByText(/could not be loaded \(503\)/).waitFor();
  await page.unrouteAll();
  await user.pick(page, { "a.csv": "a,b\n1,2\n" });
  assert.equal((await user.convert(page)).text, "a\tb\n1\t2\n");
});

test("the page starts in a browser whose language is no valid tag", async (t) => {
  const posix = () => Object.defineProperty(Navigator.prototype, "language", { get: () => "C" });
  const page = await user.open(t, { prepare: (page) => page.addInitScript(posix) });
  await user.pick(page, { "a.csv": "a,b\n1,2\n" });
  assert.equal((await user.convert(page)).text, "a\tb\n1\t2\n");
});

test("staged data goes after use and after a crash, but never from under a job or a download", async (t) => {
  const first = await user.open(t, { prepare: (page) => page.clock.install() });
  const context = first.context();
  const another = async () => {
    const page = await context.newPage();
    await user.rigWorkers(page);
    await page.goto(first.url());
    return page;
  };
  await user.pick(first, { "a.csv": STAGED });
  await user.convert(first);
  await user.stagedFolders(first, 1);
  await context.clock.fastForward(LEASE_OVER);
  await user.stagedFolders(first, 0);
  assert.equal(await user.button(first, "Download again").count(), 0);

  // One tab closes just after its download began, one is killed in mid job, and one is still at work.
  await user.convert(first);
  const [killed, working] = [await another(), await another()];
  for (const page of [killed, working]) {
    await user.pick(page, { "stalls.csv": STAGED });
    await user.clickConvert(page);
  }
  await user.stagedFolders(working, 3);
  await Promise.all([first.close(), killed.close()]);
  const next = await another();
  await user.stagedFolders(next, 2);
  await context.clock.fastForward(LEASE_OVER);
  await user.stagedFolders(next, 1);
  await user.button(working, "Cancel").click();
  await user.stagedFolders(next, 0);
});

test("a garbage collection while a file is being opened does not stall the job", async (t) => {
  const prepare = (page) =>
    user.inWorkers(page, () => {
      const { createSyncAccessHandle } = FileSystemFileHandle.prototype;
      FileSystemFileHandle.prototype.createSyncAccessHandle = function () {
        queueMicrotask(gc);
        gc({ type: "major", execution: "async" });
        return createSyncAccessHandle.call(this);
      };
    });
  const page = await user.open(t, { prepare });
  await user.pick(page, { "a.csv": STAGED });
  assert.ok((await user.convert(page)).text === STAGED.replaceAll(",", "\t"));
});

function withoutWritable() {
  delete FileSystemFileHandle.prototype.createWritable;
}

function refuseAccessHandles() {
  FileSystemFileHandle.prototype.createSyncAccessHandle = () =>
    Promise.reject(new DOMException("refused", "UnknownError"));
}

for (const [where, prepare] of [
  ["without createWritable", (page) => page.addInitScript(withoutWritable)],
  ["when createSyncAccessHandle throws", (page) => user.inWorkers(page, refuseAccessHandles)],
]) {
  test(`the page converts ${where}`, async (t) => {
    const page = await user.open(t, { prepare });
    await user.pick(page, { "a.csv": STAGED, "b.csv": "a,b\n1,2\n" });
    const zip = user.unzip((await user.convert(page)).bytes);
    assert.ok(zip["a.tsv"] === STAGED.replaceAll(",", "\t"));
    assert.equal(zip["b.tsv"], "a\tb\n1\t2\n");
  });
}
