// Makes each input once, in a folder for its size and seed.
import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { run as oracle } from "../oracles/run.mjs";
import { cache, convertTable, here, requirePeer } from "./setup.mjs";
import { shapes, writeShape } from "./shapes.mjs";
import { stalling } from "./stalling.mjs";

/** @type {(megabytes: number, seed: number) => string} */
export const inputFolder = (megabytes, seed) => join(cache, `${megabytes}MB-seed${seed}`);

/**
 * Returns the path of an input or a configuration.
 * @param {string} name
 * @param {number} megabytes
 * @param {number} seed
 * @returns {string}
 */
export function input(name, megabytes, seed) {
  const folder = inputFolder(megabytes, seed);
  const ready = [join(here, "configs", name), join(folder, name)].find((path) => existsSync(path));
  if (ready) return ready;
  mkdirSync(folder, { recursive: true });
  const staging = mkdtempSync(join(folder, "part-"));
  const path = join(staging, name);
  const other = /** @param {string} name */ (name) => input(name, megabytes, seed);
  try {
    const shape = shapes[name];
    const [stem, extension = ""] = name.split(".");
    if (shape) writeShape(path, shape, megabytes, seed);
    else if (name.endsWith(".gz")) writeFileSync(path, gzipSync(readFileSync(other(name.slice(0, -3)))));
    else if (stalling[name]) writeFileSync(path, stalling[name](megabytes));
    else if (/^(parquet|arrow)$/.test(extension)) convertTable("csv", other(`${stem}.csv`), extension, path);
    else if (extension === "xlsx") writeWorkbook(other(`${stem}.csv`), path);
    else if (name === "sensors.tsfile")
      oracle("java", "Csv2TsFile", [other("sensors.schema"), other("sensors.csv"), path]);
    else makeData(staging, megabytes, seed);
    for (const made of readdirSync(staging)) renameSync(join(staging, made), join(folder, made));
  } finally {
    rmSync(staging, { recursive: true });
  }
  return join(folder, name);
}

/** Saves a CSV as Excel would: with numbers, booleans and shared strings. @type {(csv: string, path: string) => void} */
function writeWorkbook(csv, path) {
  const { utils, writeFile } = requirePeer("xlsx");
  const { data } = requirePeer("papaparse").parse(readFileSync(csv, "utf8").trimEnd(), { dynamicTyping: true });
  const book = utils.book_new();
  utils.book_append_sheet(book, utils.aoa_to_sheet(data, { dense: true }), "data");
  writeFile(book, path, { bookSST: true, compression: true });
}

/** @type {(folder: string, megabytes: number, seed: number) => void} */
function makeData(folder, megabytes, seed) {
  execFileSync(process.execPath, [join(here, "..", "make-data.mjs"), folder, `${megabytes}`, `${seed}`]);
  if (megabytes >= 0.1) return;
  // The script writes 2,000 rows at a time, which is too many for the smallest sizes.
  const sensors = join(folder, "sensors.csv");
  truncateSync(sensors, readFileSync(sensors).indexOf("\n", megabytes * 1e6) + 1);
}
