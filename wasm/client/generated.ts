// The engine's types and formats. This file is written by: go test ./core/host -update

/** The name of an output format. */
export type Format = "csv" | "tsv" | "excel-csv" | "json" | "jsonl" | "tsfile" | "xlsx" | "parquet" | "arrow" | "arrow-stream";

export interface Branch {
  predicate: string;
  input?: InputSettings;
  converter: Converter;
}

export interface Catalog {
  formats: FormatInfo[];
  settings: Setting[];
  functions: Function[];
}

export interface ChartRequest {
  column?: string;
  from?: number;
  to?: number;
  device?: (string | null)[];
  search?: string;
  buckets?: number;
}

export interface Charted {
  time: string;
  columns: string[];
  column: string;
  tags: string[];
  devices: (string | null)[][];
  moreDevices: boolean;
  dated: boolean;
  times: number[];
  min: number[];
  max: number[];
  rows: number;
  start: string;
  end: string;
  bounds: string[];
  rejected: number;
}

export interface Check {
  kind: "not-null" | "not-empty" | "on-globe" | "date-range";
  output: string;
  until?: number;
}

export interface Choice {
  value: string;
  label: string;
}

export interface ColumnDescription {
  name: string;
  type: string;
  role: string;
  encodings: string[];
  compressions: string[];
  bytes: string;
  values: string;
}

export interface Commons {
  keepBlankLines?: boolean;
  null?: string;
  trailingData?: boolean;
  quoteAll?: boolean;
}

export interface Configured {
  recipe: Recipe;
  notes: Guess[];
  flags: string[];
  complete: boolean;
}

export interface Converter {
  fields?: Derived[];
  outputs?: Derived[];
  checks?: Check[];
  caches?: Record<string, Record<string, Record<string, string>>>;
  json?: JSONFeatures;
  branches?: Branch[];
}

export interface Derived {
  name: string;
  expression: string;
  slice?: Slice;
  json?: JSONField;
  spec?: string;
  textOnly?: boolean;
}

export interface Description {
  version: number;
  model: string;
  tables: TableDescription[];
}

export interface File {
  name: string;
  path?: string;
  rejects: boolean;
  rows: number;
  bytes: number;
  statement?: string;
  input?: number;
  resolved?: Recipe;
}

export interface Flag {
  flag: string;
  value: string;
}

export interface FormatInfo {
  name: string;
  label: string;
  extensions: string[];
  mediaType: string;
  default?: boolean;
  read?: Reading;
  write?: Writing;
}

export interface Function {
  names: string[];
  family: string;
  signature: string;
  summary: string;
  example: string;
  result: string;
}

export interface Grid {
  columns: GridColumn[];
  rows: (string | null)[][];
  width: number;
  nameless?: boolean;
}

export interface GridColumn {
  name: string;
  label: string;
  type: string;
  unit?: string;
  role?: "time" | "tag" | "field";
}

export interface Guess {
  setting: string;
  text: string;
}

export interface InputSettings {
  /** The input's format */
  format?: string;
  /** The input's text encoding */
  encoding?: string;
  /** The encoding to assume when detection is unclear */
  fallbackEncoding?: string;
  /** The characters between fields; none makes each record one field */
  delimiter?: string;
  /** The character around quoted fields, or none */
  quote?: string;
  /** The character that escapes the next one, or none */
  escape?: string;
  /** Read backslashes as a database dumps them: line breaks, tabs and nulls */
  backslashText?: boolean;
  /** Quotes inside a quoted value may be neither doubled nor escaped */
  bareQuotes?: boolean;
  /** Keep spaces, drop those after a delimiter or around a value, or take a run of them for one delimiter */
  spaces?: "keep" | "after-delimiter" | "trim" | "runs";
  /** A delimiter at the start of a line starts no column, as in a table that is drawn with bars */
  border?: boolean;
  /** Cut each line into aligned columns where the runs of these dashes start */
  ruler?: string;
  /** What ends a record; naming one makes the others data */
  lineEnd?: "any" | "lf" | "crlf" | "cr";
  /** How many lines precede the header or the first row */
  skipLines?: number;
  /** Skip lines that begin with any of these */
  commentPrefixes?: string[];
  /** The first row names the columns */
  header?: boolean;
  /** How many rows the header has: the names, and units or the like under them */
  headerRows?: number;
  /** The header has no name for the first column, as R writes it */
  rowNames?: boolean;
  /** How many lines follow the table's last row */
  footerLines?: number;
  /** The line on which the table ends */
  lastLine?: number;
  /** Read every line under the header as a row, also another header or a footer */
  allRows?: boolean;
  /** Whether a blank line between the values of a single column is an empty value */
  blankLines?: "keep" | "skip";
  /** Name the columns by position; an empty name leaves its column out */
  names?: string[];
  /** The number of columns, where no header or names give it */
  width?: number;
  commons?: Commons;
  /** The key of the JSON object whose array holds the records */
  recordsKey?: string;
  around?: Record<string, string>;
  /** The table to read from a TsFile */
  table?: string;
  /** Read only a TsFile's devices that have this value of a tag, or of device */
  where?: Record<string, string>;
  /** Read a TsFile from this time on */
  since?: string;
  /** Read a TsFile up to and including this time */
  until?: string;
  /** The unit of a TsFile's stored times, which then print as instants; raw keeps the integers */
  timeUnit?: "s" | "ms" | "us" | "ns" | "raw";
}

