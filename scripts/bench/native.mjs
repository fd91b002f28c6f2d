// The runners outside the browser: programs, the Node library and the edge Worker.
/** @import { Runner, Task } from "./types.ts" */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { command } from "../oracles/run.mjs";
import { nativePeers, python } from "./setup.mjs";
import { copyStatement, OFFLINE } from "./sql.mjs";

const GNU_TIME = process.platform === "linux" && existsSync("/usr/bin/time") ? ["/usr/bin/time", "-f", "%M"] : [];
const REJECTED_ROWS = 3;

/**
 * Times a program from its start to its exit.
 * @param {(task: Task) => { line: string[], env?: Record<string, string>, alsoFine?: number }} describe
 * @returns {Runner}
 */
const program = (describe) => async (task) => {
  const { line, env, alsoFine } = describe(task);
  const cap = task.capMB ? ["sh", "-c", `ulimit -d ${task.capMB * 1000}; exec "$@"`, "sh"] : [];
  const [name = "", ...args] = [...GNU_TIME, ...cap, ...line];
  /** @type {import("node:child_process").ChildProcess | undefined} */
  let child;
  // A run that is given up ends with its children, by the process group that `detached` gave it.
  const end = () => child?.pid && process.kill(-child.pid, "SIGKILL");
  process.once("exit", end);
  return {
    async run() {
      rmSync(task.outputPath, { force: true });
      const start = performance.now();
      const started = spawn(name, args, {
        env: { ...process.env, TZ: "UTC", ...env },
        stdio: ["ignore", "ignore", "pipe"],
        detached: true,
      });
      child = started;
      const [[status], log] = await Promise.all([once(started, "exit"), text(started.stderr)]);
      const seconds = (performance.now() - start) / 1000;
      child = undefined;
      if (status !== 0 && status !== alsoFine) throw new Error(log.trim());
      return { seconds, memoryBytes: GNU_TIME.length ? Number(log.trim().split("\n").at(-1)) * 1024 : undefined };
    },
    output: async () => task.outputPath,
    async close() {
      process.off("exit", end);
      end();
    },
  };
};

/** @param {string} dist */
export function nativeRunners(dist) {
  /** @type {Record<string, Runner>} */
  const runners = {
    command: program(({ path, outputPath, to, configPaths }) => ({
      line: [
        join(dist, "bin", "rowmill"),
        "convert",
        path,
        "-o",
        outputPath,
        "--to",
        to,
        ...configPaths.flatMap((config) => ["--config", config]),
      ],
      alsoFine: REJECTED_ROWS,
    })),
    qsv: program(({ path, outputPath, qsv = "" }) => ({
      line: ["sh", "-c", qsv],
      env: { IN: path, OUT: outputPath, PATH: nativePeers() + delimiter + process.env.PATH, QSV_NO_UPDATE: "1" },
    })),
    DuckDB: program((task) => ({
      line: [join(nativePeers(), "duckdb"), "-c", OFFLINE + copyStatement(task, task.path, task.outputPath)],
    })),
    "Apache Java": program(({ to, path, outputPath, configPaths }) => ({
      line: [...command("java", to === "tsfile" ? "Csv2TsFile" : "TsFileToCsv"), ...configPaths, path, outputPath],
    })),

    async Polars({ path, outputPath, polars = "" }) {
      const [interpreter = "", script = ""] = python("polars_peer.py");
      const child = spawn(interpreter, [script, polars, path, outputPath], { stdio: ["pipe", "pipe", "inherit"] });
      const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
      return {
        async run() {
          rmSync(outputPath, { force: true });
          child.stdin.write("\n");
          const { done, value } = await lines.next();
          if (done) throw new Error("its statement failed");
          return { seconds: Number(value) };
        },
        output: async () => outputPath,
        close: async () => child.kill(),
      };
    },

    async "Node library"({ path, outputPath, to, configPaths }) {
      const configs = configPaths.map((config) => readFileSync(config, "utf8"));
      const { convert, openFile } = await import(pathToFileURL(join(dist, "lib", "node.js")).href);
      return {
        async run() {
          rmSync(outputPath, { force: true });
          const start = performance.now();
          const output = Writable.toWeb(createWriteStream(outputPath));
          const { memoryBytes } = await convert(await openFile(path), { to, configs, output });
          return { seconds: (performance.now() - start) / 1000, memoryBytes };
        },
        output: async () => outputPath,
      };
    },

    async "edge Worker"({ path, outputPath, to, configPaths }) {
      const { startWorker } = await import("../../wasm/edge/local.mjs");
      const edge = await startWorker(dist);
      const url = new URL(`convert?to=${to}&zone=UTC`, edge.directUrl);
      const body = new FormData();
      for (const config of configPaths) body.append("config", readFileSync(config, "utf8"));
      body.append("file", new Blob([readFileSync(path)]), basename(path));
      return {
        async run() {
          const start = performance.now();
          const response = await fetch(url, { method: "POST", body });
          const result = Buffer.from(await response.arrayBuffer());
          const seconds = (performance.now() - start) / 1000;
          if (!response.ok) throw new Error(`${response.status} ${result}`);
          writeFileSync(outputPath, result);
          return { seconds };
        },
        output: async () => outputPath,
        close: () => edge.close(),
      };
    },
  };
  return runners;
}
