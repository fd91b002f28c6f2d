// Prints results as Markdown, and judges them by their targets.
/** @import { Measurement, Result } from "./types.ts" */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const LONGEST_STALL_MS = 50;
const MOST_GROWTH = 12;

/** @param {number} value */
const short = (value) => (value >= 100 ? value.toFixed(0) : `${Number(value.toPrecision(3))}`);
/** @param {number} [bytes] */
const size = (bytes) =>
  bytes === undefined ? "" : bytes < 1e6 ? `${short(bytes / 1e3)} kB` : `${short(bytes / 1e6)} MB`;
/** @param {Measurement} measurement */
const time = ({ seconds }) => (seconds < 1 ? `${short(seconds * 1000)} ms` : `${short(seconds)} s`);
/** @param {Measurement} measurement */
const rate = ({ inputBytes, seconds }) => inputBytes / 1e6 / seconds;
/** @param {string[]} cells */
const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
/** @param {string[]} names */
const heading = (names) => `${line(names)}\n${"|---".repeat(names.length)}|`;
/** @param {{ target: string, met?: boolean }} verdict */
const stated = ({ target, met }) => `${target}: ${met === undefined ? "not measured" : met ? "met" : "**short**"}`;

/**
 * Returns a result's targets. `met` is unset if a measurement is lacking.
 * @param {Result} result
 */
export function verdicts({ row, ours, peers: [peer], tenth }) {
  /** @type {{ target: string, met?: boolean }[]} */
  const all = [];
  if (!ours) return all;
  if (row.times) all.push({ target: `${row.times}×`, met: peer && peer.seconds / ours.seconds >= row.times });
  if (row.sizeRatio) {
    const met = peer && (ours.outputBytes ?? 0) <= (peer.outputBytes ?? 0) * row.sizeRatio;
    all.push({ target: `${row.sizeRatio}× its size`, met });
  }
  if (tenth) all.push({ target: `${MOST_GROWTH}× the tenth's time`, met: ours.seconds <= tenth.seconds * MOST_GROWTH });
  if (row.job.capMB && tenth?.memoryBytes && ours.memoryBytes) {
    all.push({ target: `${MOST_GROWTH}× its memory`, met: ours.memoryBytes <= tenth.memoryBytes * MOST_GROWTH });
    all.push({ target: "its output", met: (ours.outputBytes ?? 0) <= (tenth.outputBytes ?? 0) * MOST_GROWTH });
  }
  if (row.memoryMB)
    all.push({
      target: `${row.memoryMB} MB`,
      met: ours.memoryBytes ? ours.memoryBytes <= row.memoryMB * 1e6 : undefined,
    });
  if (ours.stallMs) all.push({ target: `${LONGEST_STALL_MS} ms stall`, met: ours.stallMs <= LONGEST_STALL_MS });
  return all;
}

export const tableHeading = heading([
  "Job",
  "Through",
  "Input",
  "Time",
  "MB/s",
  "Peers",
  "Ratio",
  "Target",
  "I/O limit",
  "Memory",
  "Notes",
]);

/** @param {Result} result */
export function tableLine(result) {
  const { row, ours, peers, tenth, limit, skipped, failure } = result;
  const [fastest] = peers;
  const streams = ours?.agrees !== undefined || row.ours === "I/O limit";
  const notes = [
    failure && `**FAILED**: ${failure}`,
    ...skipped.map((why) => `**SKIPPED** ${why}`),
    ours?.agrees === "nothing" && "**not checked**",
    ours?.stallMs && `longest stall ${short(ours.stallMs)} ms`,
    ours && tenth && `${short(ours.seconds / tenth.seconds)}× a tenth (${time(tenth)}, ${size(tenth.memoryBytes)})`,
    ours && /tsfile|parquet|xlsx/.test(row.job.to) && `writes ${size(ours.outputBytes)}`,
    fastest?.runner === "Apache Java" && row.job.to === "tsfile" && `Apache ${size(fastest.outputBytes)}`,
  ];
  return line([
    row.name,
    row.cold ? `${row.ours}, new tab` : row.ours,
    size(ours?.inputBytes),
    ours ? time(ours) : "",
    ours && streams ? short(rate(ours)) : "",
    peers.map((peer) => `${peer.runner} ${time(peer)}`).join("; "),
    ours && fastest ? `${short(fastest.seconds / ours.seconds)}×` : "",
    verdicts(result).map(stated).join("; "),
    ours && limit ? `${Math.round((100 * rate(ours)) / rate(limit))}%` : "",
    size(ours?.memoryBytes),
    notes.filter(Boolean).join("; "),
  ]);
}

/** Returns the site's gzipped sizes, with their targets. @param {string} dist */
export function siteSizes(dist) {
  const folder = join(dist, "site");
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  /** @type {(name: string, pattern: RegExp, most: number) => { name: string, bytes: number, target: string, met: boolean }} */
  const part = (name, pattern, most) => {
    const chosen = files.filter((file) => pattern.test(file.name));
    const bytes = chosen.reduce(
      (sum, file) => sum + gzipSync(readFileSync(join(file.parentPath, file.name)), { level: 9 }).length,
      0,
    );
    return { name, bytes, target: size(most), met: bytes <= most };
  };
  return [part("The whole site", /./, 4.2e6), part("Before it takes a drop", /^(index\.html|app-.*\.js)$/, 100e3)];
}

/** @param {ReturnType<typeof siteSizes>} sizes */
export const sizeTable = (sizes) =>
  [
    heading(["Site", "Gzipped", "Target"]),
    ...sizes.map((part) => line([part.name, size(part.bytes), stated(part)])),
  ].join("\n");

export const NOTES = `Ratio is the fastest peer's time over ours. I/O limit is our rate as a share of copying a File to OPFS.
Memory is WebAssembly memory for the page and the libraries, and peak resident memory for the command.
"Apache Java" is a driver on Apache's library (scripts/oracles), since its csv2tsfile tool is not published
to Maven. A program's time includes its start, the JVM's too. A row of the scale suite is one cold run.
Its output, and that of a million devices, is checked on the rows of one site: one in a hundred.`;
