// The model of the job, without a browser or an engine.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/run.mjs";

/** Returns all that web/model exports. Node 20 runs no TypeScript. */
async function loadModel() {
  const out = mkdtempSync(join(tmpdir(), "rowmill-model-"));
  const sources = readdirSync(join(root, "web/model")).map((name) => `web/model/${name}`);
  const flags =
    "--ignoreConfig --noCheck --target es2023 --module preserve --rewriteRelativeImportExtensions --rootDir .";
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, ...flags.split(" "), "--outDir", out, ...sources], { cwd: root });
  writeFileSync(join(out, "package.json"), '{"type":"module"}');
  const modules = await Promise.all(sources.map((path) => import(pathToFileURL(join(out, path.replace(/ts$/, "js"))))));
  rmSync(out, { recursive: true });
  return Object.assign({}, ...modules);
}

const m = await loadModel();

let lastId = 0;

function file(path, more) {
  const [, folder, name] = /^(.*\/|)(.*)$/.exec(path);
  return { id: ++lastId, folder, name, inputs: [{ name: path, data: new Blob([path]) }], ...more };
}

const layer = (name, more) => ({ id: ++lastId, name, kind: "kind", configuration: new Blob([]), ...more });
const drop = (job, ...paths) => m.receive(job, { data: paths.map((path) => file(path)), layers: [] });
const configure = (job, name) => m.receive(job, { data: [], layers: [layer(name)] });
const started = (...paths) => drop(m.EMPTY, ...paths).job;
const ended = (job, ...fates) =>
  m.conclude(job, job, new Map(job.data.map(({ id }, i) => [id, i < fates.length ? fates[i] : "converted"])));
const edited = (job) => m.state(job, { drop: ["x"] });
const take = (change, label) => change.offers.find((offer) => offer.label === label).take(change.job);

/** Sums a job up: its data, then its layers, then the paths of its edits. */
const held = ({ data, layers, edits }) =>
  [data.flatMap(({ inputs }) => inputs.map(({ name }) => name)), layers.map(({ name }) => name), Object.keys(edits)]
    .map((names) => names.join(" "))
    .join("|");

