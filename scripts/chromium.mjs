// Finds Chromium for tests and benchmarks, and installs it if it is missing.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** @returns {string | undefined} */
function find() {
  const names = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return process.env.ROWMILL_CHROMIUM ?? [...onPath, chromium.executablePath()].find((path) => existsSync(path));
}

/** Returns Chromium's path: from ROWMILL_CHROMIUM, PATH, Debian's package or Playwright's download. */
export function chromiumPath() {
  const debian = process.getuid?.() === 0 && existsSync("/etc/debian_version");
  const installers = [
    ...(debian ? ["apt-get update && apt-get install -y chromium"] : []),
    "npx playwright-core install chromium",
  ];
  for (const installer of installers) {
    if (!find()) spawnSync(installer, { shell: true, stdio: "inherit" });
  }
  const path = find();
  if (!path) throw new Error("Chromium is missing: install it, or set ROWMILL_CHROMIUM to its path");
  return path;
}

/** Options for `chromium.launch` and `chromium.launchPersistentContext`. */
export function launchOptions() {
  return { executablePath: chromiumPath(), args: ["--disable-quic", "--disable-gpu"] };
}
