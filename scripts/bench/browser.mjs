// The runners in Chromium: the page, the library and the peers. Times are taken inside the browser.
/** @import { BrowserContext, Download, Page } from "playwright-core" */
/** @import { Runner, Sample, Task } from "./types.ts" */
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { launchOptions } from "../chromium.mjs";
import { serve } from "../serve.mjs";
import { bundlesOf } from "./binary-peers.mjs";
import { here, requirePeer } from "./setup.mjs";

/** Opening and closing tabs keeps Chromium busy for about this long. */
const NEW_TAB_MS = 500;

/** Writes the folder that the library and the peers are served from. @param {string} folder @param {string} dist */
function writeTestBed(folder, dist) {
  mkdirSync(folder);
  writeFileSync(join(folder, "index.html"), "<!doctype html><input type=file multiple>");
  cpSync(join(dist, "lib"), join(folder, "lib"), { recursive: true });
  const duckdb = ["duckdb-eh.wasm", "duckdb-browser-eh.worker.js"];
  for (const name of duckdb) cpSync(requirePeer.resolve(`@duckdb/duckdb-wasm/dist/${name}`), join(folder, name));
  for (const name of ["peer-worker.mjs", "binary-peers.mjs", "sql.mjs"]) cpSync(join(here, name), join(folder, name));
  cpSync(join(here, "node_modules/parquet-wasm/esm/parquet_wasm_bg.wasm"), join(folder, "parquet_wasm_bg.wasm"));
  const named = ["udsv", "papaparse", "xlsx", "exceljs", "hyparquet", "hyparquet-compressors", "hyparquet-writer"];
  const entryPoints = {
    ...Object.fromEntries(named.map((name) => [name, name])),
    duckdb: "@duckdb/duckdb-wasm",
    arrow: "apache-arrow",
    "parquet-wasm": "parquet-wasm/esm",
  };
  requirePeer("esbuild").buildSync({ entryPoints, absWorkingDir: here, outdir: folder, bundle: true, format: "esm" });
}

/** In the page: notes the engine's memory, which its worker reports with each outcome. */
function watchMemory() {
  globalThis.Worker = class extends Worker {
    /** @param {ConstructorParameters<typeof Worker>} args */
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => {
        if (data?.value?.memoryBytes) Object.assign(globalThis, { memoryBytes: data.value.memoryBytes });
      });
    }
  };
}

/** In the page: times from the next click until the status line says Done anew. */
function timeConversion() {
  const status = () => document.querySelector("[role=status]")?.textContent ?? "";
  /** @type {Promise<Sample>} */
  const sample = new Promise((resolve, reject) => {
    const begin = () => {
      const start = performance.now();
      let [tick, stallMs, begun] = [start, 0, false];
      const beat = () => {
        stallMs = Math.max(stallMs, performance.now() - tick);
        tick = performance.now();
      };
      const timer = setInterval(beat, 4);
      const observer = new MutationObserver(() => {
        const ended = /^(Done|Failed|Needs|Incomplete)/.test(status());
        begun ||= !ended;
        if (!begun || !ended) return;
        beat();
        clearInterval(timer);
        observer.disconnect();
        if (!status().startsWith("Done")) reject(new Error(status()));
        resolve({ seconds: (tick - start) / 1000, stallMs, memoryBytes: Reflect.get(globalThis, "memoryBytes") });
      });
      begun = !status().startsWith("Done");
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    };
    addEventListener("click", begin, { capture: true, once: true });
  });
  return { sample };
}

/**
 * In the page: drops a file as soon as it can be dropped, and notes the frame that first shows a cell.
 * Playwright's own steps would count against us, and the peer has none.
 * @param {string} text
 */
function dropAtOnce(text) {
  const previewed = new Promise((resolve) => {
    const look = () =>
      document.querySelector("table td") ? resolve(performance.now() / 1000) : requestAnimationFrame(look);
    addEventListener("DOMContentLoaded", () => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "first.csv"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
      look();
    });
  });
  Object.assign(globalThis, { previewed });
}

/** In the page: deletes the last result, as every contender does. The page would keep it for minutes. */
async function deleteStaged() {
  const folder = await navigator.storage.getDirectory();
  for await (const name of folder.keys()) await folder.removeEntry(name, { recursive: true });
}

/** @param {Page} page */
const previewed = (page) => page.locator(".workspace[aria-busy=false] table").first().waitFor({ state: "attached" });

/** @type {(page: Page, task: Task) => Promise<void>} */
const pickFiles = (page, task) =>
  page
    .locator("input[type=file]")
    .first()
    .setInputFiles([task.path, ...task.configPaths]);

/**
 * Downloads the Blob that the page keeps as `result`.
 * @type {(page: Page, task: Task) => Promise<string>}
 */
async function saveResult(page, task) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.evaluate(() => {
      const href = URL.createObjectURL(Reflect.get(globalThis, "result"));
      Object.assign(document.createElement("a"), { href, download: "result" }).click();
    }),
  ]);
  await download.saveAs(task.outputPath);
  await download.delete();
  return task.outputPath;
}

/**
 * Starts a peer's worker, and returns a function that runs the task there.
 * @type {(page: Page, peer: string, task: Task) => Promise<() => Promise<Sample>>}
 */