export interface Inspection {
  recipe: Recipe;
  guesses: Guess[];
  resolved: Resolved[];
}

export interface JSONFeatures {
  featurePath?: string;
}

export interface JSONField {
  path: string;
  root?: boolean;
  type: "string" | "int" | "long" | "float" | "double" | "boolean" | "geometry" | "array" | "object";
}

export interface Lines {
  head: string[];
  tail: string[];
  whole: boolean;
}

export interface Offer {
  text: string;
  flags: Flag[];
  recipe: Recipe;
}

export interface Offered {
  name: string;
  written: boolean;
  type?: string;
  role?: "time" | "tag" | "field";
  made?: boolean;
}

export interface OutputSettings {
  /** The output's format */
  format?: Format;
  /** The character between output fields */
  delimiter?: string;
  /** The output's text encoding */
  encoding?: string;
  /** Write a header; the default if the columns have names */
  header?: boolean;
  /** Write GeoMesa's header, which has each attribute's type */
  typedHeader?: boolean;
  /** The IANA zone or the offset in which instants are shown; UTC by default */
  zone?: string;
  /** The decimal mark of delimited output; with a comma, semicolons separate the fields */
  decimal?: "point" | "comma";
  /** Write backslash escapes in place of quotes, as databases load them */
  backslashText?: boolean;
  /** Start a new numbered file after so many rows */
  splitRows?: number;
}

export interface Part {
  name: string;
  table?: string;
}

export interface PreviewRequest {
  rows?: number;
  input?: number;
  part?: number;
  whole?: boolean;
}

export interface Previewed {
  recipe: Recipe;
  guesses: Guess[];
  input: Grid;
  output: Grid;
  columns: string[];
  offered: Offered[];
  parts: Part[];
  offer?: Offer;
  problems: Problem[];
  partial?: boolean;
  failure?: Problem;
  provisional?: boolean;
}

export interface Problem {
  kind: "data" | "setting" | "question" | "limit" | "io" | "cancelled" | "bug";
  file?: string;
  line?: number;
  column?: number;
  field?: string;
  value?: string;
  message: string;
  remedy?: string;
  setting?: string;
  choices?: Choice[];
}

export interface Progress {
  phase: "converting" | "surveying" | "finishing";
  done: number;
  total: number;
}

export interface Reading {
  binary?: boolean;
  typed?: boolean;
  kinds?: boolean;
  keyed?: boolean;
  grid?: boolean;
  tables?: boolean;
  series?: boolean;
}

export interface Recipe {
  version?: number;
  input?: InputSettings;
  values?: Values;
  /** A target schema, such as a:Integer,b:Double; columns of those names take its types */
  schema?: TypedName[];
  /** A column's type, which beats the schema's */
  types?: Record<string, string>;
  /** A column's type in one input file, which beats any other */
  fileTypes?: Record<string, Record<string, string>>;
  shape?: Shape;
  converter?: Converter;
  /** Add a column, or replace the one of that name */
  computed?: Derived[];
  /** Keep only the rows for which this holds */
  filter?: string;
  /** The columns to write, in order */
  select?: string[];
  /** Columns to write first, in this order; the others follow */
  order?: string[];
  /** Write a selected column that the input lacks as empty cells */
  fillMissing?: boolean;
  /** Columns to leave out */
  drop?: string[];
  /** Order the columns by name, unless they are selected */
  sortColumns?: boolean;
  /** Give all the results of a batch the same columns; the default if they are sorted */
  oneHeader?: boolean;
  /** Rename a column in the output */
  rename?: Record<string, string>;
  /** Write a column for each element of an array */
  expandArrays?: boolean;
  output?: OutputSettings;
  tsfile?: TsFileSettings;
  /** Whether a bad row is set aside or ends the conversion */
  onError?: "reject" | "stop";
  inferred?: TypedName[];
}

