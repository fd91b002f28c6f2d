/** The engine's answers that only the page asks for. Their fields mirror `wasm/calls.go`. */
import type { Format, Guess } from "../../wasm/client/types.ts";

/** The parts of a Recipe that the page's controls read. */
export type Recipe = {
  version?: number;
  input?: { format?: string; table?: string; where?: Record<string, string> };
  output?: { format?: Format; splitRows?: number };
  tsfile?: { time?: string; timeOfDay?: string; tags?: string[] };
  types?: Record<string, string>;
  computed?: Computed[];
  filter?: string;
  select?: string[];
  drop?: string[];
  rename?: Record<string, string>;
  converter?: unknown;
};

export interface Computed {
  name: string;
  expression: string;
}

export interface Configured {
  recipe: Recipe;
  notes: Guess[];
  /** The command's arguments, which say all of the Recipe if `complete`. */
  flags: string[];
  complete: boolean;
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

export interface FunctionHelp {
  names: string[];
  family: string;
  signature: string;
  summary: string;
  example: string;
  result: string;
}

export interface Catalog {
  settings: Setting[];
  functions: FunctionHelp[];
}

/** A TsFile's contents. Its 64-bit numbers are strings. */
export interface Description {
  version: number;
  model: string;
  tables: TableDescription[];
}

export interface TableDescription {
  name: string;
  columns: {
    name: string;
    type: string;
    role: "time" | "tag" | "device" | "field";
    encodings: string[];
    compressions: string[];
    bytes: string;
    values: string;
  }[];
  deviceCount: string;
  devices: (string | null)[][];
  rows: string;
  rowsExact: boolean;
  start: string;
  end: string;
}

export interface Chart {
  time: string;
  column: string;
  columns: string[];
  /** Whether `times` are seconds since 1970, or else a TsFile's stored integers. */
  dated: boolean;
  times: number[];
  min: number[];
  max: number[];
  rows: number;
  rejected: number;
  start: string;
  end: string;
}
