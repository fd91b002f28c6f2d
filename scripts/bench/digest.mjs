// Reduces a file to a digest of its table, with parsers that we did not write: Papa Parse,
// JSON.parse, pyarrow, calamine and Apache's TsFile reader.
// Digests are kept by the file's hash, so equal bytes are parsed once.
/** @import { Job, Reading } from "./types.ts" */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  closeSync,
  createReadStream,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { command } from "../oracles/run.mjs";
import { cache, convertTable, requirePeer } from "./setup.mjs";

const source = readFileSync(new URL(import.meta.url));
const bytesOf = /** @param {string} path */ (path) => createReadStream(path, { highWaterMark: 1 << 20 });

/**
 * Returns the file in which a digest for this key is kept, for as long as this module does not change.
 * @param {unknown} key
 */
export function memoPath(key) {
  mkdirSync(join(cache, "digests"), { recursive: true });
  return join(cache, "digests", createHash("sha1").update(source).update(JSON.stringify(key)).digest("hex"));
}

/**
 * @param {string} path
 * @param {Reading & { delimiter?: string }} reading
 * @param {Job} job
 * @returns {Promise<string>}
 */
export async function digest(path, reading, { input, to, typed = false, unordered = false, site }) {
  // A TsFile orders its rows by device and time.
  const ordered = !unordered && to !== "tsfile" && !input.endsWith(".tsfile");
  const parse = async () => {
    const table = typed ? new TypedDigest(ordered) : new TextDigest();
    await readRows(path, reading, site, table);
    if (table.rows < 2) throw new Error(`${path} has no rows to compare`);
    return `${table.rows} rows, ${table.value()}`;
  };
  if (site) return parse();
  const hash = createHash("sha1");
  for await (const bytes of bytesOf(path)) hash.update(bytes);
  const memo = memoPath([hash.digest("hex"), reading, typed, ordered]);
  if (!existsSync(memo)) writeFileSync(memo, await parse());
  return readFileSync(memo, "utf8");
}

/** Every cell's text and place counts, the header's too. */
class TextDigest {
  rows = 0;
  #hash = createHash("sha1");

  /** @param {unknown[][]} rows */
  add(rows) {
    this.rows += rows.length;
    if (rows.length) this.#hash.update(`${rows.map((cells) => cells.join("\x1f")).join("\x1e")}\x1e`);
  }

  value = () => this.#hash.digest("hex");
}

const number = new Float64Array(1);
const numberHalves = new Int32Array(number.buffer);
/** @type {(hash: number, value: number) => number} */
const mix = (hash, value) => {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
};

/** @type {(hash: number, text: string) => number} */
function hashText(hash, text) {
  for (let i = 0; i < text.length; i++) hash = mix(hash, text.charCodeAt(i));
  return mix(hash, text.length);
}

/** A time counts as its milliseconds, in UTC unless it says otherwise. @param {string} text */
function numberOf(text) {
  if (text[4] !== "-" || text[13] !== ":") return Number(text);
  return Date.parse(text.replace(" ", "T") + (text.endsWith("Z") ? "" : "Z"));
}

/** @type {(hash: number, text: string) => number} */
function hashValue(hash, text) {
  if (text.startsWith("POINT ("))
    return text
      .slice(7, -1)
      .split(" ")
      .reduce((sum, part) => hashValue(sum, part), hash);
  const value = text.charCodeAt(0) <= 57 ? numberOf(text) : Number.NaN;
  if (Number.isNaN(value)) return hashText(hash, /^(true|false)$/i.test(text) ? text.toLowerCase() : text);
  number[0] = value;
  return mix(mix(hash, numberHalves[0] ?? 0), numberHalves[1] ?? 0);
}

/** Cells count by their column's name in any case, numbers by value, and an empty cell is a null. */
class TypedDigest {
  rows = 0;
  #sum = 0;
  /** @type {number[] | undefined} */
  #names;

  /** @param {boolean} ordered */
  constructor(ordered) {
    this.ordered = ordered;
  }

