// What is measured: the suites, their rows and their targets.
/** @import { Job, Row } from "./types.ts" */
import {
  AS_TEXT,
  binaryJobs,
  EVENTS,
  FORMAT_TSV,
  mainJobs,
  NESTED,
  NESTED_USER,
  stageJobs,
  toTsFile,
  toTsv,
} from "./jobs.mjs";

/**
 * What a person does: one conversion, in a new tab or by the command, with no schema.
 * @param {number} megabytes
 * @returns {Row[]}
 */
function headline(megabytes) {
  const { sensors, orders, unaided, logger, tracks } = mainJobs(megabytes);
  const { fromXlsx, toXlsx, fromParquet, toParquet } = binaryJobs(megabytes);
  const [sheets, parquet] = [
    ["SheetJS", "ExcelJS"],
    ["hyparquet", "parquet-wasm"],
  ];
  const beside = { peers: ["uDSV"], peerJob: sensors };
  /** @type {(input: string) => Job} */
  const toLines = (input) => {
    return { megabytes, input, to: "jsonl", same: input, typed: true, polars: "pl.scan_csv(IN).sink_ndjson(OUT)" };
  };
  const loggerToParquet = {
    ...logger,
    to: "parquet",
    polars: "pl.scan_csv(IN, try_parse_dates=True).sink_parquet(OUT)",
  };
  const inPage = [
    { name: "sensors.csv to TSV", job: sensors, peers: ["uDSV"], times: 6 },
    { name: "orders.csv to TSV", job: orders, peers: ["uDSV"], times: 4.5 },
    { name: "sensors.csv to TsFile; peer to TSV", job: unaided, ...beside, times: 2.9 },
    { name: "logger.csv to TsFile; peer sensors.csv to TSV", job: logger, ...beside, times: 2 },
    { name: "tracks.conf; peer sensors.csv to TSV", job: tracks, ...beside, times: 1.5 },
    { name: "xlsx to CSV", job: fromXlsx, peers: sheets, times: 5 },
    { name: "CSV to xlsx", job: toXlsx, peers: sheets, times: 5 },
    { name: "Parquet to CSV", job: fromParquet, peers: parquet, times: 5 },
    { name: "CSV to Parquet", job: toParquet, peers: parquet, times: 4 },
  ];
  const byCommand = [
    { name: "logger.csv to TsFile; peer to Parquet", job: logger, peerJob: loggerToParquet, times: 1.5 },
    { name: "logger.csv to JSON Lines", job: toLines("logger.csv"), times: 2 },
    { name: "orders.csv to JSON Lines", job: toLines("orders.csv"), times: 2 },
    { name: "CSV to Parquet", job: toParquet, times: 2 },
    { name: "Parquet to CSV", job: fromParquet, times: 2 },
    { name: "xlsx to CSV", job: fromXlsx, peers: ["qsv"], times: 3 },
  ];
  return [
    ...inPage.map((row) => ({ ours: "page", cold: true, ...row })),
    ...byCommand.map((row) => ({ ours: "command", peers: ["Polars"], ...row })),
  ];
}

/**
 * @param {number} megabytes
 * @returns {Row[]}
 */
function stages(megabytes) {
  const { fromArrow, toArrow } = binaryJobs(megabytes);
  return [
    ...Object.entries(stageJobs(megabytes)).flatMap(([name, job]) => [
      { name, job, ours: "library", peers: [name === "explode" ? "JSON.parse" : "DuckDB-Wasm"], times: 2 },
      { name, job, ours: "command", peers: ["DuckDB", "Polars"], times: 2 },
    ]),
    { name: "Arrow to CSV", job: fromArrow, ours: "command", peers: ["Polars"], times: 2 },
    { name: "CSV to Arrow", job: toArrow, ours: "command", peers: ["Polars"], times: 2 },
  ];
}

/**
 * Each binary format and each stage through each way in, on 10 kB and on a twentieth of the size.
 * @param {number} megabytes
 * @returns {Row[]}
 */
