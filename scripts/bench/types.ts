/** How a file's bytes become rows. By default it is CSV in UTF-8. */
export interface Reading {
  format?: string;
  encoding?: string;
  gzip?: boolean;
}

/** A conversion, with what each peer needs to do the same. */
export interface Job {
  input: string;
  megabytes: number;
  from?: Reading;
  to: string;
  configs?: string[];
  /** The input that holds the same table as the output. Without it, the peers say what is right. */
  same?: string;
  /** Compares cells by column name, and numbers by value. */
  typed?: boolean;
  /** Compares typed rows in any order. */
  unordered?: boolean;
  /** Checks only the rows whose first column, `site`, has this value. */
  site?: string;
  /** A query for DuckDB, in which $IN is the input's path. */
  sql?: string;
  /** A shell line for qsv, from $IN to $OUT. */
  qsv?: string;
  /** A statement for Polars, from IN to OUT. */
  polars?: string;
  /** The most MB of data that the system gives a program. */
  capMB?: number;
  /** The output's delimiter, if it is not its format's. */
  delimiter?: string;
  /** The columns that a JavaScript peer writes. */
  columns?: string[];
}

/** A job and its files. */
export interface Task extends Job {
  path: string;
  configPaths: string[];
  /** Where a runner may write the result. */
  outputPath: string;
}

/** A line of a table: a job by one of our interfaces, beside its peers. */
export interface Row {
  name: string;
  job: Job;
  ours: string;
  peers?: string[];
  /** Each run of ours and of the peers is the first in a new tab. */
  cold?: boolean;
  /** What the peers do, if it is not `job`. */
  peerJob?: Job;
  /** The same job on a tenth of the input. */
  tenth?: Job;
  /** The least ratio to the fastest peer's speed. */
  times?: number;
  /** The greatest ratio to that peer's output size. */
  sizeRatio?: number;
  memoryMB?: number;
}

export interface Sample {
  seconds: number;
  /** WebAssembly memory for the page and the libraries; peak resident memory for a program. */
  memoryBytes?: number;
  /** The longest time for which the page's main thread was busy. */
  stallMs?: number;
}

export interface Measurement extends Sample {
  runner: string;
  /** The time of each counted run; `seconds` is their median. */
  runs: number[];
  inputBytes: number;
  outputBytes?: number;
  /** What the output was found to agree with. */
  agrees?: string;
}

/** A program that is ready to do one task, any number of times. */
export interface Session {
  run(): Promise<Sample>;
  /** Returns the path of the last run's output. A session without it converts nothing. */
  output?(): Promise<string>;
  close?(): Promise<unknown>;
}

export type Runner = (task: Task) => Promise<Session>;

export interface Result {
  row: Row;
  ours?: Measurement;
  peers: Measurement[];
  tenth?: Measurement;
  /** The browser's I/O limit. */
  limit?: Measurement;
  /** Why a peer has no measurement. */
  skipped: string[];
  failure?: string;
}
