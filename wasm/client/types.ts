/** The public types. Those that the engine defines are generated from its own. */
import type * as Engine from "./generated.ts";
import type { Format, Problem, Progress, Recipe } from "./generated.ts";

export type { Choice, Grid, GridColumn, Guess, Previewed as Preview, Resolved, Skipped } from "./generated.ts";
export type { Format, Problem, Progress, Recipe };

export type Data = Blob | ReadableStream<Uint8Array>;

export interface NamedInput {
  /** For messages and results. */
  name: string;
  data: Data;
  /** For a mended file of rejected rows: the `resolved` of that result. */
  resolved?: Recipe;
}

/** A File brings its own name. */
export type Input = Data | NamedInput;

/** A configuration of any kind, or a resource that one names. */
export type Config = string | Blob | { name: string; data: string | Blob };

/** Settings by the names of the command's flags. A list repeats the flag. */
export type Flags = Record<string, string | number | boolean | readonly string[] | undefined>;

/** Bounds on what a job uses, in bytes but for `helpers`. */
export interface Resources extends Omit<Engine.Resources, "workers"> {
  /** How many other threads may convert a large input; by default one a core. */
  helpers?: number;
}

/** Each of `configs`, `recipe`, `flags` and `to` beats those before it. */
export interface Options {
  configs?: readonly Config[];
  /** An earlier TsFile, whose table, tags and types the result takes unless other settings differ. */
  like?: Input;
  recipe?: Recipe;
  flags?: Flags;
  to?: Format;
  /** What `share` found for the batch that this input is part of. */
  shared?: Shared;
  /** Other inputs get the same settings, so a column that they name may be absent from this one. */
  batch?: boolean;
  /** Each member of a zip gives a result of its own, where they would merge. */
  separate?: boolean;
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

export interface ResultFile extends Omit<Engine.File, "path"> {
  /** The content, if it had no stream to go to. Readable until `dispose`. */
  blob?: Blob;
}

export interface Report extends Engine.Report {
  files: ResultFile[];
  /** The WebAssembly memory of all instances that the job had, in bytes. */
  memoryBytes: number;
  /** Deletes the storage behind the files' Blobs. */
  dispose(): Promise<void>;
}

/** What the files of a batch have in common. It is opaque. */
export type Shared = Readonly<Record<string, unknown>>;
