// `npm start`: installs what is missing, builds the site and serves it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./run.mjs";

if (!existsSync(join(root, "node_modules", "preact"))) run("npm", ["ci", "--include=dev"]);
run("go", ["run", "./scripts/build", "site"]);
run(process.execPath, ["scripts/serve.mjs"]);
