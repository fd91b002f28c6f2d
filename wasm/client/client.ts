import type { Call, Caller, Outcome } from "./call.ts";
import { RowmillError } from "./error.ts";
import { Streams } from "./streams.ts";
import type { Config, ConvertOptions, Input, NamedInput, Options, Preview, Recipe, Report, Shared } from "./types.ts";

/** A call under way. */
export interface Running {
  outcome: Promise<Outcome>;
  /** Makes `outcome` settle soon. */
  cancel(): void;
  /** Deletes what the call stored. */
  dispose(): Promise<void>;
}

/** Where engines run: in Web Workers, in Node, at the edge. */
export interface Platform {
  /** The device's time zone, if it has one. */
  zone(): string | undefined;
  /** How many helpers suit the device. */
  helpers: number;
  start(call: Call, caller: Caller): Running;
}

/** The library's functions on one Platform. */
export class Client {
  constructor(private readonly platform: Platform) {}

  /** Converts an input, or merges several into one result. */
  convert = async (input: Input | readonly Input[], options: ConvertOptions = {}): Promise<Report> => {
    const { output, rejects, stem } = options;
    const extra = { stem, streamed: output !== undefined, keepRejects: rejects !== undefined };
    return this.#run("convert", input, options, extra, async (outcome, streams, dispose) => {
      const report = { ...(outcome.result as Report), memoryBytes: outcome.memoryBytes };
      for (const file of report.files) {
        const parts = streams.kept.get(file.name);
        if (parts) file.blob = new Blob(parts);
        else if (file.blob && file.rejects && rejects !== true) await pour(file, streams);
      }
      if (output) await dispose();
      return Object.defineProperty(report, "dispose", { value: dispose });
    });
  };

  /** Returns the Recipe that `convert` would use. */
  inspect = async (input: Input | readonly Input[], options: Options = {}): Promise<Recipe> =>
    (await this.ask<{ recipe: Recipe }>("inspect", input, options)).recipe;

  /** Converts the first rows, in a time that does not depend on the input's size. */
  preview = (input: Input | readonly Input[], options: Options & { rows?: number } = {}): Promise<Preview> =>
    this.ask("preview", input, options, { rows: options.rows ?? 50 });

  /** Reads a batch, so that its files can be converted one by one with one schema. */
  share = (inputs: readonly Input[], options: Options & { oneHeader?: boolean } = {}): Promise<Shared> =>
    this.ask("share", inputs, options, { oneHeader: options.oneHeader });

  /** Makes any call of `core/host` that stores no result. */
  ask<T>(method: string, input: Input | readonly Input[], options: Options = {}, extra: object = {}): Promise<T> {
    return this.#run(method, input, options, extra, async (outcome, _streams, dispose) => {
      await dispose();
      return outcome.result as T;
    });
  }

  async #run<T>(
    method: string,
    input: Input | readonly Input[],
    options: ConvertOptions,
    extra: object,
    conclude: (outcome: Outcome, streams: Streams, dispose: () => Promise<void>) => Promise<T>,
  ): Promise<T> {
    const inputs = [input].flat().map((one) => named(one as Input));
    const configs = (options.configs ?? []).map((config, i) => named(config, `configuration ${i + 1}`));
    const like = options.like && named(options.like);
    const sources = [...inputs, ...configs, ...(like ? [like] : [])].map(({ data }) => data);
    const streams = new Streams(sources, options);
    const { signal } = options;
    const { helpers = this.platform.helpers, ...resources } = options.resources ?? {};
    const request = {
      inputs: inputs.map(describe),
      configs: configs.map(describe),
      like: like && describe(like),
      recipe: options.recipe,
      flags: flagPairs(options),
      shared: options.shared,
      batch: options.batch,
      separate: options.separate,
      zone: this.platform.zone(),
      resources,
      ...extra,
    };
    let running: Running | undefined;
    const cancel = () => {
      running?.cancel();
      streams.interrupt(signal?.reason);
    };
    try {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", cancel);
      const blobs = sources.map((source) => ("getReader" in source ? undefined : source));
      running = this.platform.start({ method, request, blobs, helpers }, streams);
      const outcome = await running.outcome;
      signal?.throwIfAborted();
      if (outcome.problem) throw new RowmillError(outcome.problem, outcome.message, { cause: streams.cause });
      const result = await conclude(outcome, streams, running.dispose);
      await streams.finish();
      return result;
    } catch (error) {
      const reason = signal?.aborted ? signal.reason : error;
      streams.abort(reason);
      await running?.dispose();
      throw reason;
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }
}

/** Sends a stored file to its stream. */
async function pour(file: Report["files"][number], streams: Streams): Promise<void> {
  const PART = 1 << 20;
  const blob = file.blob as Blob;
  delete file.blob;
  const sink = await streams.open(file);
  for (let at = 0; at < blob.size; at += PART) await streams.send(sink, await blob.slice(at, at + PART).arrayBuffer());
  await streams.end(sink);
}

function named(given: Input | Config, fallback = ""): NamedInput {
  const { name, data, ...rest } =
    typeof given === "object" && "data" in given ? given : { name: (given as File).name, data: given };
  if (typeof data === "string" && fallback) return { name: name ?? fallback, data: new Blob([data]) };
  if (typeof data === "object" && ("getReader" in data || "arrayBuffer" in data))
    return { ...rest, name: name ?? fallback, data };
  throw new TypeError("an input must be a Blob or a ReadableStream");
}

function describe({ name, data, resolved }: NamedInput): object {
  return { name, size: "getReader" in data ? -1 : data.size, resolved };
}

function flagPairs({ flags, to }: Options): [string, string][] {
  return Object.entries({ ...flags, ...(to && { to }) }).flatMap(([flag, values]) =>
    [values ?? []].flat().map((value): [string, string] => [flag, String(value)]),
  );
}

/** Temporal answers at once, whereas the first use of Intl takes 20 ms. */
export function deviceZone(): string {
  return globalThis.Temporal?.Now.timeZoneId() ?? new Intl.DateTimeFormat().resolvedOptions().timeZone;
}
