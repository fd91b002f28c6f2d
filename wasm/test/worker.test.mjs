// The Worker, in real workerd on localhost.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { fetch as upgradingFetch } from "miniflare";
import { startWorker } from "../edge/local.mjs";
import { asTsv, dist, nodeEntry, readings } from "./fixtures.mjs";

const MiB = 1 << 20;
/** An answer that never comes must fail the run, not stall it. */
const NO_HANG = { timeout: 240_000 };
const small = "a,b\n1,2\n";
const tanks = "id,level\n1,2\n2,high\n";
const line = `1,${"x".repeat(1021)}\n`;
/** A gzip file of a CSV of so many MiB. */
const inflating = (size) => Buffer.concat([gzipSync("a,b\n"), ...Array(size).fill(gzipSync(line.repeat(1024)))]);
const wide = (columns) =>
  `${Array.from({ length: columns }, (_, i) => `c${i}`)}\n${`${Array(columns).fill(1)}\n`.repeat(9)}`;

function form(...parts) {
  const body = new FormData();
  for (const [name, content, filename] of parts)
    body.append(name, ...(filename ? [new Blob([content]), filename] : [content]));
  return body;
}

/** Starts a Worker for the suite, and returns ways to call it. */
function workerWith(options) {
  const worker = {
    // A kept connection may be closed as idle just when it is used again.
    post: (path, body, headers) =>
      fetch(worker.directUrl + path, { method: "POST", body, headers: { connection: "close", ...headers } }),
    /** Sends the start of a body. */
    begin(path, start, headers) {
      const upload = request(worker.directUrl + path, { method: "POST", headers, agent: false });
      upload.on("error", () => {}).write(start);
      return upload;
    },
    stored: async () => (await (await worker.miniflare.getR2Bucket("ROWMILL_BUCKET")).list()).objects.length,
    emptied: () => until(async () => (await worker.stored()) === 0),
    async assertWell() {
      assert.equal(await (await worker.post("convert?to=tsv", small)).text(), asTsv(small));
    },
  };
  before(async () => Object.assign(worker, await startWorker(dist, options)));
  after(() => worker.close());
  return worker;
}

async function problemOf(response) {
  assert.equal(response.headers.get("content-type"), "application/problem+json");
  const problem = await response.json();
  assert.equal(problem.status, response.status);
  return problem;
}

async function until(condition) {
  for (let tries = 1200; !(await condition()); await sleep(25)) assert.ok(tries-- > 0, `never: ${condition}`);
}

/** Returns a function that measures the isolate's live JavaScript heap and buffers, through its inspector. */
async function heapGauge(t, worker) {
  const { host } = await worker.miniflare.getInspectorURL();
  const { webSocket } = await upgradingFetch(`http://${host}/core:user:rowmill`, { headers: { upgrade: "websocket" } });
  webSocket.accept();
  t.after(() => webSocket.close());
  const answers = new Map();
  let asked = 0;
  webSocket.addEventListener("message", ({ data }) => answers.set(JSON.parse(data).id, JSON.parse(data)));
  const ask = async (method) => {
    const id = ++asked;
    webSocket.send(JSON.stringify({ id, method }));
    // An idle isolate puts off a collection until its next request.
    await until(async () => (await (await worker.post("nothing")).text()) && answers.has(id));
    return answers.get(id);
  };
  return async () => {
    await ask("HeapProfiler.collectGarbage");
    const { result } = await ask("Runtime.getHeapUsage");
    return result.usedSize + result.embedderHeapUsedSize + result.backingStorageSize;
  };
}