  /** @param {unknown[][]} rows The first of all is the header, unless `names` comes with them. @param {string[]} [names] */
  add(rows, names) {
    const hashes = /** @param {unknown[]} names */ (names) => names.map((name) => hashText(1, `${name}`.toLowerCase()));
    if (names) this.#names = hashes(names);
    for (const cells of rows) {
      if (this.#names) this.#addRow(cells, this.#names);
      else this.#names = hashes(cells);
    }
  }

  /** @param {unknown[]} cells @param {number[]} names */
  #addRow(cells, names) {
    let row = 0;
    for (let i = 0; i < cells.length; i++) {
      const text = `${cells[i] ?? ""}`;
      if (text) row = (row + hashValue(names[i] ?? 0, text)) | 0;
    }
    this.rows++;
    this.#sum = (this.#sum + (mix(mix(1, row), this.ordered ? this.rows : 0) >>> 0)) % 2 ** 52;
  }

  value = () => this.#sum.toString(16);
}

/**
 * @param {string} path
 * @param {Reading & { delimiter?: string }} reading
 * @param {string | undefined} site
 * @param {{ add(rows: unknown[][], names?: string[]): void }} table
 * @returns {Promise<void>}
 */
async function readRows(path, { format = "csv", encoding, gzip, delimiter }, site, table) {
  if (format === "tsfile") {
    const printed = `${path}.printed`;
    const [java = "java", ...args] = command("java", site ? "TsFileDump" : "TsFileToCsv");
    const file = openSync(printed, "w");
    try {
      args.push(...(site ? ["--where", `site=${site}`, path] : [path, printed]));
      execFileSync(java, args, { stdio: ["ignore", file, "pipe"], timeout: 300_000 });
      return await readRows(printed, { format: site ? "jsonl" : "csv" }, undefined, table);
    } finally {
      closeSync(file);
      rmSync(printed);
    }
  }
  if (["xlsx", "parquet", "arrow"].includes(format)) {
    const printed = `${path}.printed`;
    convertTable(format, path, "csv", printed);
    return readRows(printed, {}, site, table).finally(() => rmSync(printed));
  }
  if (format.startsWith("json")) {
    // All that write a JSON array here put one object on each line.
    for await (const line of createInterface(bytesOf(path))) {
      if (/^[[\]]?$/.test(line)) continue;
      const record = JSON.parse(format === "json" && line.endsWith(",") ? line.slice(0, -1) : line);
      table.add([Object.values(record)], Object.keys(record));
    }
    return;
  }
  delimiter ??= format === "tsv" ? "\t" : ",";
  const bytes = gzip ? bytesOf(path).pipe(createGunzip({ chunkSize: 1 << 20 })) : bytesOf(path);
  const text = Readable.from(decode(site ? linesOf(bytes, `\n${site}${delimiter}`) : bytes, encoding));
  await new Promise((complete, error) => {
    /** @param {{ data: string[][], errors: { message: string }[] }} parsed */
    const chunk = ({ data }) => table.add(data);
    requirePeer("papaparse").parse(text, { delimiter, chunk, complete, error });
  });
}

/** @param {AsyncIterable<Buffer>} chunks @param {string} [encoding] */
async function* decode(chunks, encoding) {
  const decoder = new TextDecoder(encoding, { fatal: true });
  for await (const bytes of chunks) yield decoder.decode(bytes, { stream: true });
  yield decoder.decode();
}

/**
 * Yields the first line, and those that begin so. No cell may hold a line break.
 * @param {AsyncIterable<Buffer>} chunks
 * @param {string} start A line feed and what follows it.
 */
async function* linesOf(chunks, start) {
  /** @type {Buffer | undefined} */
  let rest;
  for await (const chunk of chunks) {
    const bytes = rest ? Buffer.concat([rest, chunk]) : chunk;
    const lines = rest ? [] : [bytes.subarray(0, bytes.indexOf("\n") + 1)];
    const end = bytes.lastIndexOf("\n");
    for (let at = bytes.indexOf(start); at >= 0 && at < end; at = bytes.indexOf(start, at + 1)) {
      lines.push(bytes.subarray(at + 1, bytes.indexOf("\n", at + 1) + 1));
    }
    rest = bytes.subarray(end);
    yield Buffer.concat(lines);
  }
}
