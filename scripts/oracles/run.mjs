// Runs a driver of this folder, in UTF-8 and UTC, after installing what it needs.
//
//   node scripts/oracles/run.mjs java TsFileDump ARGS...
//   node scripts/oracles/run.mjs python tsfile_dump.py ARGS...
//
// The exit status is the driver's, or 77 when Java, Maven or Python is missing.
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { cached, drivers, MissingTool, setupJava, setupPython, spawn, step } from "./setup.mjs";

export { MissingTool };

const missingStatus = 77;
const env = { ...process.env, TZ: "UTC", LC_ALL: "C.UTF-8" };

/** @type {Record<string, (name: string) => [string, ...string[]]>} */
const languages = {
  java(name) {
    const jars = setupJava();
    const text = readFileSync(join(drivers, `${name}.java`), "utf8");
    // The driver itself, and any other whose class it names.
    const sources = readdirSync(drivers).filter((file) => file.endsWith(".java") && text.includes(file.slice(0, -5)));
    const paths = sources.map((source) => join(drivers, source));
    const classes = cached(name, ["pom.xml", ...sources], (folder) =>
      step("javac", "-encoding", "UTF-8", "-proc:none", "-cp", jars, "-d", folder, ...paths),
    );
    const defaults = ["-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Duser.timezone=UTC"];
    return ["java", ...defaults, "-cp", classes + delimiter + jars, name];
  },
  python: (name) => [setupPython(), "-B", "-X", "utf8", join(drivers, name)],
};

/**
 * Returns a ready driver's program and first arguments, for callers that time it. Throws MissingTool.
 * @param {string} language
 * @param {string} name
 */
export function command(language, name) {
  const prepare = languages[language];
  if (!prepare || !name) throw new Error("usage: run.mjs java|python NAME ARGS...");
  return prepare(name);
}

/**
 * Runs a driver and returns its standard output. Throws MissingTool, or an Error if the driver fails.
 * @param {string} language
 * @param {string} name
 * @param {string[]} args
 */
export function run(language, name, args = [], input = "") {
  const [program, ...first] = command(language, name);
  const { status, stdout, stderr } = spawn(program, [...first, ...args], { env, input });
  if (status !== 0) throw new Error(`${name} failed:\n${stderr}`);
  return stdout;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [language = "", name = "", ...args] = process.argv.slice(2);
  try {
    const [program, ...first] = command(language, name);
    process.exitCode = spawn(program, [...first, ...args], { env, stdio: "inherit" }).status ?? 1;
  } catch (error) {
    console.error(/** @type {Error} */ (error).message);
    process.exitCode = error instanceof MissingTool ? missingStatus : 1;
  }
}
