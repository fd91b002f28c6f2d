// The library in Node.
import assert from "node:assert/strict";
import { appendFileSync, openAsBlob, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { asTsv, folderFor, nodeEntry, readings, runModule } from "./fixtures.mjs";

const { convert, convertStream, inspect, openFile, preview, share, RowmillError } = await import(nodeEntry);

const textOf = async (report) => (await report).files[0].blob.text();
const many = readings(40_000);
/** Makes `many` large enough for helpers and for scratch files. */
const tight = { blockBytes: 16 << 10, stageBytes: 64 << 10, sortBytes: 256 << 10, helpers: 3 };

/** An endless CSV that counts the bytes taken from it. */
function endless() {
  const chunk = new TextEncoder().encode("1,2\n".repeat(4096));
  const source = { taken: 0 };
  source.cancelled = new Promise((cancel) => {
    source.stream = new ReadableStream({
      pull(controller) {
        source.taken += chunk.length;
        controller.enqueue(chunk);
      },
      cancel,
    });
  });
  return source;
}

async function standstill(source) {
  for (let before = 0; before === 0 || before !== source.taken; await sleep(200)) before = source.taken;
}

test("convert gives Blobs and a Report", async () => {
  const report = await convert(new File(['a,b\n007,"x,y"\n'], "in.csv"), { to: "tsv" });
  assert.equal(await textOf(report), "a\tb\n007\tx,y\n");
  assert.deepEqual([report.files[0].name, report.rowsRead, report.rowsWritten], ["in.tsv", 1, 1]);
});

test("inspect, preview and share", async () => {
  const input = new Blob(["part;count\nbolt;4\nnut;9\n"]);
  const recipe = await inspect(input);
  assert.equal(recipe.input.delimiter, ";");
  assert.equal(await textOf(convert(input, { recipe, to: "csv" })), "part,count\nbolt,4\nnut,9\n");
  assert.deepEqual((await preview(input, { rows: 1 })).output.rows, [["bolt", "4"]]);

  const batch = [new Blob(['{"a":1}\n{"a":2}\n']), new Blob(['{"b":3}\n{"b":4}\n'])];
  const shared = await share(batch, { oneHeader: true });
  assert.equal(await textOf(convert(batch[1], { shared })), "a,b\n,3\n,4\n");
});

test("an error has the Problem's fields, and aborts the output", async () => {
  let aborted;
  const output = new WritableStream({ abort: (reason) => (aborted = reason) });
  const input = new File(["id,level\n1,2\n2,high\n"], "tanks.csv");
  const error = await convert(input, { flags: { type: "level=double" }, output }).catch((error) => error);
  assert.ok(error instanceof RowmillError);
  const { kind, file, line, column, field, value, remedy } = error;
  assert.deepEqual([kind, file, line, column, field, value], ["data", "tanks.csv", 3, 2, "level", "high"]);
  assert.ok(error.message.endsWith(`; ${remedy}`));
  await sleep(0);
  assert.equal(aborted, error);
  await assert.rejects(convert(input, { to: "xml" }), { kind: "setting", setting: "to" });
  await assert.rejects(convert("tanks.csv"), TypeError);
});

test("a failing stream is the error's cause", async () => {
  const cause = new Error("the disk is full");
  const output = new WritableStream({ write: () => Promise.reject(cause) });
  await assert.rejects(convert(new Blob([many]), { output, resources: tight }), { kind: "io", cause });
  await assert.rejects(convert(new ReadableStream({ pull: () => Promise.reject(cause) })), { kind: "io", cause });
});

test("every kind of input gives the same bytes, with helpers and scratch", async (t) => {
  const path = join(folderFor(t), "many.csv");
  writeFileSync(path, many);
  const options = { to: "tsfile", flags: { table: "t" } };
  const bytesOf = async (report) => Buffer.from(await (await report).files[0].blob.arrayBuffer());
  const want = await bytesOf(convert(new Blob([many]), { ...options, resources: { helpers: 0 } }));
  const inputs = [() => openFile(path), () => openAsBlob(path), () => new Blob([many]).stream()];
  for (const input of inputs) {
    assert.equal(await textOf(convert(await input(), { to: "tsv", resources: tight })), asTsv(many));
    assert.ok(want.equals(await bytesOf(convert(await input(), { ...options, resources: tight }))));
  }
});

test("a file that changes after it was opened is refused", async (t) => {
  const path = join(folderFor(t), "log.csv");
  writeFileSync(path, "a,b\n1,2\n");
  const input = await openFile(path);
  appendFileSync(path, "3,4\n");
  await assert.rejects(convert(input), {
    message: "log.csv: the file changed or vanished while it was being read; choose it again once it is complete",
  });
});

test("calls run at once, and may feed one another", async () => {
  const inputs = Array.from({ length: 24 }, (_, i) => readings(i % 4 ? 20 : 8000, `m${i}-`));
  const results = inputs.map((csv) => textOf(convert(new Blob([csv]), { to: "tsv", resources: tight })));
  let stream = new Blob([many]).stream();
  for (const to of ["tsv", "csv", "tsv", "excel-csv", "csv", "tsv"]) stream = stream.pipeThrough(convertStream({ to }));
  assert.ok((await new Response(stream).text()) === asTsv(many));
  assert.deepEqual(await Promise.all(results), inputs.map(asTsv));
});

test("progress rises to the total", async () => {
  const seen = [];
  await convert(new Blob([many]), { to: "tsv", resources: tight, onProgress: (progress) => seen.push(progress) });
  assert.ok(seen.length > 1 && seen.every(({ done }, i) => i === 0 || done >= seen[i - 1].done));
  assert.deepEqual(seen.at(-1), { phase: "converting", done: many.length, total: many.length });
});

test("a timer can abort a job that never waits for I/O", async () => {
  const source = endless();
  const options = { output: new WritableStream(), resources: { helpers: 0 }, signal: AbortSignal.timeout(100) };
  await assert.rejects(convert(source.stream, options), { name: "TimeoutError" });
  assert.equal((await source.cancelled).name, "TimeoutError");
  await assert.rejects(convert(new Blob(["a\n"]), { signal: AbortSignal.abort() }), { name: "AbortError" });
  assert.equal(await textOf(convert(new Blob(["a,b\n1,2\n"]), { to: "tsv" })), "a\tb\n1\t2\n");
});

test("a transform stream reads no further than its reader, and ends with it", async () => {
  const source = endless();
  const transform = convertStream({ to: "tsv", resources: tight });
  const reader = source.stream.pipeThrough(transform).getReader();
  assert.match(new TextDecoder().decode((await reader.read()).value), /^1\t2\n/);
  await standstill(source);
  assert.ok(source.taken < 2 << 20, `${source.taken} bytes were read ahead`);
  await reader.cancel("enough");
  await assert.rejects(transform.report, (reason) => reason === "enough");
  assert.equal(await source.cancelled, "enough");
});

test("a transform stream reports, or fails on both sides", async () => {
  const through = (transform) => new Response(new Blob(["a,b\n1,2\n3,x\n"]).stream().pipeThrough(transform)).text();
  const flags = { type: "b=int" };
  const lenient = convertStream({ to: "jsonl", flags, rejects: true });
  assert.equal(await through(lenient), '{"a":1,"b":2}\n');
  assert.equal(await (await lenient.report).files[1].blob.text(), "a,b\n3,x\n");

  const strict = convertStream({ name: "in.csv", flags });
  await assert.rejects(through(strict), { file: "in.csv", line: 3 });
  await assert.rejects(strict.report, { file: "in.csv", line: 3 });
});

test("Node exits after successes, errors and cancels, and leaves no scratch", (t) => {
  const folder = folderFor(t);
  const printed = runModule(
    `import { convert } from ${JSON.stringify(nodeEntry)};
    import { readings } from ${JSON.stringify(new URL("fixtures.mjs", import.meta.url))};
    const csv = readings(40000), options = { to: "tsfile", resources: ${JSON.stringify(tight)} };
    const tell = (job) => job.then((report) => console.log(report.rowsWritten), (error) => console.log(error.kind ?? error.name));
    const control = new AbortController();
    const onProgress = ({ phase }) => phase === "finishing" && control.abort();
    await tell(convert(new Blob([csv]).stream(), options));
    await tell(convert(new Blob([csv, "1,2,3,4,5\\n"]).stream(), options));
    await tell(convert(new Blob([csv]).stream(), { ...options, onProgress, signal: control.signal }));
    await tell(convert(new Blob([csv]), { ...options, to: "tsv" }));
    process.env.TMPDIR = process.env.TEMP = ${JSON.stringify(join(folder, "absent"))};
    await tell(convert(new Blob([csv]).stream(), options));`,
    { env: { ...process.env, TMPDIR: folder, TEMP: folder } },
  );
  assert.equal(printed, "40000\ndata\nAbortError\n40000\nio\n");
  assert.deepEqual(readdirSync(folder), []);
});
