// Inputs of many shapes, the same for a seed and a size. To be quick, a file repeats one block of lines.
// Each time, a # in the block becomes a new random digit, and @@@@ a number that its line has not had before,
// and ~~~~ such a number that all its lines share.
import { closeSync, openSync, writeSync } from "node:fs";

/**
 * @typedef {(below: number) => number} Random
 * @typedef {object} Shape
 * @property {string} head
 * @property {(random: Random, row: number) => string} line
 * @property {string} [tail]
 * @property {number} [lines] How many a block has; by default, as many as make 2 MB.
 * @property {(text: string) => Buffer} [encode] In place of UTF-8. Such a block is repeated as it is.
 */

const WORDS = "pump valve north alarm reset flow check line batch order late ship city river".split(" ");
const CHINESE = "今天的 温度 正常 我们 已经 检查了 工厂 设备 没有 发现 问题 需要 在北京 上海 发货 时间".split(" ");
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const PEOPLE = ["id", "name", "city", "amount", "note"];

/** @type {<T>(count: number, make: (i: number) => T) => T[]} */
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
/** @type {(random: Random, count?: number, list?: string[]) => string} */
const words = (random, count = 1, list = WORDS) => times(count, () => list[random(list.length)]).join(" ");
/** @type {(random: Random, list?: string[]) => string[]} */
const person = (random, list) => [
  `${1e6 + random(9e6)}`,
  words(random, 2, list),
  words(random, 1, list),
  `${1 + random(5000)}.${random(10)}${1 + random(9)}`,
  words(random, 1 + random(8), list),
];
/** @param {Random} random */
const personJson = (random) => {
  const [id, name, city, amount, note] = person(random);
  return JSON.stringify({ id: Number(id), name, city, amount: Number(amount), note });
};

/** @param {string} text Its characters are ASCII or in GB 2312, the part of GB18030 with two high bytes. */
function encodeGb18030(text) {
  const decoder = new TextDecoder("gb18030");
  const pairs = times(94 * 87, (i) => Buffer.of(0xa1 + Math.floor(i / 94), 0xa1 + (i % 94)));
  const codes = new Map(pairs.map((pair) => [decoder.decode(pair), pair.toString("latin1")]));
  return Buffer.from(
    text.replace(/[^\0-\x7f]/g, (letter) => codes.get(letter) ?? "?"),
    "latin1",
  );
}

/**
 * Devices in no order, at times in no order, none of them twice.
 * @param {number} devices
 * @returns {Shape}
 */
function readings(devices) {
  const lines = Math.max(devices, 100_000);
  const line = /** @type {Shape["line"]} */ (_, row) => {
    const place = (row * 700_001) % lines;
    const device = place % devices;
    return `s${device % 100},d${device},17672@@@@${1000 + Math.floor(place / devices)},1##.##,5##\n`;
  };
  return { head: "site,device,time,flow,level\n", line, lines };
}

/** @type {(random: Random) => string} */
const chineseLine = (random) => `${person(random, CHINESE)}\r\n`;