function ways(megabytes) {
  return [0.01, megabytes / 20].flatMap((size) =>
    Object.entries({ ...binaryJobs(size), ...stageJobs(size) }).flatMap(([name, job]) =>
      ["command", "page", "library", "Node library", "edge Worker"].map((ours) => ({
        name: `${sizeName(size)}: ${name.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`)}`,
        job: { ...job, megabytes: size },
        ours,
        peers: ours === "command" && job.sql ? ["DuckDB"] : [],
      })),
    ),
  );
}

/** Inputs of odd shapes, each beside a tenth of it and under a cap on memory. @returns {Row[]} */
function stalls() {
  /** @type {[name: string, megabytes: number, input: string, to: string, configs: string[]][]} */
  const jobs = [
    ["regexReplace on one cell of open tags", 0.8, "open-tags.csv", "csv", ["strip-tags.json"]],
    ["one cell to TsFile", 60, "one-cell.csv", "tsfile", []],
    ["3,000 records, each with its own device and key, to TsFile", 0.15, "own-keys.jsonl", "tsfile", ["own-keys.json"]],
    ["20 rows of 100,000 columns to JSON Lines", 10, "few-rows.csv", "jsonl", []],
  ];
  return jobs.map(([name, megabytes, input, to, configs]) => {
    const job = { megabytes, input, to, configs, capMB: 2000 };
    return { name, ours: "command", job, tenth: { ...job, megabytes: megabytes / 10 } };
  });
}

/**
 * The same tab or library, converting again.
 * @param {number} megabytes
 * @returns {Row[]}
 */
function warm(megabytes) {
  const { sensors, orders, series, compact, archive, tracks, events } = mainJobs(megabytes);
  const parsers = ["uDSV", "DuckDB-Wasm", "Papa Parse"];
  const [java, sql, json] = [["Apache Java"], ["DuckDB-Wasm"], ["JSON.parse, Papa Parse"]];
  return [
    { name: "sensors.csv copied", ours: "I/O limit", job: sensors },
    { name: "sensors.csv to TSV", ours: "page", job: sensors, peers: parsers, times: 5 },
    { name: "orders.csv to TSV", ours: "page", job: orders, peers: parsers, times: 4 },
    { name: "sensors.csv to TsFile", ours: "page", job: series, peers: java, times: 8, sizeRatio: 1 },
    { name: "TsFile to CSV", ours: "page", job: archive, peers: java, times: 2 },
    { name: "tracks.conf", ours: "page", job: tracks, peers: sql, times: 2.5 },
    { name: "events.jsonl to CSV", ours: "page", job: events, peers: json, times: 3 },
    { name: "sensors.csv to TSV", ours: "command", job: sensors, peers: ["qsv"], times: 2 },
    { name: "orders.csv to TSV", ours: "command", job: orders, peers: ["qsv"], times: 2 },
    { name: "sensors.csv to TsFile", ours: "command", job: series, peers: java, times: 20, sizeRatio: 1 },
    {
      name: "sensors.csv to compact TsFile",
      ours: "command",
      job: compact,
      peers: java,
      peerJob: series,
      sizeRatio: 0.6,
    },
    { name: "sensors.csv to TSV", ours: "one worker", job: sensors, peers: parsers, times: 2.5 },
    { name: "orders.csv to TSV", ours: "one worker", job: orders, peers: parsers, times: 2.5 },
    {
      name: "sensors.csv to TsFile; peer to TSV",
      ours: "one worker",
      job: series,
      peers: ["uDSV"],
      peerJob: sensors,
      times: 0.75,
    },
    { name: "tracks.conf", ours: "one worker", job: tracks, peers: sql, times: 1 },
    { name: "events.jsonl to CSV", ours: "one worker", job: events, peers: json, times: 1.5 },
  ];
}

/**
 * @param {number} megabytes
 * @returns {Row[]}
 */
function matrix(megabytes) {
  const { archive, tracks, events, series } = mainJobs(megabytes);
  /** @type {(input: string, to: string, more: Partial<Job>) => Job} */
  const job = (input, to, more) => ({ megabytes, input, to, ...more });
  /** @type {(input: string, filter: string, from: Job["from"]) => Job} */
  const decoded = (input, filter, from) => toTsv(megabytes, input, { from, qsv: `${filter} "$IN" | ${FORMAT_TSV}` });
  const [text, sql, json, java] = [
    ["uDSV", "qsv"],
    ["DuckDB-Wasm", "DuckDB"],
    ["JSON.parse", "DuckDB"],
    ["Apache Java", "Apache Java"],
  ];
  const typedSql = "SELECT * FROM read_csv($IN)";
  /** @type {[name: string, peers: string[], job: Job][]} The peers are the browser's and the command's. */
  const cells = [
    [
      "TSV to CSV",
      text,
      job("people.tsv", "csv", { from: { format: "tsv" }, same: "people.tsv", qsv: `qsv fmt -o "$OUT" "$IN"` }),
    ],
    [
      "JSON array to CSV",
      json,
      job("people.json", "csv", { from: { format: "json" }, typed: true, sql: "SELECT * FROM read_json($IN)" }),
    ],
    ["JSON Lines to CSV", json, events],
    ["TsFile to CSV", java, archive],
    [
      "CSV to Excel CSV",
      text,
      job("orders.csv", "excel-csv", { same: "orders.csv", qsv: `qsv fmt --crlf -o "$OUT" "$IN"` }),
    ],
    ["CSV to JSON", ["uDSV", "DuckDB"], job("orders.csv", "json", { same: "orders.csv", typed: true, sql: typedSql })],
    [
      "CSV to JSON Lines",
      ["uDSV", "DuckDB"],
      job("sensors.csv", "jsonl", { same: "sensors.csv", typed: true, sql: typedSql }),
    ],
    ["csv2tsfile schema", java, series],
    ["GeoMesa converter", sql, tracks],
    [
      "GeoMesa fixed width",
      sql,
      job("fixed.txt", "csv", {
        configs: ["fixed.conf"],
        typed: true,
        sql: `SELECT line[1:8] AS id, trim(line[9:20]) AS city, line[21:27]::DOUBLE AS amount
        FROM read_csv($IN, auto_detect = false, header = false, delim = '|', columns = {line: 'VARCHAR'})`,
      }),
    ],
    [
      "FlatFileFeedConfig",
      ["DuckDB-Wasm", "qsv"],
      job("orders.csv", "csv", {
        configs: ["feed.xml"],
        sql: `SELECT placed, id, note FROM (${AS_TEXT})`,
        qsv: `qsv select placed,id,note -o "$OUT" "$IN"`,
      }),
    ],
    [
      "Monad output",
      json,
      job("events.jsonl", "csv", {
        configs: ["monad.json"],
        delimiter: "|",
        columns: ["at", "user", "message"],
        sql: `SELECT "at", "user", message FROM ${EVENTS}`,
      }),
    ],
    [
      "Atoti types",
      ["uDSV", "DuckDB"],
      job("orders.csv", "jsonl", { configs: ["overrides.java"], same: "orders.csv", typed: true, sql: typedSql }),
    ],
    [
      "Recipe with a filter",
      sql,
      job("sensors.csv", "csv", { configs: ["filter.json"], sql: `${AS_TEXT} WHERE Rpm::INTEGER > 1424` }),
    ],
    ["5,000 columns", text, toTsv(megabytes, "wide.csv")],
    ["one column", ["DuckDB-Wasm", "qsv"], toTsv(megabytes, "one-column.csv")],
    ["every field quoted", text, toTsv(megabytes, "quoted.csv")],
    ["long text", text, toTsv(megabytes, "long-text.csv")],
    ["mostly empty", text, toTsv(megabytes, "mostly-empty.csv")],
    ["UTF-16", text, decoded("utf-16.csv", "iconv -f UTF-16 -t UTF-8", { encoding: "utf-16le" })],
    ["GB18030", text, decoded("gb18030.csv", "iconv -f GB18030 -t UTF-8", { encoding: "gb18030" })],
    ["gzip", text, decoded("orders.csv.gz", "gzip -dc", { gzip: true })],
    ["shuffled times to TsFile", java, toTsFile(megabytes, "shuffled.csv", ["readings.schema"])],
    ["a million devices to TsFile", java, toTsFile(megabytes, "1m-devices.csv", ["readings.schema"], "s7")],
    [
      "10% bad rows",
      sql,
      job("bad-rows.csv", "tsv", {
        sql: `SELECT * FROM read_csv($IN, auto_detect = false, header = true, ignore_errors = true,
        columns = {id: 'VARCHAR', name: 'VARCHAR', city: 'VARCHAR', amount: 'VARCHAR', note: 'VARCHAR'})`,
      }),
    ],
    [
      "nested JSON",
      json,
      job("nested.jsonl", "csv", {
        typed: true,
        sql: `SELECT id, ${NESTED_USER}, total, to_json(tags) AS tags FROM ${NESTED}`,
      }),
    ],
    [
      "regex and date transforms",
      sql,
      job("requests.csv", "csv", {
        configs: ["requests.json"],
        sql: `SELECT strftime(strptime(at_, '%d/%b/%Y %H:%M:%S'), '%Y-%m-%d %H:%M') AS "at",
          regexp_replace(path, '/[0-9]+', '/:id', 'g') AS path,
          regexp_replace(email, '^([a-z])[a-z0-9.]*@(.+)$', '\\1***@\\2') AS email
        FROM (SELECT "at" AS at_, path, email FROM (${AS_TEXT}))`,
      }),
    ],
  ];
  return cells.flatMap(([name, peers, job]) => [
    { name, job, ours: "library", peers: peers.slice(0, 1), times: 2 },
    { name, job, ours: "command", peers: peers.slice(1), times: 2 },
  ]);
}

/**
 * @param {number} megabytes
 * @returns {Row[]}
 */
function interfaces(megabytes) {
  const peersOf = { page: ["uDSV"], library: ["uDSV"], "Node library": [], "edge Worker": [], command: ["qsv"] };
  const start = toTsv(0.01, "sensors.csv");
  return [
    ...[0.001, 0.01, (megabytes * 3) / 10].flatMap((size) =>
      Object.entries(peersOf).map(([ours, peers]) => ({
        name: `${sizeName(size)} to TSV`,
        job: toTsv(size, "sensors.csv"),
        ours,
        peers,
      })),
    ),
    { name: "from navigation", ours: "first preview", job: start, peers: ["DuckDB-Wasm's start"], times: 3 },
  ];
}

/**
 * @param {number} megabytes
 * @returns {Row[]}
 */
function scale(megabytes) {
  /** @type {(what: string, size: number, job: (size: number) => Job, memoryMB?: number) => Row[]} */
  const tenfold = (what, size, job, memoryMB) =>
    ["page", "command"].map((ours) => ({
      name: `${sizeName(size * 10)} ${what}`,
      ours,
      job: job(size * 10),
      tenth: job(size),
      memoryMB,
    }));
  /** @param {number} size */
  const text = (size) => toTsv(size, "shuffled.csv", { site: "s7" });
  return [
    ...tenfold("to TSV", megabytes, text),
    { name: `${sizeName(megabytes * 50)} to TSV`, ours: "page", job: text(megabytes * 50), memoryMB: 128 },
    ...tenfold("pivoted", megabytes * 2, (size) => ({ ...stageJobs(size).pivot, site: "s7" }), 256),
    ...tenfold(
      "of 100,000 devices to TsFile",
      megabytes * 2,
      (size) => toTsFile(size, "100k-devices.csv", ["readings.schema"], "s7"),
      256,
    ),
    ...tenfold(
      "of 5,000 columns to TsFile",
      megabytes * 2,
      (size) => toTsFile(size, "wide.csv", ["wide.json"], "s7"),
      256,
    ),
  ];
}

/** @param {number} megabytes */
function sizeName(megabytes) {
  if (megabytes < 1) return `${Math.round(megabytes * 1000)} kB`;
  return megabytes < 1000 ? `${megabytes} MB` : `${megabytes / 1000} GB`;
}

/**
 * A contender runs again only until it has had `patience` seconds, warm-up included.
 * If the warm-up alone takes that long, it is the measurement.
 * @type {Record<string, { rows: (megabytes: number) => Row[], patience: number }>}
 */
export const suites = {
  headline: { rows: headline, patience: 8 },
  warm: { rows: warm, patience: Number.POSITIVE_INFINITY },
  stages: { rows: stages, patience: 4 },
  ways: { rows: ways, patience: 1 },
  stalls: { rows: stalls, patience: 2 },
  matrix: { rows: matrix, patience: 2 },
  interfaces: { rows: interfaces, patience: Number.POSITIVE_INFINITY },
  scale: { rows: scale, patience: 0 },
};
