// Runs programs from the project's root, with the Go toolchain that it needs.
// As a command: node scripts/run.mjs PROGRAM [ARGUMENT...]
import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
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

const [, script, program, ...args] = process.argv;
if (script && program && realpathSync(script) === fileURLToPath(import.meta.url)) run(program, args);
