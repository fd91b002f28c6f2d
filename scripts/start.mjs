// `npm start`: installs what is missing, builds the site and serves it.
import { installPackages, run } from "./run.mjs";

installPackages();
run("go", ["run", "./scripts/build", "site"]);
run(process.execPath, ["scripts/serve.mjs"]);
