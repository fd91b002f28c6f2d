// npm's `prepare`: builds what the package holds, for `npm pack` and for an install by path or git URL.
import { realpathSync } from "node:fs";
import { sep } from "node:path";
import { installPackages, root, run } from "./run.mjs";

// npm also runs it when it installs the checkout's own dependencies, which needs no build.
const startedHere = (realpathSync(process.env.INIT_CWD ?? ".") + sep).startsWith(root);
if (!startedHere || ["pack", "publish", "link"].includes(process.env.npm_command ?? "")) {
  installPackages();
  run("go", ["run", "./scripts/build", "lib", "site"]);
}