describe("the Worker without bindings", NO_HANG, () => {
  const worker = workerWith({ inspectorPort: 0 });

  test("200 has the length, the counts and an escaped name", async () => {
    const name = encodeURIComponent('../r"é\r\nx: 1 数.csv');
    const response = await worker.post(`convert?to=tsv&name=${name}`, "a,b\n1,2\n\n3,4\n", {
      origin: "https://a.test",
    });
    assert.equal(await response.text(), "a\tb\n1\t2\n3\t4\n");
    assert.deepEqual(Object.fromEntries(response.headers), {
      "cache-control": "no-store, no-transform",
      "content-disposition": `attachment; filename="r____x_ 1 _.tsv"; filename*=UTF-8''r_%C3%A9__x_%201%20%E6%95%B0.tsv`,
      "content-length": "12",
      "content-type": "text/tab-separated-values; charset=utf-8",
      "rowmill-rows-read": "2",
      "rowmill-rows-rejected": "0",
      "rowmill-rows-skipped": "1",
      "rowmill-rows-written": "2",
      "x-content-type-options": "nosniff",
    });
  });

  test("it serves the site beside the API", async () => {
    assert.equal(await (await fetch(worker.url)).text(), readFileSync(join(dist, "site", "index.html"), "utf8"));
    assert.equal(
      await (await fetch(`${worker.url}convert?to=tsv`, { method: "POST", body: small })).text(),
      asTsv(small),
    );
  });

  test("/inspect gives a Recipe that /convert takes back", async () => {
    const recipe = await (await worker.post("inspect", readings(90_000).replaceAll(",", ";"))).text();
    assert.equal(JSON.parse(recipe).input.delimiter, ";");
    const response = await worker.post(
      "convert?to=csv",
      form(["config", recipe], ["file", "a;b;c\n1,5;2;3\n", "in.csv"]),
    );
    assert.equal(await response.text(), 'a,b,c\n"1,5",2,3\n');
  });

  test("rejecting, by a flag or a configuration, gives parts", async () => {
    const recipe = '{"version":1,"onError":"reject"}';
    for (const [query, body] of [
      ["&on-error=reject&name=tanks.csv", tanks],
      ["", form(["config", recipe], ["file", tanks, "tanks.csv"])],
    ]) {
      const response = await worker.post(`convert?type=level=int&type=id=int${query}`, body);
      assert.equal(response.headers.get("rowmill-rows-rejected"), "1");
      const parts = await response.formData();
      assert.deepEqual([...parts.keys()], ["result", "rejects", "report"]);
      assert.equal(await parts.get("result").text(), "id,level\n1,2\n");
      assert.deepEqual(
        [parts.get("rejects").name, await parts.get("rejects").text()],
        ["tanks.rejected.csv", "id,level\n2,high\n"],
      );
      assert.equal(JSON.parse(parts.get("report")).problems[0].line, 3);
    }
  });

  test("several results give parts", async () => {
    const parts = await (await worker.post("convert?split-rows=1", tanks)).formData();
    const results = await Promise.all(parts.getAll("result").map((file) => file.text()));
    assert.deepEqual(results, ["id,level\n1,2\n", "id,level\n2,high\n"]);
  });

  test("a multipart body may be cut at any byte", async () => {
    const csv = 'a,b\r\n"x\r\n--cu",2\r\n';
    const part = (name, content) => `--cut\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${content}\r\n`;
    const body = `preamble\r\n${part("config", '{"version":1,"output":{"format":"jsonl"}}')}${part("file", csv)}--cut--\r\n`;
    const upload = worker.begin("convert", "", { "content-type": 'multipart/form-data; boundary="cut"' });
    const answered = once(upload, "response");
    for (const character of body) await sleep(1, upload.write(character));
    upload.end();
    assert.equal(await text((await answered)[0]), '{"a":"x\\r\\n--cu","b":2}\n');
  });

  test("422 has the place and the remedy, however late the fault", async () => {
    const problem = await problemOf(await worker.post("convert?type=value=double", `${readings(60_000)}1,d,high\n`));
    const { status, kind, line, column, field, value, remedy, detail } = problem;
    assert.deepEqual([status, kind, line, column, field, value], [422, "data", 60_002, 3, "value", "high"]);
    assert.ok(detail.endsWith(`; ${remedy}`));
  });

  test("a time without a zone is a question", async () => {
    const csv = "time,level\n2026-01-20 10:00:00,1\n";
    const { status, kind, setting } = await problemOf(await worker.post("convert?to=tsfile", csv));
    assert.deepEqual([status, kind, setting], [422, "question", "zone"]);
    assert.equal((await worker.post("convert?to=tsfile&zone=Europe/Oslo", csv)).status, 200);
  });

  const multipart = { "content-type": "multipart/form-data; boundary=b" };
  const cutShort = '--b\r\nContent-Disposition: form-data; name="file"\r\n\r\na,b\n1,2\n';
  for (const [status, message, path, body, headers] of [
    [400, 'unknown setting "delimeter"', "convert?delimeter=,", small],
    [400, 'unknown setting "__proto__"', "convert?__proto__=1", small],
    [400, 'the multipart body has no part named "file"', "convert", form(["config", "{}"])],
    [400, 'the multipart body has a part named "upload"', "convert", form(["upload", small, "a.csv"])],
    [400, "the multipart body has a part after the file", "convert", form(["file", small], ["config", "{}"])],
    [400, "the multipart body has a part after the file", "inspect", form(["file", readings(40_000)], ["file", small])],
    [400, "the multipart body ends before its closing boundary", "convert", cutShort, multipart],
    [400, "the multipart body has a part whose headers do not end", "convert", `--b\r\n${line.repeat(20)}`, multipart],
    [
      400,
      "the multipart body has no valid boundary in its Content-Type",
      "convert",
      small,
      { "content-type": "multipart/form-data" },
    ],
    [404, "there is nothing at this path", "elsewhere", small],
    [413, "the record is longer than the limit of 1 MB", "convert", gzipSync(`a,b\n1,${"x".repeat(8 * MiB)}`)],
    [413, "the result and its scratch outgrow the 30 MiB that the Worker holds in memory", "convert", inflating(4000)],
    [413, "the job needs more than the 54 MiB of memory that the Worker has for one", "convert?to=json", wide(90_000)],
    [413, "the configurations are more than 32 parts or 1 MiB", "convert", form(["config", line.repeat(1025)])],
    [413, "the configurations are more than 32 parts or 1 MiB", "convert", form(...Array(33).fill(["config", "{}"]))],
    [415, 'the Worker cannot read this body in "br"', "convert", small, { "content-encoding": "br" }],
    [422, "the gzip file is damaged or cut short (unexpected EOF)", "convert", gzipSync(readings(99)).subarray(0, 200)],
  ]) {
    test(`${status}: ${message}`, async () => {
      const problem = await problemOf(await worker.post(path, body, headers));
      assert.deepEqual([problem.status, problem.message], [status, message]);
      await worker.assertWell();
    });
  }

  test("405 names the methods", async () => {
    const response = await fetch(`${worker.directUrl}convert`);
    assert.deepEqual([(await problemOf(response)).status, response.headers.get("allow")], [405, "POST, OPTIONS"]);
  });

  test("413 for a body past 100 MB, declared or not", async () => {
    const declared = worker.begin("convert", small, { "content-length": 100_000_001 });
    assert.equal(
      JSON.parse(await text((await once(declared, "response"))[0])).message,
      "the body is larger than 100 MB",
    );
    declared.destroy();
    // Comments make no result, so no other limit comes first.
    const comments = Buffer.from(`#${"x".repeat(998)}\n`.repeat(1000));
    const chunked = worker.begin("convert?comment=%23", small);
    for (let i = 0; i < 100; i++) chunked.write(comments);
    assert.equal(
      JSON.parse(await text((await once(chunked, "response"))[0])).message,
      "the body is larger than 100 MB",
    );
    chunked.destroy();
  });

  test("503 while an unread result holds the memory, and not after it is abandoned", async () => {
    const unread = worker.begin("convert", inflating(29));
    await once(unread.end(), "response");
    const refused = await worker.post("convert", inflating(20));
    assert.deepEqual([(await problemOf(refused)).status, refused.headers.get("retry-after")], [503, "2"]);
    unread.destroy();
    await until(async () => (await (await worker.post("convert", inflating(20))).arrayBuffer()).byteLength > 20 * MiB);
  });

  test("503 for a job that outgrows the spare slot, which then fits the main one", async () => {
    const slow = worker.begin("convert", small);
    const answered = once(slow, "response");
    const status = async () => {
      const response = await worker.post("convert?to=json", wide(5000));
      return response.arrayBuffer().then(() => response.status);
    };
    await until(async () => (await status()) === 503);
    slow.end();
    assert.equal(await text((await answered)[0]), small);
    assert.equal(await status(), 200);
  });

  test("503 when the queue is full, and abandoned uploads give up their places", async () => {
    const uploads = Array.from({ length: 2 + 32 + 1 }, () => worker.begin("convert?to=tsv", small));
    const answers = uploads.map((upload) => new Promise((answered) => upload.on("response", answered)));
    const refused = await Promise.race(answers);
    assert.deepEqual([refused.statusCode, refused.headers["retry-after"]], [503, "2"]);
    for (const upload of uploads) upload.destroy();
    await until(async () => (await (await worker.post("convert?to=tsv", small)).text()) === asTsv(small));
  });

  test("200 mixed requests, 16 at once, are each right and fit the isolate", async (t) => {
    const { convert } = await import(nodeEntry);
    const bytesOf = async (source) => Buffer.from(await source.arrayBuffer());
    const local = async (input, to) => (await convert(new Blob([input]), { to })).files[0].blob;
    let instanceBytes = 0;
    const same = (to, pack) => async (csv) => {
      const body = await pack(csv);
      const [got, want] = await Promise.all([worker.post(`convert?to=${to}`, body), local(body, to)]);
      assert.ok((await bytesOf(got)).equals(await bytesOf(want)), `${got.status} for ${to}`);
    };
    const kinds = [
      async (csv) => assert.equal(await (await worker.post("convert?to=tsv", csv)).text(), asTsv(csv)),
      same("json", String),
      same("tsfile", gzipSync),
      same("csv", (csv) => local(csv, "tsfile")),
      same("excel-csv", (csv) => local(csv, "jsonl")),
      async (csv, rows) => {
        const problem = await problemOf(await worker.post("convert", `${csv}1,2,3,4\n`));
        assert.equal(problem.line, rows + 2, problem.detail);
      },
      async (csv) => {
        const parts = await (
          await worker.post("convert?on-error=reject", form(["file", `${csv}1,2,3,4\n`, "a.csv"]))
        ).formData();
        assert.equal(await parts.get("result").text(), csv);
        instanceBytes = Math.max(instanceBytes, JSON.parse(parts.get("report")).memoryBytes);
      },
    ];
    let next = 0;
    const gauge = await heapGauge(t, worker);
    const heaps = [];
    const client = async () => {
      for (let i = next++; i < 200; i = next++) {
        const rows = i % 15 === 0 ? 40_000 : 20 + i;
        await kinds[i % kinds.length](readings(rows, `request${i}-`), rows);
      }
    };
    const watch = async () => {
      while (next < 200) heaps.push(await sleep(250).then(gauge));
    };
    await Promise.all([watch(), ...Array.from({ length: 16 }, client)]);
    heaps.push(await gauge());
    assert.ok(instanceBytes > 0 && instanceBytes <= 54 * MiB, `an instance has ${instanceBytes} bytes`);
    // The heap's figures leave out the two instances' memories, which are counted at their caps.
    assert.ok(Math.max(...heaps) + (54 + 24) * MiB < 128e6, `the heap had ${heaps} bytes`);
  });
});

