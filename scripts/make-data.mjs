// Writes the benchmark inputs. The same seed and size give the same bytes.
// Usage: make-data.mjs DIR [MEGABYTES=100] [SEED=1]
import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";

const [dir = "", megabytes = "100", seed = "1"] = process.argv.slice(2);
if (!dir) throw new Error("usage: make-data.mjs DIR [MEGABYTES] [SEED]");
mkdirSync(dir, { recursive: true });

let state = Number(seed) * 2654435761 || 1;
const random = () => {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) / 2 ** 32;
};
/** @type {(n: number) => number} */
const int = (n) => Math.floor(random() * n);
/** @type {(list: string[]) => string | undefined} */
const pick = (list) => list[int(list.length)];
const words = "pump valve north süd alarm reset 温度 ok flow naïve check line batch order late ship city river".split(
  " ",
);
/** @type {(n: number) => string} */
const phrase = (n) => Array.from({ length: 1 + int(n) }, () => pick(words)).join(" ");
const epoch = Date.UTC(2026, 0, 1);

/** @type {(name: string, header: string, line: (row: number) => string) => void} */
function write(name, header, line) {
  const file = openSync(join(dir, name), "w");
  let size = writeSync(file, header);
  for (let row = 0; size < Number(megabytes) * 1e6; ) {
    size += writeSync(file, Array.from({ length: 2000 }, () => line(row++)).join(""));
  }
  closeSync(file);
}

// 200 devices report in turn, each a slow random walk: the shape of a plant's export.
const devices = Array.from({ length: 200 }, (_, i) => ({
  key: `${["hebei", "hunan", "shanxi", "anhui"][i % 4]},${1001 + (i % 10)},${i}`,
  temperature: 60 + int(30),
  emission: 900 + int(300),
}));
write("sensors.csv", "Region,FactoryNumber,DeviceNumber,Time,Temperature,Emission,Rpm,Running\n", (row) => {
  const device = /** @type {(typeof devices)[0]} */ (devices[row % devices.length]);
  device.temperature += (int(3) - 1) / 10;
  device.emission += (int(201) - 100) / 100;
  const time = epoch + Math.floor(row / devices.length) * 1000;
  return `${device.key},${time},${device.temperature.toFixed(1)},${device.emission.toFixed(2)},${1400 + int(50)},${int(50) > 0}\n`;
});
writeFileSync(
  join(dir, "sensors.schema"),
  `table_name=sensors
time_precision=ms
has_header=true
separator=,

id_columns
Region
FactoryNumber
DeviceNumber

time_column=Time

csv_columns
Region TEXT,
FactoryNumber TEXT,
DeviceNumber TEXT,
Time INT64,
Temperature FLOAT,
Emission DOUBLE,
Rpm INT32,
Running BOOLEAN,
`,
);

// Free text with commas, doubled quotes and line breaks inside quotes; CRLF line ends.
write("orders.csv", "id,customer,address,note,amount,placed\r\n", (row) => {
  const note = `${phrase(12)}${int(8) ? "" : ' ""urgent""'}${int(20) ? "" : `\n${phrase(4)}`}`;
  const placed = new Date(epoch + int(3e10)).toISOString().slice(0, 10);
  return `${row},${phrase(2)},"${int(999)} ${phrase(2)}, ${pick(words)}","${note}",${(random() * 5000).toFixed(2)},${placed}\r\n`;
});

// No header, as GeoMesa's converters expect.
write("tracks.csv", "", (row) => {
  const time = new Date(epoch + row * 250).toISOString();
  return `${pick(words)},${pick(words)},${time},${(random() * 170 - 85).toFixed(5)},${(random() * 350 - 175).toFixed(5)}\n`;
});
writeFileSync(
  join(dir, "tracks.conf"),
  `geomesa.sfts.tracks.attributes = [
  { name = "label", type = "String" }
  { name = "seen", type = "Date" }
  { name = "where", type = "Point", srid = 4326, default = true }
]
geomesa.converters.tracks {
  type = "delimited-text"
  format = "CSV"
  id-field = "md5(stringToBytes($0))"
  fields = [
    { name = "label", transform = "concatenate($1, $2)" }
    { name = "seen", transform = "dateTime($3)" }
    { name = "where", transform = "point($5::double, $4::double)" }
  ]
}
`,
);

// Records whose keys vary, so the header is known only at the end.
write("events.jsonl", "", (row) => {
  /** @type {Record<string, unknown>} */
  const event = { id: row, user: phrase(2), at: new Date(epoch + row * 40).toISOString(), score: int(1e5) / 100 };
  if (int(3)) event.message = `${phrase(8)}${int(6) ? "" : ', "quoted"'}`;
  if (!int(5)) event.retries = int(9);
  return `${JSON.stringify(event)}\n`;
});

// A logger's file: text times, and twelve single-precision readings printed as doubles, in full.
const channels = Array.from({ length: 12 }, (_, i) => 20 + i * 70);
write("logger.csv", `time,${channels.map((_, i) => `ch${i + 1}`)}\n`, (row) => {
  const time = new Date(Date.UTC(2025, 3, 1) + (row + 1) * 1000).toISOString().slice(0, 19).replace("T", " ");
  return `${time},${channels.map((level) => Math.fround(level + random() * 10))}\n`;
});
