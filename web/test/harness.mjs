// One browser and one server for all tests of the page, and the steps that a user takes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { chromium } from "playwright-core";
import { launchOptions } from "../../scripts/chromium.mjs";
import { root } from "../../scripts/run.mjs";
import { serve } from "../../scripts/serve.mjs";

export { root };
export const dist = resolve(root, process.env.ROWMILL_DIST ?? "dist");
export const scratch = mkdtempSync(join(tmpdir(), "rowmill-page-"));

let shared;

function launch() {
  const options = launchOptions();
  options.args.push("--js-flags=--expose-gc");
  shared ??= Promise.all([chromium.launch(options), serve(join(dist, "site"), { base: "/some/path/" })]);
  return shared;
}

export async function closeAll() {
  await Promise.all(((await shared) ?? []).map((part) => part.close()));
  rmSync(scratch, { recursive: true, force: true });
}

/** Opens the page with empty storage. The test fails if it throws, breaks its policy or calls another origin. */
export async function open(t, { url, prepare, ...options } = {}) {
  const [browser, server] = await launch();
  const context = await browser.newContext({ timezoneId: "UTC", serviceWorkers: "block", ...options });
  context.setDefaultTimeout(Number(process.env.ROWMILL_PATIENCE_MS ?? 30_000));
  const address = url ?? server.url;
  const faults = [];
  context.on("weberror", (error) => faults.push(`${error.error()} ${error.error().stack}`));
  context.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
  context.on("request", (request) => {
    if (!/^(blob|data):/.test(request.url()) && !request.url().startsWith(address)) faults.push(request.url());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(
      faults.filter((fault) => !fault.includes("rigged to crash")),
      [],
    );
  });
  const page = await context.newPage();
  await prepare?.(page);
  await page.goto(address);
  return page;
}

/** Runs a function first in each of the page's workers. */
export function inWorkers(page, rig) {
  return page.addInitScript((rig) => {
    const { createObjectURL } = URL;
    URL.createObjectURL = (blob) =>
      createObjectURL(blob.type === "text/javascript" ? new Blob([`(${rig})();`, blob], { type: blob.type }) : blob);
  }, String(rig));
}

/** Makes the page's workers hang in the middle of stalls.csv, and die in the middle of crashes.csv. */
export function rigWorkers(page) {
  return inWorkers(page, () => {
    File.prototype.slice = function (start, end) {
      const part = Blob.prototype.slice.call(this, start, end);
      if (start < 2e6 || !/^(stalls|crashes)\./.test(this.name)) return part;
      if (this.name === "crashes.csv") reportError(new WebAssembly.RuntimeError("rigged to crash"));
      return Object.assign(part, { arrayBuffer: () => new Promise(() => {}) });
    };
  });
}

