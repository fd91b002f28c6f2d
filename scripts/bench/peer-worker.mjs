// The browser's peers. Each runs in this Web Worker, from a File to the OPFS file "output".
/** @import { Job } from "./types.ts" */
import { binaryPeers, bundlesOf } from "./binary-peers.mjs";
import { copyStatement, OFFLINE, outputDelimiter } from "./sql.mjs";

/** @typedef {(file: File, job: Job, output: FileSystemSyncAccessHandle) => Promise<void>} Peer */

/** Loads one of the bundles that browser.mjs makes. @param {string} name */
const library = (name) => import(new URL(`${name}.js`, import.meta.url).href);
const encoder = new TextEncoder();

/** @type {(file: File, job: Job) => AsyncGenerator<string>} */
async function* texts(file, { from: { encoding, gzip } = {} }) {
  const decoder = new TextDecoder(encoding);
  let text = "";
  for await (const bytes of gzip ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream()) {
    // Pieces of about this size are faster than the stream's own, and the first holds the widest header.
    for (let at = 0; at < bytes.length; at += 1 << 16) {
      text += decoder.decode(bytes.subarray(at, at + (1 << 16)), { stream: true });
      if (text.length < 1 << 15) continue;
      yield text;
      text = "";
    }
  }
  if (text) yield text;
}

/** Returns a function that prints a row of texts with minimal quoting. @param {Job} job */
function delimitedPrinter(job) {
  const delimiter = outputDelimiter(job);
  const end = job.to === "excel-csv" ? "\r\n" : "\n";
  const special = new RegExp(`["\r\n${delimiter}]`);
  return /** @param {string[]} cells */ (cells) => {
    let line = "";
    for (let i = 0; i < cells.length; i++) {
      const cell = /** @type {string} */ (cells[i]);
      if (i > 0) line += delimiter;
      line += special.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
    }
    return line + end;
  };
}

/** @type {Peer} */
async function udsv(file, job, output) {
  const { inferSchema, initParser } = await library("udsv");
  const json = job.to.startsWith("json");
  let pending = job.to === "json" ? "[" : "";
  let separator = "\n";
  const print = delimitedPrinter(job);
  /** @type {Record<string, (row: any) => void>} */
  const writers = {
    json(row) {
      pending += separator + JSON.stringify(row);
      separator = ",\n";
    },
    jsonl(row) {
      pending += `${JSON.stringify(row)}\n`;
    },
    delimited(row) {
      pending += print(row);
    },
  };
  const write = writers[json ? job.to : "delimited"];
  let parser;
  for await (const text of texts(file, job)) {
    if (!parser) {
      const schema = inferSchema(text, json ? {} : { header: () => [] });
      // A Date would print with a time of day.
      for (const column of schema.cols) if (column.type === "d") column.type = "s";
      parser = initParser(schema);
    }
    parser.chunk(text, json ? parser.typedObjs : parser.stringArrs, write);
    output.write(encoder.encode(pending));
    pending = "";
  }
  parser.end();
  output.write(encoder.encode(job.to === "json" ? `${pending}\n]\n` : pending));
}

/** @type {Peer} */
async function papa(file, job, output) {
  const { default: Papa } = await library("papaparse");
  const options = { delimiter: outputDelimiter(job), newline: "\n" };
  /** @param {{ data: string[][] }} parsed */
  const chunk = ({ data }) => data.length && output.write(encoder.encode(`${Papa.unparse(data, options)}\n`));
  await new Promise((complete, error) =>
    Papa.parse(file, { delimiter: ",", skipEmptyLines: true, chunk, complete, error }),
  );
}

/** @type {(record: any, prefix?: string, flat?: Record<string, unknown>) => Record<string, unknown>} */
function flatten(record, prefix = "", flat = {}) {
  for (const key in record) {
    const value = record[key];
    if (Array.isArray(value)) flat[prefix + key] = JSON.stringify(value);
    else if (value && typeof value === "object") flatten(value, `${prefix}${key}.`, flat);
    else flat[prefix + key] = value;
  }
  return flat;
}

/** @type {(file: File, job: Job) => AsyncGenerator<Record<string, unknown>[]>} */
async function* jsonLines(file, job) {
  const nested = job.input.startsWith("nested");
  const explodes = job.configs?.includes("explode.json");
  const withTag = (/** @type {object} */ parent) => (/** @type {string} */ tags) => ({ ...parent, tags });
  let rest = "";
  for await (const text of texts(file, job)) {
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    const parsed = lines.map((line) => JSON.parse(line));
    const records = explodes ? parsed.flatMap(({ tags, ...rest }) => tags.map(withTag(rest))) : parsed;
    yield nested ? records.map((record) => flatten(record)) : records;
  }
}

