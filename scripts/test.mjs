// `npm test`: installs what is missing and runs every check, or the steps that are named.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { installPackages, root, run } from "./run.mjs";

const LINTER_VERSION = "v2.15.0";
const SIMD = { GOEXPERIMENT: "simd" };
const WASM = { ...SIMD, GOOS: "js", GOARCH: "wasm" };
const EXE = process.platform === "win32" ? ".exe" : "";
const cache = join(root, ".cache");

/** The engine's packages, whose tests also run as wasm. The command is not part of it. */
const enginePackages = ["./core", "./core/host", "./core/internal/...", "./core/recipe", "./core/tsfile"];
const goPackages = ["./core/...", "./scripts/..."];

/** @type {Record<string, () => void | Promise<void>>} */
const steps = {
  lint() {
    run("npm", ["exec", "--no", "--", "biome", "ci", "--error-on-warnings"]);
    run("npm", ["exec", "--no", "--", "tsc"]);
    const folder = join(cache, `golangci-lint-${LINTER_VERSION}`);
    const linter = join(folder, `golangci-lint${EXE}`);
    if (!existsSync(linter)) {
      const source = `github.com/golangci/golangci-lint/v2/cmd/golangci-lint@${LINTER_VERSION}`;
      run("go", ["install", "-ldflags=-s -w", source], { GOBIN: folder });
    }
    run(linter, ["run", ...goPackages]);
    run(linter, ["run", "./core/internal/format/delimited"], SIMD);
    run(linter, ["run", ...enginePackages, "./wasm/..."], WASM);
  },

  go() {
    run(process.execPath, ["scripts/oracles/setup.mjs"]);
    run("go", ["test", "-vet=off", ...goPackages]);
    run("go", ["test", "-vet=off", "-trimpath", "./core/internal/format/delimited"], SIMD); // as the command is built
  },

  race() {
    run("go", ["test", "-vet=off", "-short", "-race", "./core/..."]);
  },

  wasm() {
    run("go", ["run", "./scripts/wasmtest", "-short", ...enginePackages]);
  },

  async node() {
    const { chromiumPath, firefoxPath } = await import("./chromium.mjs");
    chromiumPath();
    firefoxPath();
    run(process.execPath, ["scripts/oracles/setup.mjs"]);
    run("go", ["run", "./scripts/build"]);
    const tests = ["wasm", "web"].flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
        .filter((path) => path.endsWith(".test.mjs"))
        .map((path) => join(folder, path)),
    );
    run(process.execPath, ["--test", "--test-reporter=spec", "--test-concurrency=2", ...tests]);
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(steps);
installPackages();
for (const name of chosen) {
  const step = steps[name];
  if (!step) throw new Error(`there is no step "${name}"; the steps are ${Object.keys(steps).join(", ")}`);
  const start = performance.now();
  await step();
  console.log(`${name}: passed in ${Math.round((performance.now() - start) / 1000)} s`);
}
