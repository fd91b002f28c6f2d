// The conversions that are measured, with what each peer needs to do the same.
/** @import { Job } from "./types.ts" */

export const FORMAT_TSV = `qsv fmt -t '\\t' -o "$OUT"`;
export const AS_TEXT = "SELECT * FROM read_csv($IN, header = true, all_varchar = true)";
export const NESTED = `(SELECT *, "user" AS u FROM read_json($IN))`;
export const NESTED_USER = `u.name AS "user.name", u.home.city AS "user.home.city", u.home.zip AS "user.home.zip"`;
export const EVENTS = `read_json($IN, columns = {id: 'BIGINT', user: 'VARCHAR', "at": 'VARCHAR', score: 'DOUBLE',
  message: 'VARCHAR', retries: 'INTEGER'})`;

/**
 * @param {number} megabytes
 * @param {string} input
 * @param {Partial<Job>} [more]
 * @returns {Job}
 */
export function toTsv(megabytes, input, more) {
  return { megabytes, input, to: "tsv", same: input, sql: AS_TEXT, qsv: `${FORMAT_TSV} "$IN"`, ...more };
}

/**
 * @param {number} megabytes
 * @param {string} input
 * @param {string[]} configs
 * @param {string} [site]
 * @returns {Job}
 */
export function toTsFile(megabytes, input, configs, site) {
  return { megabytes, input, to: "tsfile", configs, same: input, typed: true, site };
}

/**
 * The jobs that more than one suite has.
 * @param {number} megabytes
 * @satisfies {(megabytes: number) => Record<string, Job>}
 */
export const mainJobs = (megabytes) => ({
  sensors: toTsv(megabytes, "sensors.csv"),
  orders: toTsv(megabytes, "orders.csv"),
  series: toTsFile(megabytes, "sensors.csv", ["sensors.schema"]),
  unaided: toTsFile(megabytes, "sensors.csv", []),
  logger: toTsFile(megabytes, "logger.csv", []),
  compact: toTsFile(megabytes, "sensors.csv", ["sensors.schema", "compact.json"]),
  archive: { megabytes, input: "sensors.tsfile", to: "csv", same: "sensors.csv", typed: true },
  events: { megabytes, input: "events.jsonl", to: "csv", typed: true, sql: `SELECT * FROM ${EVENTS}` },
  tracks: {
    megabytes,
    input: "tracks.csv",
    to: "csv",
    configs: ["tracks.conf"],
    typed: true,
    sql: `SELECT md5(concat_ws(',', a, b, c, d, e)) AS id, a || b AS label,
        strftime(c::TIMESTAMP, '%Y-%m-%dT%H:%M:%S.%gZ') AS seen, concat('POINT (', e::DOUBLE, ' ', d::DOUBLE, ')') AS "where"
      FROM read_csv($IN, header = false, all_varchar = true, names = ['a', 'b', 'c', 'd', 'e'])`,
  },
});

/**
 * The jobs of the binary formats. A workbook holds a fifth as much as the others.
 * @param {number} megabytes
 * @satisfies {(megabytes: number) => Record<string, Job>}
 */
export function binaryJobs(megabytes) {
  /** @type {(input: string, to: string, more?: Partial<Job>) => Job} */
  const job = (input, to, more) => ({ megabytes, input, to, same: "sensors.csv", typed: true, ...more });
  return {
    fromXlsx: job("sensors.xlsx", "csv", { megabytes: megabytes / 5, qsv: `qsv excel -q -o "$OUT" "$IN"` }),
    toXlsx: job("sensors.csv", "xlsx", { megabytes: megabytes / 5 }),
    fromParquet: job("sensors.parquet", "csv", { polars: "pl.scan_parquet(IN).sink_csv(OUT)" }),
    toParquet: job("sensors.csv", "parquet", { polars: "pl.scan_csv(IN).sink_parquet(OUT)" }),
    fromArrow: job("sensors.arrow", "csv", { polars: "pl.scan_ipc(IN).sink_csv(OUT)" }),
    toArrow: job("sensors.csv", "arrow", {
      polars: `pl.scan_csv(IN).sink_ipc(OUT, compression="zstd", compat_level=pl.CompatLevel.oldest())`,
    }),
  };
}

/**
 * @param {number} megabytes
 * @satisfies {(megabytes: number) => Record<string, Job>}
 */
export function stageJobs(megabytes) {
  /** @type {(stage: string, input: string, more: Partial<Job>) => Job} */
  const job = (stage, input, more) => ({
    megabytes,
    input,
    to: "csv",
    configs: [`${stage}.json`],
    typed: true,
    ...more,
  });
  return {
    pivot: job("pivot", "long.csv", {
      unordered: true,
      sql: `PIVOT (${AS_TEXT}) ON tag IN (${Array.from({ length: 10 }, (_, i) => `'t${i}'`)}) USING first(value)`,
      polars: `pl.read_csv(IN, infer_schema=False).pivot("tag", values="value").write_csv(OUT)`,
    }),
    unpivot: job("unpivot", "sensors.csv", {
      unordered: true,
      sql: `UNPIVOT (${AS_TEXT}) ON Temperature, Emission, Rpm`,
      polars: `pl.scan_csv(IN, infer_schema=False).unpivot(["Temperature", "Emission", "Rpm"], variable_name="name",
        index=["Region", "FactoryNumber", "DeviceNumber", "Time", "Running"]).sink_csv(OUT)`,
    }),
    explode: job("explode", "nested.jsonl", {
      sql: `SELECT id, ${NESTED_USER}, total, unnest(tags) AS tags FROM ${NESTED}`,
      polars: `pl.scan_ndjson(IN).unnest("user", separator=".").unnest("user.home", separator=".").explode("tags").sink_csv(OUT)`,
    }),
  };
}