export interface Report {
  recordsRead: number;
  rowsRead: number;
  rowsWritten: number;
  rowsRejected: number;
  skipped: Skipped;
  bytesRead: number;
  bytesWritten: number;
  files: File[];
  guesses: Guess[];
  problems: Problem[];
  recipe: Recipe;
  resolved: Resolved[];
}

export interface Resolved {
  name: string;
  table?: string;
  recipe: Recipe;
  input?: number;
  rejects?: string;
}

export interface Resources {
  workers?: number;
  blockBytes?: number;
  sortBytes?: number;
  stageBytes?: number;
  recordBytes?: number;
}

export interface Setting {
  flag: string;
  help: string;
  placeholder?: string;
  choices?: string[];
  switch?: boolean;
  repeats?: boolean;
  path: string;
}

export interface Shape {
  /** Make a row for each element of this array, or with KEY.* for each member of this object; repeat it for deeper ones */
  explode?: string[];
  /** Read these arrays, or all arrays under these keys, side by side: a row for each position */
  zip?: string[];
  /** Name the places of exploded elements that are arrays, such as time,value */
  places?: string[];
  /** The key beside an exploded array that lists the names of its elements' places */
  placesKey?: string;
  /** The arrays within an exploded array are columns, not rows */
  byColumn?: boolean;
  /** Read the GeoJSON geometry under this key as one column of WKT */
  geometry?: string;
  /** Keys to leave out, with all that is under them */
  leaveOut?: string[];
  /** Make rows of name and value in place of these columns */
  unpivot?: string[];
  /** Make a column for each value of the column NAMES, filled from VALUES; the other columns identify the row */
  pivot?: string;
  /** Make one row of all that agree in these columns; of two values for a cell the later stays */
  join?: string[];
}

export interface Skipped {
  titles: number;
  comments: number;
  blank: number;
  notes?: number;
  filtered: number;
}

export interface Slice {
  start: number;
  width: number;
}

export interface TableDescription {
  name: string;
  columns: ColumnDescription[];
  deviceCount: string;
  devices: (string | null)[][];
  rows: string;
  rowsExact: boolean;
  start: string;
  end: string;
}

export interface TsFileSettings {
  /** The TsFile's data model */
  model?: "table" | "tree" | "tree-unaligned";
  /** The TsFile table's name, or in the tree model the path above the tags */
  table?: string;
  /** The database that a table's LOAD statement names */
  database?: string;
  /** The time column */
  time?: string;
  /** A column of times of day, when the time column holds dates */
  timeOfDay?: string;
  /** A Java date pattern for the time column */
  timePattern?: string;
  /** The unit of the times stored in a TsFile */
  precision?: "ms" | "us" | "ns" | "s";
  /** Whether digits finer than the precision are cut or rounded, and counted, or kept by a finer precision */
  finer?: "cut" | "round" | "keep";
  /** What a number in the time column counts: a unit since 1970, calendar digits as in 2024070100, a spreadsheet's days, or raw to store it as it is */
  epoch?: "s" | "ms" | "us" | "ns" | "min" | "h" | "d" | "s1904" | "calendar" | "spreadsheet" | "raw";
  /** The columns that tell devices apart, in order; empty for none */
  tags?: string[];
  /** The value of a tag that is not a column */
  constantTags?: Record<string, string>;
  /** Which of two rows with equal tags and time stays */
  duplicates?: "first" | "last";
  /** A column's encoding in a TsFile; the column * stands for all */
  encodings?: Record<string, string>;
  /** A column's compression in a TsFile; the column * stands for all */
  compressions?: Record<string, string>;
  /** Pick the smallest exact encoding and compression for each series */
  compact?: boolean;
  /** Read a TsFile even where its values disagree with its statistics */
  unchecked?: boolean;
}

export interface TypedName {
  name: string;
  type: string;
}

