// What the tests of the library and the Worker share.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/run.mjs";

export { root };
export const dist = resolve(root, process.env.ROWMILL_DIST ?? "dist");
export const nodeEntry = pathToFileURL(join(dist, "lib", "node.js")).href;

/**
 * Makes a folder that goes with the test.
 * @param {{ after(cleanup: () => void): void }} t
 */
export function folderFor(t) {
  const folder = mkdtempSync(join(tmpdir(), "rowmill-test-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * Returns a CSV with a time, a device and a value, which differs with `mark`.
 * @param {number} rows
 */
export function readings(rows, mark = "d") {
  const lines = ["time,device,value\n"];
  for (let i = 0; i < rows; i++) lines.push(`${1700000000000 + i * 1000},${mark}${i % 7},${100 + (i % 811)}.5\n`);
  return lines.join("");
}

/** @param {string} csv One without quotes. */
export const asTsv = (csv) => csv.replaceAll(",", "\t");

/**
 * Runs a module in a Node of its own, which must end by itself, and returns what it prints.
 * @param {string} source
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function runModule(source, options = {}) {
  return succeed(process.execPath, ["--input-type=module", "-e", source], options);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function succeed(program, args, options = {}) {
  const { status, signal, stdout, stderr } = spawnSync(program, args, { timeout: 120_000, ...options });
  if (status !== 0) throw new Error(`${program} ended with ${status ?? signal}: ${stdout}${stderr}`);
  return stdout.toString();
}