/** @type {Record<string, Shape>} */
export const shapes = {
  "people.tsv": {
    head: `${PEOPLE.join("\t")}\n`,
    line: (random) => `${person(random).join("\t")}${random(9) ? "" : ", late"}\n`,
  },
  "people.json": { head: `[\n${personJson(() => 1)}`, line: (random) => `,\n${personJson(random)}`, tail: "\n]\n" },
  "fixed.txt": { head: "", line: (random) => `A#######${words(random).padEnd(12)}1###.##\n` },
  "wide.csv": {
    head: `site,time,${times(5000, (i) => `c${i}`)}\n`,
    line: (_, row) => `s${row === 7 ? 7 : row % 4},17672@@@@${1000 + row}${",1#.#".repeat(5000)}\n`,
    lines: 100,
  },
  "one-column.csv": { head: "code\n", line: (random) => `${words(random)}####\n` },
  "quoted.csv": { head: `"${PEOPLE.join('","')}"\n`, line: (random) => `"${person(random).join('","')}"\n` },
  "long-text.csv": {
    head: "id,title,body\n",
    line: (random) => {
      const sentences = times(
        20 + random(200),
        () => `${words(random, 9)}, ${words(random, 6)}${random(9) ? "." : ' ""so"".\n'}`,
      );
      return `1######,${words(random, 4)},"${sentences.join(" ")}"\n`;
    },
  },
  "mostly-empty.csv": {
    head: `id,${times(40, (i) => `c${i}`)}\n`,
    line: (random) => `1######,${times(40, () => (random(20) ? "" : "1##"))}\n`,
  },
  "utf-16.csv": { head: `\uFEFF${PEOPLE}\r\n`, line: chineseLine, encode: (text) => Buffer.from(text, "utf16le") },
  "gb18030.csv": { head: `${PEOPLE}\r\n`, line: chineseLine, encode: encodeGb18030 },
  "shuffled.csv": readings(200),
  "100k-devices.csv": readings(100_000),
  "1m-devices.csv": readings(1_000_000),
  // Ten readings of each device and time, far apart.
  "long.csv": {
    head: "site,time,tag,value\n",
    line: (_, row) => {
      const place = (row * 700_001) % 100_000;
      return `s${place % 100},17672~~~~${1000 + Math.floor(place / 1000)},t${Math.floor(place / 100) % 10},1##.#5\n`;
    },
    lines: 100_000,
  },
  "bad-rows.csv": { head: `${PEOPLE}\n`, line: (random) => `${person(random)}${random(10) ? "" : ",one too many"}\n` },
  "nested.jsonl": {
    head: "",
    line: (random) => {
      const user = `{"name":"${words(random, 2)}","home":{"city":"${words(random)}","zip":"Z#####"}}`;
      return `{"id":1######,"user":${user},"total":1##.#5,"tags":${JSON.stringify(words(random, 1 + random(3)).split(" "))}}\n`;
    },
  },
  "requests.csv": {
    head: "at,path,email\n",
    line: (random) => {
      const at = `1#/${words(random, 1, MONTHS)}/202# 1#:${random(6)}#:${random(6)}#`;
      return `${at},/${words(random)}/#####/${words(random)}/###,${words(random)}.${words(random)}##@example.org\n`;
    },
  },
};

/**
 * @param {string} path
 * @param {Shape} shape
 * @param {number} megabytes
 * @param {number} seed
 */
export function writeShape(path, { head, line, tail = "", lines, encode }, megabytes, seed) {
  let state = Math.imul(seed, 2654435761) || 1;
  /** @type {Random} */
  const random = (below) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 1) % below;
  };
  const goal = megabytes * 1e6;
  const texts = [];
  for (let size = 0; size < goal && (lines ? texts.length < lines : size < 2e6); ) {
    const text = line(random, texts.length);
    texts.push(text);
    size += text.length;
  }
  const toBytes = encode ?? ((text) => Buffer.from(text));
  const block = toBytes(texts.join(""));
  /** @param {string} mark */
  const find = (mark) => {
    const places = [];
    for (let at = encode ? -1 : block.indexOf(mark); at >= 0; at = block.indexOf(mark, at + mark.length))
      places.push(at);
    return Int32Array.from(places);
  };
  const [digits, stamps, shared] = [find("#"), find("@@@@"), find("~~~~")];
  /** Writes the last four digits of a number. @type {(at: number, value: number) => void} */
  const stamp = (at, value) => {
    for (let i = 3; i >= 0; i--, value = Math.floor(value / 10)) block[at + i] = 48 + (value % 10);
  };

  const file = openSync(path, "w");
  let size = writeSync(file, toBytes(head));
  for (let turn = 0; size < goal; turn++) {
    for (const at of digits) block[at] = 48 + random(10);
    for (const at of stamps) stamp(at, turn * 7919 + at);
    for (const at of shared) stamp(at, turn * 7919);
    // A block with a set number of lines may be large, so the last is cut short.
    const cut = lines ? block.indexOf("\n", goal - size) + 1 : 0;
    size += writeSync(file, block, 0, cut || block.length);
  }
  writeSync(file, tail);
  closeSync(file);
}