test("new data", async (t) => {
  const configured = configure(edited(started("a.csv")), "a.conf").job;
  const sample = m.receive(
    { ...m.EMPTY, format: "tsfile", formatBy: "sample" },
    { data: [file("s.csv", { sample: true })], layers: [layer("s.conf", { sample: true })] },
  ).job;
  const opened = m.openRecipe(ended(configured), ++lastId, "Mine", { version: 1 }).job;
  const broken = ended(edited(started("in/a.csv", "in/b.csv", "in/c.csv")), undefined, "failed", undefined);
  for (const [name, before, paths, want, removed] of [
    [
      "joins what is not converted, as after a cancel or a question",
      ended(configured, undefined),
      ["b.csv"],
      "a.csv b.csv|a.conf|drop",
    ],
    [
      "replaces what is converted, and its settings",
      ended(configured),
      ["b.csv"],
      "b.csv||",
      "The new data replaces a.csv, and starts with fresh settings.",
    ],
    ["keeps a recipe that was opened since", opened, ["b.csv"], "b.csv|Mine|", "The new data replaces a.csv."],
    [
      "keeps a configuration that came since",
      configure(ended(configured), "b.conf").job,
      ["b.csv"],
      "b.csv|b.conf|",
      /fresh settings/,
    ],
    [
      "replaces a refused file, and keeps the settings",
      ended(configured, "refused"),
      ["b.csv"],
      "b.csv|a.conf|drop",
      "The new data replaces a.csv.",
    ],
    ["replaces a sample, and its settings", edited(sample), ["b.csv"], "b.csv||", /replaces s\.csv/],
    [
      "keeps the settings if it is rejected rows",
      ended(configured),
      ["a.rejected (1).csv"],
      "a.rejected (1).csv|a.conf|drop",
      /replaces a\.csv\.$/,
    ],
    [
      "takes the place of the broken file of its name alone",
      broken,
      ["b.csv"],
      "in/a.csv in/b.csv in/c.csv||drop",
      "The new in/b.csv took the place of what failed.",
    ],
    [
      "does so in a batch that was converted in part",
      ended(started("a.csv", "b.csv"), "converted", "failed"),
      ["b.csv"],
      "a.csv b.csv||",
      /what failed/,
    ],
    ["stands beside a file of its name", started("export.csv"), ["export.csv"], "export.csv export (2).csv||"],
    ["stands beside one that comes with it", m.EMPTY, ["a.csv.gz", "a.csv.gz"], "a.csv.gz a (2).csv.gz||"],
    [
      "stands beside a folder of its name",
      started("logs/a.csv"),
      ["logs/a.csv", "logs/b.csv"],
      "logs/a.csv logs (2)/a.csv logs (2)/b.csv||",
    ],
  ]) {
    await t.test(name, () => {
      const change = drop(before, ...paths);
      assert.equal(held(change.job), want);
      (removed instanceof RegExp ? assert.match : assert.equal)(change.removed, removed);
    });
  }

  await t.test("is offered what it replaced", () => {
    const change = drop(ended(configured), "b.csv");
    assert.equal(held(take(change, "Use the last settings").job), "b.csv|a.conf|drop");
    assert.equal(held(take(change, "Keep both").job), "a.csv b.csv|a.conf|drop");
  });

  await t.test("is offered the place of its namesake", () => {
    const change = drop(started("a.csv", "b.csv"), "a.csv");
    const { job, removed } = take(change, "Replace the first");
    assert.deepEqual([held(job), job.data[1].id, removed], ["b.csv a.csv||", lastId, "Removed a.csv."]);
  });

  await t.test("is left out if the job has it byte for byte", () => {
    const again = file("a.csv");
    const change = m.receive(started("a.csv"), { data: [again], layers: [], repeats: [again.id] });
    assert.deepEqual([held(change.job), change.told], ["a.csv||", "Already here: a.csv."]);
  });

  await t.test("does not take the settings of other data if it is rejected rows", () => {
    const arrived = { data: [file("z.rejected.csv")], layers: [], sources: ["z.csv"] };
    assert.equal(held(m.receive(ended(configured), arrived).job), "z.rejected.csv||");
  });

  await t.test("gets a format that it lacks, unless the user has chosen one", () => {
    const chosen = ended(m.chooseFormat(started("a.csv"), "json"));
    const formats = [started("a.csv"), started("a.json"), drop(sample, "b.csv").job, drop(chosen, "b.csv").job];
    assert.deepEqual(
      formats.map(({ format }) => format),
      ["tsv", "csv", "tsv", "json"],
    );
  });

  await t.test("finds nothing of a sample that was removed", () => {
    assert.equal(held(drop(m.remove(edited(sample), sample.data[0].id).job, "b.csv").job), "b.csv||");
  });
});

test("nothing leaves a job unannounced, in any order of events", () => {
  let seed = 17;
  const any = (list) => {
    seed = (seed * 48271) % 2147483647;
    return list[seed % list.length];
  };
  const events = [
    (job) => drop(job, any(["a.csv", "b.csv", "in/a.csv", "a.rejected.csv"]), ...any([[], ["in/b.csv"]])),
    (job) => configure(job, any(["a.conf", "b.conf"])),
    (job) => ({ job: m.state(job, { [any(["drop", "filter"])]: "x" }) }),
    (job) => ({ job: ended(job, ...job.data.map(() => any(["converted", "converted", "failed", undefined]))) }),
    (job) => m.openRecipe(job, ++lastId, "Mine", {}),
    (job) => m.overrule(job, { filter: "y" }),
    (job) => (job.data.length > 0 ? m.remove(job, any([...job.data, ...job.layers]).id) : { job }),
  ];
  const parts = (job) => [...job.data, ...job.layers].map(({ id }) => id).concat(Object.keys(job.edits));
  for (let step = 0, change = { job: m.EMPTY }; step < 5000; step++) {
    const before = change.job;
    change = any([...events, ...(change.offers ?? []).map((offer) => offer.take)])(before);
    const lost = parts(before).filter((part) => !parts(change.job).includes(part));
    assert.ok(lost.length === 0 || change.removed, `step ${step}: ${held(before)} became ${held(change.job)}`);
    assert.equal(new Set(change.job.data.map(m.pathOf)).size, change.job.data.length, held(change.job));
  }
});

