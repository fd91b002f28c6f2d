// Measures a row: runs each contender in the same way, and checks its output once the clock has stopped.
/** @import { Job, Measurement, Result, Row, Runner, Sample, Session } from "./types.ts" */
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { digest, memoPath } from "./digest.mjs";
import { input } from "./inputs.mjs";
import { mainJobs } from "./jobs.mjs";

const IN_BROWSER = ["page", "library", "one worker"];

/** @typedef {{ isPeer?: boolean, cold?: boolean }} Manner */

class Disagreement extends Error {}

/** @param {unknown} error */
const reason = (error) =>
  stripVTControlCharacters(error instanceof Error ? error.message : `${error}`)
    .split("\n")
    .slice(0, 3)
    .join(" ")
    .slice(0, 400);

export class Bench {
  /** Rows share their peers' measurements. @type {Map<string, Promise<Measurement>>} */
  #measured = new Map();
  /** The jobs for which a peer has said, in this run, what is right. @type {Set<string>} */
  #settled = new Set();

  /**
   * @param {Record<string, Runner>} runners
   * @param {{ scratch: string, megabytes: number, seed: number, repeats: number, peers: boolean, check: boolean }} options
   */
  constructor(runners, options) {
    this.runners = runners;
    this.options = options;
  }

  /**
   * A peer that cannot run is skipped. If we cannot, or if any output is wrong, the row fails.
   * @param {Row} row
   * @param {number} patience
   * @returns {Promise<Result>}
   */
  async row(row, patience) {
    /** @type {Result} */
    const result = { row, peers: [], skipped: [] };
    const { cold } = row;
    for (const peer of (this.options.peers && row.peers) || []) {
      try {
        result.peers.push(await this.#measure(peer, row.peerJob ?? row.job, patience, { isPeer: true, cold }));
      } catch (error) {
        if (error instanceof Disagreement) result.failure = error.message;
        else result.skipped.push(`${peer}: ${reason(error)}`);
      }
    }
    result.peers.sort((a, b) => a.seconds - b.seconds);
    try {
      if (row.tenth) result.tenth = await this.#measure(row.ours, row.tenth, patience);
      result.ours = await this.#measure(row.ours, row.job, patience, { cold });
      const compressed = /\.(gz|tsfile|xlsx|parquet|arrow)$/.test(row.job.input);
      if (this.options.peers && IN_BROWSER.includes(row.ours) && row.job.megabytes >= 1 && !compressed) {
        result.limit = await this.#measure(
          "I/O limit",
          mainJobs(this.options.megabytes).sensors,
          Number.POSITIVE_INFINITY,
        );
      }
    } catch (error) {
      result.failure = reason(error);
    }
    return result;
  }

  /** @param {string} runner @param {Job} job @param {number} patience @param {Manner} manner */
  #measure(runner, job, patience, manner = {}) {
    const key = JSON.stringify([runner, job, manner.cold]);
    const measurement = this.#measured.get(key) ?? this.#measureAnew(runner, job, patience, manner);
    this.#measured.set(key, measurement);
    return measurement;
  }

  /** @param {string} runner @param {Job} job @param {number} patience @param {Manner} manner @returns {Promise<Measurement>} */
  async #measureAnew(runner, job, patience, { isPeer = false, cold = false }) {
    const { scratch, seed, repeats, check } = this.options;
    const [path = "", ...configPaths] = [job.input, ...(job.configs ?? [])].map((name) =>
      input(name, job.megabytes, seed),
    );
    const folder = join(scratch, "output");
    mkdirSync(folder, { recursive: true });
    const start = /** @type {Runner} */ (this.runners[runner]);
    const begin = () => start({ ...job, path, configPaths, outputPath: join(folder, `result.${job.to}`) });
    const session = cold ? renewed(begin) : await begin();
    try {
      const samples = await sample(session, repeats, patience, 30 + (job.megabytes * 3) / 10);
      const runs = samples.map(({ seconds }) => seconds);
      const sorted = runs.toSorted((a, b) => a - b);
      /** @param {"memoryBytes" | "stallMs"} key */
      const most = (key) => Math.max(...samples.map((sample) => sample[key] ?? 0)) || undefined;
      const output = await session.output?.();
      return {
        runner,
        runs,
        seconds: ((sorted[(runs.length - 1) >> 1] ?? 0) + (sorted[runs.length >> 1] ?? 0)) / 2,
        memoryBytes: most("memoryBytes"),
        stallMs: most("stallMs"),
        inputBytes: statSync(path).size,
        outputBytes: output ? statSync(output).size : undefined,
        agrees: output ? (check ? await this.#check(runner, job, output, isPeer) : "nothing") : undefined,
      };
    } finally {
      await session.close?.();
      rmSync(folder, { recursive: true });
    }
  }

  /**
   * Compares an output with the input that holds the same table, or else with the first peer that
   * did the job in this run or, failing that, in an earlier one. Returns which it was.
   * @param {string} runner @param {Job} job @param {string} output @param {boolean} isPeer
   */
  async #check(runner, job, output, isPeer) {
    const { seed } = this.options;
    const found = await digest(output, { format: job.to, delimiter: job.delimiter }, job);
    const memo = memoPath([job, seed, statSync(input(job.input, job.megabytes, seed)).mtimeMs]);
    if (!existsSync(memo) || (isPeer && !job.same && !this.#settled.has(memo))) {
      if (!job.same && !isPeer) return "nothing";
      const first = job.same
        ? [
            job.site ? "a sample of the input" : "the input",
            await digest(input(job.same, job.megabytes, seed), job.from ?? {}, job),
          ]
        : [runner, found];
      writeFileSync(memo, JSON.stringify(first));
      this.#settled.add(memo);
    }
    const [source, wanted] = JSON.parse(readFileSync(memo, "utf8"));
    if (found !== wanted) throw new Disagreement(`${runner} (${found}) disagrees with ${source} (${wanted})`);
    return source;
  }
}

/**
 * Returns a Session each of whose runs is the first of a new one.
 * @param {() => Promise<Session>} begin
 * @returns {Session}
 */
function renewed(begin) {
  /** @type {Session | undefined} */
  let session;
  return {
    async run() {
      await session?.close?.();
      session = await begin();
      return session.run();
    },
    output: async () => (await session?.output?.()) ?? "",
    close: async () => session?.close?.(),
  };
}

/**
 * Returns the runs that count: those after the warm-up, or the warm-up if there was no time for more.
 * @param {Session} session
 * @param {number} repeats
 * @param {number} patience The seconds after which no run is begun.
 * @param {number} limit The seconds after which a run is given up.
 * @returns {Promise<Sample[]>}
 */
async function sample(session, repeats, patience, limit) {
  const samples = [];
  let spent = 0;
  do {
    const late = setTimeout(limit * 1000, undefined, { ref: false });
    const sample = await Promise.race([session.run(), late]);
    if (!sample) throw new Error(`not done after ${limit} s`);
    samples.push(sample);
    spent += sample.seconds;
  } while (samples.length <= repeats && spent < patience);
  return samples.length > 1 ? samples.slice(1) : samples;
}
