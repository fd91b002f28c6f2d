/** The public types. Their fields mirror the engine's JSON. */

export type Format = "csv" | "tsv" | "excel-csv" | "json" | "jsonl" | "tsfile";

/** A Recipe, as `recipe.schema.json` defines it. */
export interface Recipe {
  version?: number;
  [field: string]: unknown;
}

export type Data = Blob | ReadableStream<Uint8Array>;

/** Data, with a name for messages and results. A File brings its own. */
export type Input = Data | { name: string; data: Data };

/** A configuration of any kind, or a resource that one names. */
export type Config = string | Blob | { name: string; data: string | Blob };

/** Settings by the names of the command's flags. A list repeats the flag. */
export type Flags = Record<string, string | number | boolean | readonly string[] | undefined>;

/** Bounds on what a job uses, in bytes but for `helpers`. */
export interface Resources {
  /** How many other threads may convert a large input; by default one a core. */
  helpers?: number;
  blockBytes?: number;
  sortBytes?: number;
  stageBytes?: number;
  recordBytes?: number;
}

/** Each of `configs`, `recipe`, `flags` and `to` beats those before it. */
export interface Options {
  configs?: readonly Config[];
  recipe?: Recipe;
  flags?: Flags;
  to?: Format;
  /** What `share` found for the batch that this input is part of. */
  shared?: Shared;
  resources?: Resources;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** One stream, or a function that gives one for each file. */
export type Destination =
  WritableStream<Uint8Array> | ((file: ResultFile) => WritableStream<Uint8Array> | Promise<WritableStream<Uint8Array>>);

export interface ConvertOptions extends Options {
  /** Closed when the result is whole, aborted if not. Without it, results are Blobs. */
  output?: Destination;
  /** Where rejected rows go; `true` keeps them as a Blob. Without it, a bad row ends the job. */
  rejects?: Destination | true;
  /** Names the results, in place of the first input's name. */
  stem?: string;
}

export interface Progress {
  phase: "converting" | "surveying" | "finishing";
  /** Bytes of input, or rows while finishing. */
  done: number;
  /** Zero if it is not known. */
  total: number;
}

export interface Problem {
  kind: "data" | "setting" | "question" | "limit" | "io" | "cancelled" | "bug";
  message: string;
  file?: string;
  line?: number;
  column?: number;
  /** The column's name. */
  field?: string;
  value?: string;
  remedy?: string;
  /** The flag that is wrong, or that takes one of `choices`. */
  setting?: string;
  choices?: { value: string; label: string }[];
}

export interface Guess {
  setting: string;
  text: string;
}

export interface ResultFile {
  name: string;
  rejects: boolean;
  rows: number;
  bytes: number;
  /** The content, if it had no stream to go to. Readable until `dispose`. */
  blob?: Blob;
}

export interface Report {
  rowsRead: number;
  rowsWritten: number;
  rowsRejected: number;
  skipped: { titles: number; comments: number; blank: number; filtered: number };
  bytesRead: number;
  bytesWritten: number;
  files: ResultFile[];
  guesses: Guess[];
  /** The first hundred rejected rows. */
  problems: Problem[];
  recipe: Recipe;
  /** The WebAssembly memory of all instances that the job had, in bytes. */
  memoryBytes: number;
  /** Deletes the storage behind the files' Blobs. */
  dispose(): Promise<void>;
}

export interface Grid {
  columns: { name: string; label: string; type: string; role?: "time" | "tag" | "field" }[];
  rows: (string | null)[][];
  /** The table's number of columns, of which the Grid has at most 2000. */
  width: number;
}

export interface Preview {
  recipe: Recipe;
  guesses: Guess[];
  input: Grid;
  output: Grid;
  /** The names of all columns that could be written, dropped ones too. */
  columns: string[];
  problems: Problem[];
  failure?: Problem;
  /** The rest of the input may settle the failure. */
  provisional?: boolean;
}

/** What the files of a batch have in common. It is opaque. */
export interface Shared {
  findings: unknown;
}