test("the later settings win", async (t) => {
  const recipe = { version: 1, filter: "$a", input: { delimiter: ";" }, output: { format: "json" } };
  const opened = m.openRecipe(started("a.csv"), ++lastId, "Mine", recipe).job;

  await t.test("a configuration over an earlier recipe, and its format too", () => {
    const { job } = m.overrule(configure(opened, "a.conf").job, { output: { format: "tsfile" } });
    const { configs, to } = m.optionsOf(job);
    assert.deepEqual([configs.map(({ name }) => name), to], [["Mine", "a.conf"], "tsfile"]);
  });

  await t.test("a configuration over the edits that it contradicts, and no others", () => {
    const set = m.state(m.spell(m.EMPTY, { flag: "delimiter", path: "input.delimiter" }, ["|"]), {
      rename: { a: "x", b: "y" },
      filter: "$a",
    });
    const { job, removed } = m.overrule(set, { input: { delimiter: ";" }, rename: { a: "z" } });
    assert.deepEqual(job.edits, { rename: { value: { b: "y" } }, filter: { value: "$a" } });
    assert.equal(removed, "The configuration replaces 2 settings of yours.");
  });

  await t.test("an edit over a recipe, even one that clears a setting", () => {
    const job = m.state(opened, { filter: undefined });
    assert.equal(JSON.parse(m.optionsOf(job).configs[0].data).filter, undefined);
    assert.equal(JSON.parse(m.optionsOf(m.removeEdit(job, "filter", "Filter").job).configs[0].data).filter, "$a");
  });

  await t.test("a configuration over its own earlier text", () => {
    const { job, removed } = configure(configure(configure(m.EMPTY, "a.conf").job, "b.conf").job, "a.conf");
    assert.deepEqual([held(job), removed], ["|b.conf a.conf|", "The earlier a.conf was replaced."]);
  });
});

test("a result is of its job until anything that decides it changes", () => {
  const job = started("a.csv");
  assert.ok(m.sameWork(job, ended(job)));
  const others = [
    edited(job),
    m.chooseFormat(job, "json"),
    drop(job, "b.csv").job,
    configure(job, "a.conf").job,
    { ...job, batch: "merge" },
  ];
  assert.deepEqual(
    others.filter((other) => m.sameWork(job, other)),
    [],
  );
});

test("the user says which a file is", () => {
  const job = m.receive(m.EMPTY, { data: [file("a.json", { doubtful: true })], layers: [] }).job;
  const { id } = job.data[0];
  assert.equal(m.openQuestion(job).message, "Is a.json settings or data?");
  assert.equal(m.openQuestion(m.asData(job, id)), undefined);
  const settings = m.asSettings(job, id, "settings");
  assert.deepEqual([held(settings), held(m.asData(settings, id))], ["|a.json|", "a.json||"]);
});

test("columns", async (t) => {
  const offered = [
    { name: "Time", written: true, type: "timestamp", role: "time" },
    { name: "Site", written: true, type: "text", role: "tag" },
    { name: "Pump", written: true, type: "text", role: "tag" },
    { name: "Flow", written: true, type: "double", role: "field" },
  ];
  const found = { recipe: {}, offered };
  const logged = {
    recipe: {},
    offered: [...offered, { name: "Logged", written: true, type: "timestamp", role: "field" }],
  };
  const typed = { recipe: { tsfile: { tags: ["site", "pump"] }, drop: ["elsewhere"], rename: { flow: "f" } }, offered };
  const time = (name) => ({ "tsfile.time": name, "tsfile.timeOfDay": undefined, "values.timeParts": undefined });
  for (const [name, { values, formerTime }, want, former] of [
    [
      "a tag that moves takes the tags' order along",
      m.move(found, "Pump", -1),
      { order: ["Time", "Pump", "Site"], "tsfile.tags": ["Pump", "Site"] },
    ],
    ["a new tag joins the detected ones", m.setRole(found, "Flow", "tag"), { "tsfile.tags": ["Site", "Pump", "Flow"] }],
    [
      "a tag that was typed in another case can become a field",
      m.setRole(typed, "Site", "field"),
      { "tsfile.tags": ["Pump"] },
    ],
    [
      "or be left out, beside another file's column",
      m.setWritten(typed, "Site", false),
      { drop: ["elsewhere", "Site"], "tsfile.tags": ["pump"] },
    ],
    ["a column has one new name", m.setEntry(typed, "rename", "Flow", "g"), { rename: { Flow: "g" } }],
    ["a tag can become the time", m.setRole(found, "Site", "time"), { ...time("Site"), "tsfile.tags": ["Pump"] }],
    [
      "the time passes to the one other column of times",
      m.setRole(logged, "Time", "field"),
      { ...time("Logged"), "tsfile.tags": ["Site", "Pump"] },
    ],
    ["or else is asked for", m.setRole(found, "Time", "field"), { "tsfile.tags": ["Site", "Pump"] }, "Time"],
  ]) {
    await t.test(name, () => assert.deepEqual([values, formerTime], [want, former]));
  }

  await t.test("the question about the time stands until a column has it", () => {
    const job = { ...started("a.csv"), format: "tsfile", formerTime: "Time" };
    assert.equal(m.openQuestion(job).message, "A TsFile needs a time. Which column has it, if not “Time”?");
    assert.equal(m.openQuestion(m.state(job, time("Flow"))), undefined);
  });
});

