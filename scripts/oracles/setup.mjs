// Installs the outside libraries that tests compare Rowmill with into .cache/oracles/.
//
//   node scripts/oracles/setup.mjs
//
// Each folder there is named for a hash of what it was made from, and appears by one
// rename. So a finished setup costs nothing, and several may run at once.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const drivers = fileURLToPath(new URL(".", import.meta.url));
const cache = join(drivers, "..", "..", ".cache", "oracles");
const windows = process.platform === "win32";

/** Java, Maven or Python is not installed. */
export class MissingTool extends Error {}

/**
 * Runs a program to its end, and throws if it cannot be started.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptionsWithBufferEncoding} options
 */
export function spawn(program, args, options) {
  const result = spawnSync(program, args, { maxBuffer: Number.POSITIVE_INFINITY, ...options });
  const code = /** @type {NodeJS.ErrnoException | undefined} */ (result.error)?.code;
  if (code === "ENOENT") throw new MissingTool(`${program} is not installed`);
  if (result.error && code !== "EPIPE") throw result.error;
  return result;
}

/**
 * Runs a step of an installation, which is silent unless it fails.
 * @param {string} program
 * @param {string[]} args
 */
export function step(program, ...args) {
  const { status, stdout, stderr } = spawn(program, args, { shell: windows && program === "mvn" });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed:\n${stdout}${stderr}`);
}

/**
 * Returns the folder that `fill` makes from the files `sources`, calling it only if they have changed.
 * @param {string} name
 * @param {string[]} sources
 * @param {(folder: string) => void} fill
 */
export function cached(name, sources, fill) {
  const hash = createHash("sha256");
  for (const source of sources) hash.update(readFileSync(join(drivers, source)));
  const folder = join(cache, `${name}-${hash.digest("hex").slice(0, 12)}`);
  if (existsSync(folder)) return folder;
  mkdirSync(cache, { recursive: true });
  const staging = mkdtempSync(`${folder}.part-`);
  try {
    fill(staging);
    renameSync(staging, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error; // otherwise another process has finished first
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return folder;
}

/** Returns the class path of the libraries in pom.xml. */
export function setupJava() {
  const jars = cached("jars", ["pom.xml"], (folder) => {
    const pom = join(drivers, "pom.xml");
    step("mvn", "--batch-mode", "--file", pom, "dependency:copy-dependencies", `-DoutputDirectory=${folder}`);
  });
  return join(jars, "*");
}

/** Returns a Python interpreter that has the packages in a list, by its path from here. */
export function setupPython(requirements = "requirements.txt") {
  const interpreter = (/** @type {string} */ venv) => join(venv, windows ? "Scripts/python.exe" : "bin/python");
  const venv = cached("venv", [requirements], (folder) => {
    step(windows ? "python" : "python3", "-m", "venv", folder);
    step(interpreter(folder), "-m", "pip", "install", "--no-compile", "-r", join(drivers, requirements));
  });
  return interpreter(venv);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const setup of [setupJava, setupPython]) {
    try {
      setup();
    } catch (error) {
      if (!(error instanceof MissingTool) || process.env.CI) throw error;
      console.warn(`${error.message}: the tests that need it will be SKIPPED`);
    }
  }
}
