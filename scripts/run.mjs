// Runs programs from the project's root, with the Go toolchain that it needs.
// As a command, which first installs the npm packages: node scripts/run.mjs PROGRAM [ARGUMENT...]
import { spawnSync } from "node:child_process";
import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

process.env.GOTOOLCHAIN = "go1.27.3";

/**
 * Runs a program to its end, and exits with its status if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function run(program, args, env = {}) {
  const shell = process.platform === "win32" && program === "npm";
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    stdio: "inherit",
    shell,
    env: { ...process.env, ...env },
  });
  if (error) console.error(`cannot run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Installs the npm packages, unless they are as new as the lock file. */
export function installPackages() {
  const changed = (/** @type {string} */ path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed("node_modules/.package-lock.json") < changed("package-lock.json")) {
    run("npm", ["ci", "--include=dev", "--ignore-scripts"]);
  }
}

const [, script, program, ...args] = process.argv;
if (script && program && realpathSync(script) === fileURLToPath(import.meta.url)) {
  installPackages();
  run(program, args);
}