describe("the Worker as it is deployed", NO_HANG, () => {
  const worker = workerWith({ bindings: { ROWMILL_PUBLIC: "" } });

  test("403 until it has a token or is public", async () => {
    const { status, remedy } = await problemOf(await worker.post("convert", small));
    assert.equal(status, 403);
    assert.match(remedy, /ROWMILL_TOKEN, or ROWMILL_PUBLIC/);
  });
});

describe("the Worker near its memory", NO_HANG, () => {
  const worker = workerWith({ bucket: true });
  const decimals = (rows, columns) => {
    const cells = (make) => Array.from({ length: columns }, (_, column) => make(column));
    const lines = Array.from({ length: rows }, (_, row) => {
      return `${1767225600000 + row},${cells((column) => (((row + 1) * (column + 7) * 7919) % 9973) / 100)}\n`;
    });
    return `time,${cells((column) => `c${column}`)}\n${lines.join("")}`;
  };

  test("every format and shape ends with a result or a limit", async () => {
    for (const [rows, columns, mustFit] of [
      [100_000, 12, true],
      [2000, 600],
      [100, 9000],
    ]) {
      const body = decimals(rows, columns);
      for (const to of ["tsv", "jsonl", "tsfile", "xlsx", "parquet", "arrow"]) {
        const response = await worker.post(`convert?to=${to}`, body);
        const job = `${rows} rows of ${columns} columns to ${to}`;
        if (response.status === 413 && !mustFit) {
          assert.match((await problemOf(response)).message, /54 MiB of memory/, job);
          continue;
        }
        assert.deepEqual([response.status, response.headers.get("rowmill-rows-written")], [200, `${rows}`], job);
        const back = await worker.post("convert", Buffer.from(await response.arrayBuffer()));
        await back.arrayBuffer();
        if (back.status !== 413 || mustFit) assert.equal(back.headers.get("rowmill-rows-written"), `${rows}`, job);
      }
    }
  });

  test("a client that hangs up cancels its job", async () => {
    // The whole body is sent at once, and converting it takes over 500 objects.
    const upload = worker.begin("convert?to=tsv", inflating(1200)).end();
    let most = 0;
    await until(worker.stored);
    upload.destroy();
    await until(async () => {
      const stored = await worker.stored();
      most = Math.max(most, stored);
      return stored === 0;
    });
    assert.ok(most < 300, `the job went on to store ${most} objects`);
  });
});

