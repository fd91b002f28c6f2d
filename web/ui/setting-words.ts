/** The page's words for settings and their values. Any other is shown as the engine spells it. */
import type { Setting } from "../../wasm/client/generated.ts";
import { labelOfFormat } from "../model/formats.ts";
import type { TimeUnit } from "../model/selection.ts";
import { capital } from "../model/words.ts";
import type { Options } from "./controls.tsx";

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
  drop: "Left out",
  "footer-lines": "Lines after the table",
  read: "Reading by column",
  "time-part": "Parts of the time",
  doubts: "A doubtful column",
  "out-zone": "Zone to show times in",
  "out-decimal": "Decimal mark to write",
  "one-header": "The same columns",
  finer: "Finer digits",
  zip: "Arrays side by side",
  places: "Names of array places",
  "places-key": "Key that names the places",
  geometry: "GeoJSON geometry",
  "leave-out": "Keys to leave out",
  "out-backslash-text": "Write backslash text",
  "all-rows": "Every line is a row",
  database: "IoTDB database",
  unchecked: "Skip the damage check",
};

export const labelOf = (flag: string): string => LABELS[flag] ?? capital(flag.replaceAll("-", " "));

/** The engine's remedies name the command's flags. */
const FLAG = /(?<=^|\s)--([a-z][a-z-]*)(?: (\d+|none)\b)?/g;

export const flagsIn = (remedy = ""): string[] => [...remedy.matchAll(FLAG)].map(([, flag]) => flag as string);
export const withLabels = (remedy: string): string =>
  remedy.replace(FLAG, (_, flag, value) => `“${labelOf(flag)}”${value ? ` set to ${value}` : ""}`);

export const UNIT_WORDS: Record<TimeUnit, string> = {
  s: "Seconds",
  ms: "Milliseconds",
  us: "Microseconds",
  ns: "Nanoseconds",
};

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
  lf: "LF",
  crlf: "CRLF",
  cr: "CR",
  ...UNIT_WORDS,
  min: "Minutes",
  h: "Hours",
  d: "Days",
  raw: "As they are",
  reject: "Is set aside",
  stop: "Stops the job",
};

export function wordFor({ flag, placeholder, choices, switch: isSwitch }: Partial<Setting>, value: string): string {
  if (flag === "from") return labelOfFormat(value) ?? value;
  if (placeholder !== "CHAR" && !choices && !isSwitch) return value;
  return WORDS[value] ?? (value.length > 1 ? capital(value.replaceAll("-", " ")) : value);
}

/** The usual encodings, with the names under which people may know them. */
export const ENCODINGS: Record<string, string> = {
  "UTF-8": "UTF-8",
  "UTF-16LE": "UTF-16",
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1257": "Baltic",
  GB18030: "Simplified Chinese",
  Big5: "Traditional Chinese",
  Shift_JIS: "Japanese",
  "EUC-KR": "Korean",
};

const USUAL: Record<string, string[]> = {
  delimiter: [",", ";", "tab", "|", "space", ":", "none"],
  "out-delimiter": [",", ";", "tab", "|"],
  quote: ['"', "'", "none"],
  escape: ["\\", "none"],
  encoding: Object.keys(ENCODINGS),
  "fallback-encoding": Object.keys(ENCODINGS),
  "out-encoding": Object.keys(ENCODINGS),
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
  shape: "Shape",
  output: "Writing",
  oneHeader: "Writing",
  onError: "Writing",
  tsfile: "TsFile",
};

export const sectionOf = ({ flag, path }: Setting): string =>
  flag === "unchecked" ? "Reading" : (SECTIONS[path.split(".")[0] as string] ?? "Columns");