/** Writes files into a new folder under the tests' own, and returns it. */
export function folderOf(files) {
  const folder = mkdtempSync(join(scratch, "files-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Writes files, and returns their paths. */
export function write(files) {
  const folder = folderOf(files);
  return Object.keys(files).map((name) => join(folder, name));
}

/** Picks files: paths, or contents by name. */
export const pick = (page, files) =>
  page.locator("input[type=file]").setInputFiles(Array.isArray(files) ? files : write(files));

/** Takes the named steps of dragging files or folders from the desktop over the window's corner. */
export async function drag(page, files, ...steps) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: Array.isArray(files) ? files : write(files), dragOperationsMask: 1 };
  for (const type of steps) await session.send("Input.dispatchDragEvent", { type, x: 5, y: 5, data });
}

export async function drop(page, files) {
  await drag(page, files, "dragEnter", "dragOver", "drop");
  await page.getByRole("list", { name: "Files" }).waitFor();
}

export const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
export const field = (page, label) => page.getByLabel(label, { exact: true });
export const tab = (page, name) => page.getByRole("tab", { name }).click();
export const format = (page) => page.getByLabel("Output format");

/** Waits for the status line to match, and returns it. */
export async function status(page, pattern) {
  const line = page.getByRole("status");
  await line
    .filter({ hasText: pattern })
    .waitFor()
    .catch(async () => assert.match(await line.textContent(), pattern));
  return line.textContent();
}

/** Returns the first download that an action starts, or the one of that name. */
export async function downloadOf(page, action, name) {
  const wanted = (download) => !name || download.suggestedFilename() === name;
  const [download] = await Promise.all([page.waitForEvent("download", wanted), action()]);
  const path = await download.path();
  const bytes = readFileSync(path);
  return { name: download.suggestedFilename(), path, bytes, text: bytes.toString() };
}

export const clickConvert = (page) => page.getByRole("button", { name: "Convert" }).click();

/** Converts what is on the page, and returns the download. */
export async function convert(page, to) {
  if (to) await format(page).selectOption(to);
  return downloadOf(page, async () => {
    await clickConvert(page);
    assert.match(await status(page, /^(Done|Failed|Needs|Incomplete)/), /^Done/);
  });
}

/** Waits for the preview to catch up with the settings. */
export const settled = (page) => page.locator(".workspace[aria-busy=false]").waitFor();

/** Returns the heading and rows that a preview shows. */
export async function grid(page, name) {
  await settled(page);
  return page
    .getByRole("table", { name, exact: true })
    .evaluate((table) =>
      [...table.rows].map((row) =>
        [...row.querySelectorAll(".cell")].map((cell) => (cell.querySelector(".name") ?? cell).textContent),
      ),
    );
}

/** Waits until the browser's storage holds so many job folders. */
export async function stagedFolders(page, want) {
  const count = () =>
    page.evaluate(async () => {
      const jobs = await (await navigator.storage.getDirectory()).getDirectoryHandle("rowmill-jobs", { create: true });
      return (await Array.fromAsync(jobs.keys())).length;
    });
  await eventually(async () => assert.equal(await count(), want));
}

/** Tries a check until it passes, or until it has clearly failed. */
export async function eventually(check) {
  for (let tries = 400; tries > 0; tries--) {
    try {
      return await check();
    } catch {
      await new Promise((later) => setTimeout(later, 50));
    }
  }
  return check();
}

/** Returns a CSV of at least so many bytes, with a time, a device and a value. */
export function readings(bytes) {
  const lines = ["time,device,value\n"];
  for (let i = 0; i < bytes / 22; i++) lines.push(`${1700000000000 + i * 1000},d${i % 7},${100 + (i % 811)}.5\n`);
  return lines.join("");
}

/** Runs a line in a shell that has the command, in a zone far from the page's. */
export function shell(line, cwd) {
  const env = { PATH: join(dist, "bin"), TZ: "Pacific/Auckland" };
  const { status, stdout, stderr } = spawnSync("/bin/sh", ["-c", line], { cwd, env });
  assert.ok(status === 0 || status === 3, `${line}\n${stderr}`);
  return stdout;
}

/** Runs the command that the page shows on these files, and returns its results by their paths. */
export async function commandResults(page, files) {
  await settled(page);
  await tab(page, "Recipe");
  const line = await page.getByRole("tabpanel", { name: "Recipe" }).locator("pre").textContent();
  const cwd = folderOf(files);
  shell(line, cwd);
  const results = readdirSync(join(cwd, "results"), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const paths = results.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(join(cwd, "results"), path), readFileSync(path)]));
}

/** Returns the names on the chips of a list. */
export async function chips(page, list = "Files") {
  await settled(page);
  return page.getByRole("list", { name: list }).locator(".name").allTextContents();
}

/** Answers the picker that a button opens. */
export async function choose(page, name, paths) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, name).click()]);
  await chooser.setFiles(paths);
}

/** Returns the entries of a zip whose files are stored, by name. */
export function unzip(bytes) {
  const entries = {};
  const end = bytes.lastIndexOf("PK\x05\x06", undefined, "latin1");
  for (let at = bytes.readUInt32LE(end + 16), left = bytes.readUInt16LE(end + 10); left > 0; left--) {
    const [nameLength, extra, comment] = [28, 30, 32].map((offset) => bytes.readUInt16LE(at + offset));
    const header = bytes.readUInt32LE(at + 42);
    const start = header + 30 + bytes.readUInt16LE(header + 26) + bytes.readUInt16LE(header + 28);
    entries[bytes.toString("utf8", at + 46, at + 46 + nameLength)] = bytes.toString(
      "utf8",
      start,
      start + bytes.readUInt32LE(at + 20),
    );
    at += 46 + nameLength + extra + comment;
  }
  return entries;
}

/** Returns a function that runs a subtest on a page that has just these files, and clears the page after it. */
export function scenes(t, page) {
  return (name, files, body) =>
    t.test(name, async (t) => {
      t.after(() => button(page, "Start over").click());
      await pick(page, files);
      await settled(page);
      await body();
    });
}
