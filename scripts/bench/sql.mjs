// What DuckDB runs, in the browser and as a program.

/** Keeps DuckDB from fetching extensions. */
export const OFFLINE = "SET autoinstall_known_extensions = false; SET autoload_known_extensions = false;";

/** @type {(job: import("./types.ts").Job) => string} */
export const outputDelimiter = ({ to, delimiter }) => delimiter ?? (to === "tsv" ? "\t" : ",");

/** @type {(job: import("./types.ts").Job, input: string, output: string) => string} */
export function copyStatement(job, input, output) {
  const literal = /** @param {string} text */ (text) => `'${text.replaceAll("'", "''")}'`;
  const text = job.to.startsWith("json")
    ? `json, ARRAY ${job.to === "json"}`
    : `csv, DELIMITER ${literal(outputDelimiter(job))}`;
  const format = job.to === "parquet" ? job.to : text;
  return `COPY (${job.sql?.replaceAll("$IN", () => literal(input))}) TO ${literal(output)} (FORMAT ${format}, USE_TMP_FILE false)`;
}