test("the command", async (t) => {
  const configured = { recipe: {}, flags: ["--to", "tsfile"], complete: true };
  const zoned = { values: { zone: "Asia/Tokyo" } };
  const batch = { ...started("in/a.csv", "in/deep/b.csv"), format: "tsfile" };
  for (const [name, job, resolved, want] of [
    ["has no zone that is not used", started("-a b.csv"), {}, "rowmill convert './-a b.csv' --to tsfile -o results/"],
    [
      "has the device's zone if that is used",
      started("a.csv"),
      zoned,
      "rowmill convert a.csv --to tsfile --zone Asia/Tokyo -o results/",
    ],
    [
      "keeps a batch's folders",
      batch,
      {},
      "TZ=Asia/Tokyo rowmill convert in/a.csv in/deep/b.csv --to tsfile --keep-folders -o results/",
    ],
    [
      "merges",
      { ...batch, batch: "merge" },
      zoned,
      "TZ=Asia/Tokyo rowmill convert in/a.csv in/deep/b.csv --to tsfile -o merged.tsfile",
    ],
  ]) {
    await t.test(name, () => assert.equal(m.commandOf(job, configured, resolved, "Asia/Tokyo"), want));
  }

  await t.test("and the page share a header in the same cases", () => {
    const recipes = [{}, { sortColumns: true }, { sortColumns: true, oneHeader: false }, { oneHeader: true }];
    assert.deepEqual(recipes.map(m.sharesHeader), [false, true, false, true]);
  });
});

test("mended rows are counted once, and stand for no others", () => {
  const inputs = [{ name: "a.csv" }, { name: "a.rejected.csv" }];
  const files = [{ rejects: false }, { rejects: true, rows: 2 }, { rejects: true, rows: 1, input: 1 }];
  const report = { rowsRead: 12, rowsRejected: 3, files, problems: [{ file: "a.csv" }, { file: "a.rejected.csv" }] };
  const left = m.withoutMended(report, inputs, [{ source: 0, rows: 2 }]);
  assert.deepEqual(
    [left.rowsRead, left.rowsRejected, left.files, left.problems],
    [10, 1, [files[0], files[2]], [report.problems[1]]],
  );
  assert.equal(m.withoutMended(report, inputs, [{ source: 0, rows: 1 }]).rowsRejected, 3);
});

test("words and spellings", () => {
  assert.deepEqual([0.0001, 0.1 + 0.2, 12000, -1500].map(m.tick), ["0.0001", "0.3", "12,000", "-1,500"]);
  const copies = ["x.rejected.csv", "x.rejected (1).csv", "x.rejected(2).csv", "x.rejected-3", "x.rejectedness.csv"];
  assert.deepEqual(copies.map(m.rejectsKey), [...Array(4).fill("x.rejected"), undefined]);
  assert.deepEqual(
    [1767225600, 1767225600e3, 1767225600e9, 5].map((time) => m.plausibleUnit(time, time)),
    ["s", "ms", "ns", undefined],
  );
  assert.equal(m.dateOf(1767225600035e3, "us"), "2026-01-01 00:00:00.035");
  assert.deepEqual(m.whereOf(["a", "b", "c"], ["x", null, ""]), { a: "x", b: "\\N", c: '""' });
  assert.deepEqual(m.pivotColumns(m.pivotOn('a="b', " c")), ['a="b', " c"]);
});

test("a finished job's recipe keeps the decisions that all its inputs share, and that suit the next file", () => {
  const resolved = (decimal) => ({
    input: { delimiter: ";", skipLines: 2, encoding: "windows-1252" },
    values: { columns: { flow: "type:double" }, decimal },
    tsfile: { tags: ["site"] },
  });
  assert.deepEqual(m.withDecisions({ filter: "$a" }, [resolved("comma"), resolved("point")]), {
    filter: "$a",
    input: { delimiter: ";" },
    values: { columns: { flow: "type:double" } },
    tsfile: { tags: ["site"] },
  });
});
