// Measures Rowmill beside other converters, and checks that their outputs agree.
/** @import { Result } from "./types.ts" */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { installPackages, root, run } from "../run.mjs";
import { inputFolder } from "./inputs.mjs";
import { Bench } from "./measure.mjs";
import { nativeRunners } from "./native.mjs";
import { NOTES, siteSizes, sizeTable, tableHeading, tableLine, verdicts } from "./report.mjs";
import { suites } from "./rows.mjs";
import { cache, describeMachine, installPeers } from "./setup.mjs";

const USAGE = `usage: npm run bench -- [SUITE...] [OPTION...]

  SUITE          ${Object.keys(suites).join(", ")} or all; by default headline
  --rows REGEX   only the rows whose "THROUGH: JOB" matches, as in "page: .*TSV"
  --size MB      of the inputs, 100 by default; other sizes are multiples of it
  --seed N       of the inputs, 1 by default
  --repeats N    timed runs after a warm-up; by default 3, fewer for a slow job in matrix,
                 and a single cold run in scale
  --dist FOLDER  measure this build instead of building
  --json FILE    where the results go, by default .cache/bench/results.json
  --no-peers     measure Rowmill alone
  --no-check     do not compare outputs
  --list         print the rows and stop`;

function readOptions() {
  const [text, flag] = /** @type {const} */ ([{ type: "string" }, { type: "boolean" }]);
  const options = {
    rows: text,
    size: text,
    seed: text,
    repeats: text,
    dist: text,
    json: text,
    "no-peers": flag,
    "no-check": flag,
    list: flag,
    help: flag,
  };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    if (values.help) {
      console.log(USAGE);
      process.exit(0);
    }
    const [megabytes, seed, repeats] = [
      Number(values.size ?? 100),
      Number(values.seed ?? 1),
      Number(values.repeats ?? 3),
    ];
    if (!(megabytes >= 1 && Number.isInteger(seed) && repeats >= 1))
      throw new Error("--size and --repeats are at least 1, and --seed is an integer");
    const names = positionals.includes("all") ? Object.keys(suites) : positionals;
    const pattern = new RegExp(values.rows ?? "", "i");
    const plan = (names.length ? names : ["headline"]).map((name) => {
      const suite = suites[name];
      if (!suite) throw new Error(`there is no suite ${name}`);
      const rows = suite.rows(megabytes).filter((row) => pattern.test(`${row.ours}: ${row.name}`));
      return { name, rows, patience: values.repeats ? Number.POSITIVE_INFINITY : suite.patience };
    });
    if (plan.every(({ rows }) => rows.length === 0)) throw new Error("no row matches: see --list");
    return { ...values, megabytes, seed, repeats, plan: plan.filter(({ rows }) => rows.length > 0) };
  } catch (error) {
    console.error(`${/** @type {Error} */ (error).message}\n\n${USAGE}`);
    process.exit(2);
  }
}

const options = readOptions();
const { plan, megabytes, seed, repeats } = options;
if (options.list) {
  for (const { name, rows } of plan) for (const row of rows) console.log(`${name.padEnd(12)}${row.ours}: ${row.name}`);
  process.exit(0);
}

installPeers();
if (!options.dist) {
  installPackages();
  run("go", ["run", "./scripts/build"]);
}
const dist = resolve(options.dist ?? join(root, "dist"));
const scratch = mkdtempSync(join(cache, "run-"));
/** Deletes the inputs of a size, if it is larger than those that are worth keeping. @param {number} size */
const dropLarge = (size) => size > megabytes && rmSync(inputFolder(size, seed), { recursive: true, force: true });
process.on("exit", () => {
  for (const { job, tenth } of plan.flatMap(({ rows }) => rows))
    for (const one of [job, tenth ?? job]) dropLarge(one.megabytes);
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});
process.on("SIGINT", () => process.exit(130));

// This needs the packages that were just installed.
const { browserRunners } = await import("./browser.mjs");
const browser = await browserRunners(dist, scratch);
const settings = { megabytes, seed, repeats, peers: !options["no-peers"], check: !options["no-check"] };
const bench = new Bench({ ...browser.runners, ...nativeRunners(dist) }, { ...settings, scratch });

/** @type {(Result & { suite: string, verdicts: ReturnType<typeof verdicts> })[]} */
const results = [];
let sizes;
for (const { name, rows, patience } of plan) {
  console.log(`\n## ${name}\n\n${tableHeading}`);
  for (const [i, row] of rows.entries()) {
    const result = await bench.row(row, patience);
    console.log(tableLine(result));
    results.push({ suite: name, ...result, verdicts: verdicts(result) });
    if (rows[i + 1]?.job.input !== row.job.input || rows[i + 1]?.job.megabytes !== row.job.megabytes)
      dropLarge(row.job.megabytes);
  }
  if (name === "interfaces" && !options.rows) {
    sizes = siteSizes(dist);
    console.log(`\n${sizeTable(sizes)}`);
  }
}
await browser.close();

const { hardware, versions } = describeMachine();
versions.Chromium = browser.version();
const json = options.json ?? join(cache, "results.json");
writeFileSync(json, `${JSON.stringify({ hardware, versions, settings, results, sizes }, null, 2)}\n`);
const known = Object.entries(versions).flatMap(([name, version]) => (version ? `${name} ${version}` : []));
const failed = results.filter(({ failure }) => failure).length;
const short = results.filter((result) => result.verdicts.some(({ met }) => met === false)).length;
const skipped = results.filter((result) => result.skipped.length > 0).length;
console.log(`\n${NOTES}\n\nSeed ${seed}, on ${hardware}.\n${known.join(", ")}.`);
console.log(
  `\n${results.length} rows in ${Math.round(process.uptime())} s: ${failed} failed, ${short} short of a target, ${skipped} without a peer. See ${json}.`,
);
process.exit(failed ? 1 : 0);
