// Installs the peers, and says what was measured on what. It needs nothing but Node.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism, cpus, release, totalmem, type } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { setupPython } from "../oracles/setup.mjs";
import { root, run } from "../run.mjs";

export const here = fileURLToPath(new URL(".", import.meta.url));
export const cache = join(root, ".cache", "bench");

/** Loads a peer. They are installed apart from the project, so they have no types. */
export const requirePeer = createRequire(import.meta.url);

/** Installs the peers' packages, unless they are as new as their lock file. */
export function installPeers() {
  mkdirSync(cache, { recursive: true });
  const changed = /** @param {string} name */ (name) =>
    statSync(join(here, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed("package-lock.json") > changed("node_modules/.package-lock.json"))
    run("npm", ["ci", "--ignore-scripts", "--prefix", here]);
}

/** Returns the command line of one of the Python scripts here, after installing its packages. @param {string} script */
export const python = (script) => [setupPython("../bench/requirements.txt"), join(here, script)];

/** Converts with pyarrow or calamine. @type {(from: string, input: string, to: string, output: string) => void} */
export function convertTable(...args) {
  const [interpreter = "", script = ""] = python("tables.py");
  execFileSync(interpreter, [script, ...args]);
}

const condaPrograms = join(cache, "conda", "bin");

/** Returns the folder of qsv and duckdb, after installing them from conda-forge. */
export function nativePeers() {
  if (existsSync(join(condaPrograms, "qsv"))) return condaPrograms;
  const args = [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    join(cache, "conda"),
    "-c",
    "conda-forge",
    "qsv",
    "duckdb-cli",
  ];
  const { status, error } = spawnSync("micromamba", args, { stdio: ["ignore", "ignore", "inherit"] });
  if (status !== 0) throw new Error(error ? "micromamba is not installed" : "micromamba could not install it");
  return condaPrograms;
}

/** Returns the hardware, and the versions of the programs that are installed. */
export function describeMachine() {
  /** @type {(program: string, ...args: string[]) => string | undefined} */
  const version = (program, ...args) =>
    /\d+(\.\d+)+/.exec(spawnSync(program, args, { encoding: "utf8" }).stdout ?? "")?.[0];
  const { dependencies } = JSON.parse(readFileSync(join(here, "package.json"), "utf8"));
  const pom = readFileSync(join(root, "scripts", "oracles", "pom.xml"), "utf8");
  return {
    hardware: `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()} ${release()}`,
    /** @type {Record<string, string | undefined>} */
    versions: {
      Rowmill: spawnSync("git", ["describe", "--always", "--dirty"], { cwd: root, encoding: "utf8" }).stdout?.trim(),
      Go: version("go", "version"),
      Node: process.versions.node,
      uDSV: dependencies.udsv,
      "Papa Parse": dependencies.papaparse,
      "DuckDB-Wasm": dependencies["@duckdb/duckdb-wasm"],
      SheetJS: dependencies.xlsx,
      ExcelJS: dependencies.exceljs,
      hyparquet: dependencies.hyparquet,
      "hyparquet-writer": dependencies["hyparquet-writer"],
      "parquet-wasm": dependencies["parquet-wasm"],
      Polars: /polars==(.*)/.exec(readFileSync(join(here, "requirements.txt"), "utf8"))?.[1],
      DuckDB: version(join(condaPrograms, "duckdb"), "-version"),
      qsv: version(join(condaPrograms, "qsv"), "--version"),
      Java: version("java", "--version"),
      "Apache TsFile": /<artifactId>tsfile<\/artifactId>\s*<version>(.*?)</.exec(pom)?.[1],
    },
  };
}
