/** The page's words for settings and their values. Any other is shown as the engine spells it. */
import { deviceZone } from "../../wasm/client/client.ts";
import type { Setting } from "../state/types.ts";
import type { Options } from "./controls.tsx";
import { capital } from "./words.ts";

const LABELS: Record<string, string> = {
  from: "Read as",
  header: "Header row",
  "skip-lines": "Lines to skip",
  comment: "Comment marks",
  names: "Column names",
  width: "Column count",
  "from-table": "Table to read",
  null: "Null texts",
  zone: "Time zone",
  decimal: "Decimal mark",
  words: "Words in numbers",
  type: "Types",
  "file-type": "Types by file",
  compute: "Computed",
  "out-delimiter": "Delimiter to write",
  "out-encoding": "Encoding to write",
  "out-header": "Write a header",
  "split-rows": "Rows per file",
  table: "Table name",
  time: "Time column",
  epoch: "Integer times",
  "tsfile-encoding": "Value encodings",
  "tsfile-compression": "Compressions",
  "on-error": "A bad row",
};

export const labelOf = (flag: string): string => LABELS[flag] ?? capital(flag.replaceAll("-", " "));

/** The engine's remedies name the command's flags. */
const FLAG = /(?<=^|\s)--([a-z][a-z-]*)(?: (\d+|none)\b)?/g;

export const flagsIn = (remedy = ""): string[] => [...remedy.matchAll(FLAG)].map(([, flag]) => flag as string);
export const withLabels = (remedy: string): string =>
  remedy.replace(FLAG, (_, flag, value) => `“${labelOf(flag)}”${value ? ` set to ${value}` : ""}`);

const WORDS: Record<string, string> = {
  ",": "Comma",
  ";": "Semicolon",
  "|": "Pipe",
  ":": "Colon",
  "\t": "Tab",
  " ": "Space",
  "": "None",
  '"': "Double quote",
  "'": "Single quote",
  "\\": "Backslash",
  true: "Yes",
  false: "No",
  dmy: "Day first",
  mdy: "Month first",
  json: "JSON",
  tsfile: "TsFile",
  lf: "LF",
  crlf: "CRLF",
  cr: "CR",
  s: "Seconds",
  ms: "Milliseconds",
  us: "Microseconds",
  ns: "Nanoseconds",
  raw: "As they are",
  reject: "Is set aside",
  stop: "Stops the job",
};

export function wordFor({ placeholder, choices, switch: isSwitch }: Partial<Setting>, value: string): string {
  if (placeholder !== "CHAR" && !choices && !isSwitch) return value;
  return WORDS[value] ?? (value.length > 1 ? capital(value.replaceAll("-", " ")) : value);
}

const ENCODINGS = [
  "UTF-8",
  "UTF-16LE",
  "windows-1252",
  "windows-1250",
  "windows-1251",
  "GB18030",
  "Shift_JIS",
  "EUC-KR",
  "Big5",
];

const USUAL: Record<string, string[]> = {
  delimiter: [",", ";", "tab", "|", "space", ":", "none"],
  "out-delimiter": [",", ";", "tab", "|"],
  quote: ['"', "'", "none"],
  escape: ["\\", "none"],
  encoding: ENCODINGS,
  "fallback-encoding": ENCODINGS,
  "out-encoding": ENCODINGS,
  zone: [...new Set(["UTC", deviceZone()])],
};

/** Returns a setting's choices or its usual values, or undefined if it can only be typed. */
export function optionsFor(setting: Setting, columns: string[]): Options | undefined {
  const ofColumns = setting.placeholder === "COLUMN" ? columns.slice(0, 100) : undefined;
  const values = setting.switch ? ["true", "false"] : (setting.choices ?? USUAL[setting.flag] ?? ofColumns);
  return values?.map((value) => [value, wordFor(setting, value)]);
}

const SECTIONS: Record<string, string> = {
  input: "Reading",
  values: "Values",
  output: "Writing",
  onError: "Writing",
  tsfile: "TsFile",
};

export const sectionOf = ({ path }: Setting): string => SECTIONS[path.split(".")[0] as string] ?? "Columns";