/**
 * Reads JSON twice, first for its keys, unless the job names the columns.
 * @param {(job: Job) => Promise<(rows: unknown[][]) => string>} makePrinter
 * @returns {Peer}
 */
const fromJson = (makePrinter) => async (file, job, output) => {
  const print = await makePrinter(job);
  /** @type {Record<string, unknown>[] | undefined} */
  const array = job.from?.format === "json" ? JSON.parse(await file.text()) : undefined;
  const batches = () =>
    array
      ? Array.from({ length: Math.ceil(array.length / 1000) }, (_, i) => array.slice(i * 1000, (i + 1) * 1000))
      : jsonLines(file, job);
  const keys = new Set(job.columns);
  for await (const records of job.columns ? [] : batches()) {
    for (const record of records) for (const key in record) keys.add(key);
  }
  const columns = [...keys];
  output.write(encoder.encode(print([columns])));
  for await (const records of batches()) {
    if (records.length) output.write(encoder.encode(print(records.map((record) => columns.map((key) => record[key])))));
  }
};

/** @type {Promise<{ database: any, connection: any, protocols: any }> | undefined} */
let duckdb;

async function startDuckDb() {
  const { AsyncDuckDB, VoidLogger, DuckDBDataProtocol } = await library("duckdb");
  const database = new AsyncDuckDB(new VoidLogger(), new Worker("duckdb-browser-eh.worker.js"));
  await database.instantiate(new URL("duckdb-eh.wasm", import.meta.url).href);
  const connection = await database.connect();
  await connection.query(OFFLINE);
  return { database, connection, protocols: DuckDBDataProtocol };
}

/** DuckDB opens the output itself, in a worker of its own. @type {(file: File, job: Job, output: FileSystemFileHandle) => Promise<void>} */
async function copyWithDuckDb(file, job, output) {
  const { database, connection, protocols } = await (duckdb ?? startDuckDb());
  await database.registerFileHandle(file.name, file, protocols.BROWSER_FILEREADER, true);
  await database.registerFileHandle("output", output, protocols.BROWSER_FSACCESS, true);
  await connection.query(copyStatement(job, file.name, "output"));
  await database.dropFiles();
}

/** @type {Record<string, Peer>} */
const peers = {
  async "I/O limit"(file, _job, output) {
    for await (const bytes of file.stream()) output.write(bytes);
  },
  ...binaryPeers({ library, delimitedPrinter }),
  uDSV: udsv,
  "Papa Parse": papa,
  "JSON.parse, Papa Parse": fromJson(async () => {
    const { default: Papa } = await library("papaparse");
    return (rows) => `${Papa.unparse(rows, { newline: "\n" })}\n`;
  }),
  "JSON.parse": fromJson(async (job) => {
    const print = delimitedPrinter(job);
    return (rows) => rows.map((cells) => print(cells.map((cell) => `${cell ?? ""}`))).join("");
  }),
};

/** Starts a peer or, given a file, runs it and returns its seconds. @param {{ peer: string, file?: File, job: Job }} message */
async function answer({ peer, file, job }) {
  if (!file) {
    if (peer.startsWith("DuckDB")) duckdb = startDuckDb();
    await (duckdb ?? Promise.all(["udsv", "papaparse", ...(bundlesOf[peer] ?? [])].map(library)));
    if (peer === "parquet-wasm") await (await library(peer)).default();
    return 0;
  }
  const folder = await navigator.storage.getDirectory();
  await folder.removeEntry("output").catch(() => {});
  const start = performance.now();
  const handle = await folder.getFileHandle("output", { create: true });
  Object.assign(globalThis, { handle }); // Chromium never finishes opening a handle that it has collected
  const convert = peers[peer];
  if (convert) {
    const output = await handle.createSyncAccessHandle();
    await convert(file, job, output);
    output.close();
  } else {
    await copyWithDuckDb(file, job, handle);
  }
  return (performance.now() - start) / 1000;
}

self.onmessage = ({ data }) =>
  answer(data).then(
    (seconds) => postMessage({ seconds }),
    (error) => postMessage({ error: `${error}` }),
  );
