// Finds the browsers for tests and benchmarks, and installs what is missing.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** @param {string[]} names */
const onPath = (names) =>
  (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));

/** @param {string} name */
function debianInstallers(name) {
  const debian = process.getuid?.() === 0 && existsSync("/etc/debian_version");
  return debian ? [`apt-get update && apt-get install -y ${name}`] : [];
}

/**
 * @param {string[]} places
 * @param {string[]} installers
 */
function findOrInstall(places, installers) {
  const find = () => places.find((path) => existsSync(path));
  for (const installer of installers) {
    if (!find()) spawnSync(installer, { shell: true, stdio: "inherit" });
  }
  return find();
}

/** Returns Chromium's path: from ROWMILL_CHROMIUM, PATH, Debian's package or Playwright's download. */
export function chromiumPath() {
  const places = [
    ...onPath(["chromium", "chromium-browser", "google-chrome", "chrome.exe"]),
    chromium.executablePath(),
  ];
  const installers = [...debianInstallers("chromium"), "npx playwright-core install chromium"];
  const path = process.env.ROWMILL_CHROMIUM ?? findOrInstall(places, installers);
  if (!path) throw new Error("Chromium is missing: install it, or set ROWMILL_CHROMIUM to its path");
  return path;
}

/** Returns Firefox's path, or undefined if it is not on PATH. Under CI it is installed, and must be there. */
export function firefoxPath() {
  const places = onPath(["firefox-esr", "firefox", "firefox.exe"]);
  const path = findOrInstall(places, process.env.CI ? debianInstallers("firefox-esr") : []);
  if (!path && process.env.CI) throw new Error("Firefox is missing: install it on PATH");
  return path;
}

/** Options for `chromium.launch` and `chromium.launchPersistentContext`. */
export function launchOptions() {
  return { executablePath: chromiumPath(), args: ["--disable-quic", "--disable-gpu"] };
}