describe("the Worker with a bucket, a token and CORS", NO_HANG, () => {
  const bindings = { ROWMILL_TOKEN: "open sesame", ROWMILL_ORIGINS: "https://a.test, https://b.test" };
  const worker = workerWith({ bucket: true, bindings });
  const authorization = "Bearer open sesame";
  const post = (path, body) => worker.post(path, body, { authorization });
  const { stored, emptied } = worker;

  test("401 without the token", async () => {
    for (const wrong of [{}, { authorization: "Bearer open" }, { authorization: "Basic open sesame" }]) {
      const response = await worker.post("convert", small, wrong);
      assert.deepEqual([(await problemOf(response)).status, response.headers.get("www-authenticate")], [401, "Bearer"]);
    }
    assert.equal(await (await post("convert", small)).text(), small);
  });

  test("CORS answers the listed origins alone", async () => {
    for (const [method, origin, status, allowed] of [
      ["OPTIONS", "https://b.test", 204, "https://b.test"],
      ["POST", "https://a.test", 401, "https://a.test"],
      ["OPTIONS", "https://a.test.example", 204, null],
    ]) {
      const response = await fetch(`${worker.directUrl}convert`, { method, headers: { origin } });
      assert.deepEqual([response.status, response.headers.get("access-control-allow-origin")], [status, allowed]);
    }
  });

  test("a result past the memory goes through R2, and is removed", async () => {
    const response = await post("convert?to=tsv", inflating(40));
    assert.ok((await stored()) > 0);
    assert.ok((await response.text()) === asTsv(`a,b\n${line.repeat(40 * 1024)}`));
    await emptied();
  });

  test("sorting and a second look go through R2", async () => {
    const { convert } = await import(nodeEntry);
    const csv = `${readings(200_000)}1600000000000,late,text\n`;
    for (const to of ["tsfile", "jsonl"]) {
      const flags = to === "tsfile" ? { to, words: "null" } : { to };
      const [got, want] = await Promise.all([
        post(`convert?${new URLSearchParams(flags)}`, csv),
        convert(new Blob([csv]), { flags }),
      ]);
      assert.ok(Buffer.from(await got.arrayBuffer()).equals(Buffer.from(await want.files[0].blob.arrayBuffer())), to);
    }
    await emptied();
  });

  test("a failure and an abandoned upload leave nothing in R2", async () => {
    const csv = `a,b\n${line.repeat(6 * 1024)}`;
    assert.equal((await problemOf(await post("convert", `${csv}1,2,3\n`))).status, 422);
    await emptied();

    const abandoned = worker.begin("convert", csv, { authorization });
    await until(stored);
    abandoned.destroy();
    await emptied();
  });
});

// A busy machine would stall the other suites' clients for longer than this.
describe("the Worker with little patience", NO_HANG, () => {
  const worker = workerWith({ bucket: true, bindings: { ROWMILL_PATIENCE: "1" } });

  test("an unread answer is cut short, and leaves nothing in R2", async () => {
    const unread = worker.begin("convert", inflating(24));
    const [response] = await once(unread.end(), "response");
    await worker.emptied();
    await assert.rejects(text(response), { code: "ECONNRESET" });
  });

  test("408 for uploads that stall or trickle, and the next request has their slot", async (t) => {
    const uploads = [0, 1].map(() => worker.begin("convert?to=tsv", small));
    const trickle = setInterval(() => uploads[1].write("1,2\n"), 100);
    t.after(() => clearInterval(trickle));
    const answers = uploads.map(async (upload) => JSON.parse(await text((await once(upload, "response"))[0])));
    for (const { status, message } of await Promise.all(answers)) {
      assert.deepEqual([status, message], [408, "the client stalled or is too slow"]);
    }
    await worker.assertWell();
    for (const upload of uploads) upload.destroy();
  });
});
