// The packed library, installed outside the checkout.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { dist, folderFor, root, runModule, succeed } from "./fixtures.mjs";

const npm = (cwd, ...args) => succeed("npm", args, { cwd, shell: process.platform === "win32" });

test("npm pack", async (t) => {
  const folder = folderFor(t);
  const [source, app] = [join(folder, "source"), join(folder, "app")];
  // Without its scripts, the package is made of the files under test and builds nothing.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(root, "package.json")));
  for (const path of manifest.files) {
    cpSync(path.startsWith("dist/") ? join(dist, path.slice(5)) : join(root, path), join(source, path), {
      recursive: true,
    });
  }
  writeFileSync(join(source, "package.json"), JSON.stringify(manifest));
  cpSync(join(root, ".gitignore"), join(source, ".gitignore"));
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), '{"type":"module"}');
  npm(app, "install", "--offline", "--no-audit", join(source, npm(source, "pack", "--silent").trim()));

  await t.test("converts to TSV and to TsFile", () => {
    const program = `import { convert } from "rowmill";
      const blobOf = async (input, to) => (await convert(input, { to })).files[0].blob;
      const csv = new Blob(["time,level\\n1700000000000,2.5\\n1700000001000,3.5\\n"]);
      const tsfile = await blobOf(csv, "tsfile");
      console.log(JSON.stringify(await Promise.all([(await blobOf(csv, "tsv")).text(), tsfile.slice(0, 6).text(), (await blobOf(tsfile, "tsv")).text()])));`;
    const tsv = "time\tlevel\n1700000000000\t2.5\n1700000001000\t3.5\n";
    assert.deepEqual(JSON.parse(runModule(program, { cwd: app })), [tsv, "TsFile", tsv]);
  });

  await t.test("serves its site", async (t) => {
    const installed = join(app, "node_modules", "rowmill");
    const { serve } = await import(pathToFileURL(join(installed, "scripts", "serve.mjs")));
    const server = await serve(join(installed, "dist", "site"));
    t.after(server.close);
    assert.equal(await (await fetch(server.url)).text(), readFileSync(join(dist, "site", "index.html"), "utf8"));
  });

  await t.test("has types for Node and for bundlers", () => {
    const common = `import { convert, convertStream, type Report, RowmillError } from "rowmill";
      export const report: Report = await convert(new Blob([]), { to: "tsv" });
      export const bytes: ReadableStream<Uint8Array> = new Blob([]).stream().pipeThrough(convertStream());
      export const lineOf = (error: unknown): number | undefined => (error instanceof RowmillError ? error.line : 0);
      // @ts-expect-error
      await convert(new Blob([]), { to: "xml" });`;
    for (const [module, more] of [
      ["nodenext", 'export { openFile } from "rowmill";'],
      ["preserve", ""],
    ]) {
      writeFileSync(join(app, "use.ts"), `${common}\n${more}`);
      const options = ["--strict", "--noEmit", "--target", "es2022", "--module", module, "use.ts"];
      const types = module === "nodenext" ? ["--types", "node", "--typeRoots", join(root, "node_modules/@types")] : [];
      assert.equal(
        succeed(process.execPath, [join(root, "node_modules/typescript/bin/tsc"), ...types, ...options], { cwd: app }),
        "",
      );
    }
  });
});