export interface Values {
  /** Texts that, like the empty cell, are null in typed output */
  null?: string[];
  /** The IANA zone or the offset of times that name none */
  zone?: string;
  /** The order of day and month in dates that end in the year */
  dateOrder?: "dmy" | "mdy";
  /** The decimal mark */
  decimal?: "point" | "comma";
  /** Whether a few words among numbers become null, make their column text, or go to a text column beside it */
  words?: "null" | "text" | "split";
  /** Which instant a time means in the hour that occurs twice when daylight saving ends */
  repeatedHour?: "earlier" | "later";
  /** A column that holds a part of the time: year, month, day, day-of-year, optional-clock, day-fraction, hour, hour-from-1, hhmm, hhmmss, minute, second, millisecond or am-pm */
  timeParts?: Record<string, string>;
  /** Whether a column that reads two ways is a question, or stays text */
  doubts?: "ask" | "text";
  /** How one column is read, as in 'flow=decimal:comma words:split'; the keys are type, decimal, date-order, zone, epoch and words */
  columns?: Record<string, string>;
}

export interface Writing {
  binary?: boolean;
  typed?: boolean;
  kinds?: boolean;
  schema?: boolean;
  series?: boolean;
  maxRows?: number;
}

export const formats: readonly FormatInfo[] = [
  {
    "name": "delimited",
    "label": "Delimited text",
    "extensions": [
      ".csv",
      ".tsv",
      ".tab",
      ".txt"
    ],
    "mediaType": "text/csv",
    "default": true,
    "read": {
      "grid": true
    }
  },
  {
    "name": "lines",
    "label": "A record on each line",
    "extensions": [
      ".txt"
    ],
    "mediaType": "text/plain",
    "read": {}
  },
  {
    "name": "csv",
    "label": "CSV",
    "extensions": [
      ".csv"
    ],
    "mediaType": "text/csv",
    "default": true,
    "write": {}
  },
  {
    "name": "tsv",
    "label": "TSV",
    "extensions": [
      ".tsv",
      ".tab"
    ],
    "mediaType": "text/tab-separated-values",
    "write": {}
  },
  {
    "name": "excel-csv",
    "label": "CSV for Excel",
    "extensions": [
      ".csv"
    ],
    "mediaType": "text/csv",
    "write": {
      "maxRows": 1048576
    }
  },
  {
    "name": "json",
    "label": "JSON",
    "extensions": [
      ".json"
    ],
    "mediaType": "application/json",
    "read": {
      "kinds": true,
      "keyed": true
    },
    "write": {
      "typed": true,
      "kinds": true
    }
  },
  {
    "name": "jsonl",
    "label": "JSON Lines",
    "extensions": [
      ".jsonl",
      ".ndjson"
    ],
    "mediaType": "application/jsonl",
    "write": {
      "typed": true,
      "kinds": true
    }
  },
  {
    "name": "json-features",
    "label": "JSON for a GeoMesa converter",
    "extensions": [
      ".geojson"
    ],
    "mediaType": "application/geo+json",
    "read": {}
  },
  {
    "name": "tsfile",
    "label": "TsFile",
    "extensions": [
      ".tsfile"
    ],
    "mediaType": "application/octet-stream",
    "read": {
      "binary": true,
      "typed": true,
      "tables": true,
      "series": true
    },
    "write": {
      "binary": true,
      "typed": true,
      "schema": true,
      "series": true
    }
  },
  {
    "name": "xlsx",
    "label": "Excel workbook",
    "extensions": [
      ".xlsx"
    ],
    "mediaType": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "read": {
      "binary": true,
      "kinds": true,
      "keyed": true,
      "grid": true,
      "tables": true
    },
    "write": {
      "binary": true,
      "typed": true
    }
  },
  {
    "name": "parquet",
    "label": "Parquet",
    "extensions": [
      ".parquet"
    ],
    "mediaType": "application/vnd.apache.parquet",
    "read": {
      "binary": true,
      "typed": true
    },
    "write": {
      "binary": true,
      "typed": true,
      "schema": true
    }
  },
  {
    "name": "arrow",
    "label": "Arrow (Feather)",
    "extensions": [
      ".arrow",
      ".feather",
      ".ipc"
    ],
    "mediaType": "application/vnd.apache.arrow.file",
    "read": {
      "binary": true,
      "typed": true
    },
    "write": {
      "binary": true,
      "typed": true,
      "schema": true
    }
  },
  {
    "name": "arrow-stream",
    "label": "Arrow stream",
    "extensions": [
      ".arrows"
    ],
    "mediaType": "application/vnd.apache.arrow.stream",
    "write": {
      "binary": true,
      "typed": true,
      "schema": true
    }
  },
  {
    "name": "line-protocol",
    "label": "InfluxDB line protocol",
    "extensions": [
      ".lp",
      ".line"
    ],
    "mediaType": "text/plain",
    "read": {
      "binary": true,
      "typed": true,
      "tables": true
    }
  }
];