async function startPeer(page, peer, task) {
  const worker = await page.evaluateHandle(() => new Worker("peer-worker.mjs", { type: "module" }));
  /** @type {(run: boolean) => Promise<Sample>} */
  const ask = (run) =>
    worker.evaluate(
      (worker, { peer, job, run }) =>
        new Promise((resolve, reject) => {
          worker.onerror = (event) => reject(new Error(event.message));
          worker.onmessage = ({ data }) => {
            Object.assign(globalThis, { answered: performance.now() });
            if (data.error) reject(new Error(data.error));
            else resolve(data);
          };
          worker.postMessage({ peer, job, file: run ? document.querySelector("input")?.files?.[0] : undefined });
        }),
      { peer, job: task, run },
    );
  await ask(false);
  return () => ask(true);
}

/**
 * Chromium is started for the first task that needs it. Its profile is on disk, and so is its OPFS.
 * @param {string} dist
 * @param {string} scratch
 */
export async function browserRunners(dist, scratch) {
  writeTestBed(join(scratch, "bed"), dist);
  const [site, bed] = await Promise.all([serve(join(dist, "site")), serve(join(scratch, "bed"))]);
  /** @type {BrowserContext | undefined} */
  let context;
  /** @type {string | undefined} */
  let version;

  /**
   * Opens a tab, and closes those that earlier tasks have left.
   * @param {string} url
   * @param {(page: Page) => Promise<unknown>} [prepare]
   */
  async function open(url, prepare) {
    context ??= await chromium.launchPersistentContext(join(scratch, "profile"), {
      ...launchOptions(),
      downloadsPath: join(scratch, "downloads"),
      serviceWorkers: "block",
      timezoneId: "UTC",
    });
    context.once("close", () => {
      context = undefined;
    });
    version = context.browser()?.version();
    for (const left of context.pages().slice(1)) await left.close();
    const page = await context.newPage();
    await page.addInitScript(watchMemory);
    await prepare?.(page);
    await page.waitForTimeout(NEW_TAB_MS);
    await page.goto(url, { waitUntil: "domcontentloaded" });
    return page;
  }

  /** @type {Runner} */
  async function throughPage(task) {
    const page = await open(site.url);
    await pickFiles(page, task);
    await page.getByLabel("Output format").selectOption(task.to);
    await previewed(page);
    /** @type {Download | undefined} */
    let download;
    return {
      async run() {
        await download?.delete();
        await page.evaluate(deleteStaged);
        const timer = await page.evaluateHandle(timeConversion);
        const [sample, started] = await Promise.all([
          timer.evaluate(({ sample }) => sample),
          page.waitForEvent("download", { timeout: 0 }),
          page.getByRole("button", { name: "Convert", exact: true }).click(),
        ]);
        download = started;
        await download.path();
        return sample;
      },
      output: async () => /** @type {Download} */ (download).path(),
      close: () => Promise.all([download?.delete(), page.close()]),
    };
  }

  /** @type {(resources: { helpers?: number }) => Runner} */
  const throughLibrary = (resources) => async (task) => {
    const page = await open(bed.url);
    await pickFiles(page, task);
    const run = () =>
      page.evaluate(
        async ({ url, to, resources }) => {
          const { convert } = await import(url);
          await Reflect.get(globalThis, "report")?.dispose();
          const [file, ...configs] = document.querySelector("input")?.files ?? [];
          const start = performance.now();
          const report = await convert(file, { to, configs, resources, rejects: true });
          const seconds = (performance.now() - start) / 1000;
          Object.assign(globalThis, { report, result: report.files[0].blob });
          return { seconds, memoryBytes: report.memoryBytes };
        },
        { url: `${bed.url}lib/index.js`, to: task.to, resources },
      );
    return { run, output: () => saveResult(page, task), close: () => page.close() };
  };

  /** @type {(peer: string) => Runner} */
  const throughPeer = (peer) => async (task) => {
    const page = await open(bed.url);
    await pickFiles(page, task);
    const output = async () => {
      await page.evaluate(async () => {
        const handle = await (await navigator.storage.getDirectory()).getFileHandle("output");
        Object.assign(globalThis, { result: await handle.getFile() });
      });
      return saveResult(page, task);
    };
    return {
      run: await startPeer(page, peer, task),
      close: () => page.close(),
      ...(peer !== "I/O limit" && { output }),
    };
  };

  /** Times a new tab from navigation to the first preview of a file that is dropped at once. @type {Runner} */
  const firstPreview = async (task) => ({
    async run() {
      const page = await open(site.url, (page) => page.addInitScript(dropAtOnce, readFileSync(task.path, "utf8")));
      return { seconds: await page.evaluate(() => Reflect.get(globalThis, "previewed")) };
    },
  });

  /** Times a new tab from navigation until DuckDB can take a query. @type {Runner} */
  const duckDbStart = async (task) => ({
    async run() {
      const page = await open(bed.url);
      await startPeer(page, "DuckDB-Wasm", task);
      return { seconds: await page.evaluate(() => Reflect.get(globalThis, "answered") / 1000) };
    },
  });

  const peers = ["I/O limit", "uDSV", "Papa Parse", "DuckDB-Wasm", "JSON.parse", "JSON.parse, Papa Parse"];
  peers.push(...Object.keys(bundlesOf));
  return {
    /** @type {Record<string, Runner>} */
    runners: {
      page: throughPage,
      library: throughLibrary({}),
      "one worker": throughLibrary({ helpers: 0 }),
      "first preview": firstPreview,
      "DuckDB-Wasm's start": duckDbStart,
      ...Object.fromEntries(peers.map((peer) => [peer, throughPeer(peer)])),
    },
    version: () => version,
    close: () => Promise.all([context?.close(), site.close(), bed.close()]),
  };
}
