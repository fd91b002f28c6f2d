// Installs Apache IoTDB and runs Shell.java, which starts a server in an empty folder and answers statements.
//
//   node scripts/oracles/iotdb/shell.mjs FOLDER
//
// The exit status is 77 when Java or Maven is missing.
import { join } from "node:path";
import { cached, drivers, MissingTool, spawn, step } from "../setup.mjs";

const missingStatus = 77;

try {
  const jars = cached("iotdb", ["iotdb/pom.xml"], (folder) => {
    const goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", `-DoutputDirectory=${folder}`];
    step("mvn", "--batch-mode", "--file", join(drivers, "iotdb", "pom.xml"), ...goal);
  });
  const options = ["-Dfile.encoding=UTF-8", "-Duser.timezone=UTC", "-XX:TieredStopAtLevel=1", "-cp", join(jars, "*")];
  const program = [join(drivers, "iotdb", "Shell.java"), ...process.argv.slice(2)];
  const env = { ...process.env, LC_ALL: "C.UTF-8" };
  process.exitCode = spawn("java", [...options, ...program], { env, stdio: "inherit" }).status ?? 1;
} catch (error) {
  console.error(/** @type {Error} */ (error).message);
  process.exitCode = error instanceof MissingTool ? missingStatus : 1;
}
