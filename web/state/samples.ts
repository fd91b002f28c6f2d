/** Small made-up files that show each kind of job. */
import type { Format } from "../../wasm/client/types.ts";
import { state, type Values } from "../model/edits.ts";
import { converter } from "./engines.ts";
import { addFiles, inOrder, loose } from "./intake.ts";
import { edit } from "./job.ts";

export interface Sample {
  title: string;
  about: string;
  to: Format;
  settings?: Values;
  files(): File[] | Promise<File[]>;
}

const file = (name: string, lines: string[]) => new File([`${lines.join("\n")}\n`], name);

/** Two days of readings from three pumps. */
function readings(): File {
  const lines = ["time,site,pump,pressure,flow,running"];
  for (let step = 0; step < 576; step++) {
    const time = new Date(Date.UTC(2026, 2, 1, 0, step * 5)).toISOString();
    for (const [i, device] of ["north,P1", "north,P2", "south,P3"].entries()) {
      const wave = Math.sin(step / 46 + i) + (Math.sin(step / 3.1) + Math.sin(step * step)) / 14;
      lines.push(`${time},${device},${(4 + wave).toFixed(2)},${(140 - 30 * wave).toFixed(1)},${wave > -0.9}`);
    }
  }
  return file("pumps.csv", lines);
}

export const SAMPLES: Sample[] = [
  {
    title: "Tidy an export",
    about: "Title lines, semicolons and one broken row",
    to: "tsv",
    files: () => [
      file("orders.csv", [
        "Orders in March",
        "",
        "Order;Customer;City;Date;Total",
        "00417;Åsa Lindqvist;Malmö;02.03.2026;1.249,50",
        '00418;"Müller; Söhne";Köln;05.03.2026;89,90',
        "00419;Inês Carvalho;Porto;13.03.2026;412,00",
        "00420;Jan Novák;Brno;17.03.2026;57,25;paid twice?",
        "00421;Chloé Martin;Lyon;21.03.2026;2.030,00",
        "00422;Omar Haddad;Gent;24.03.2026;18,75",
        "00423;Eva Kovács;Győr;26.03.2026;640,10",
        "00424;Luca Rossi;Torino;30.03.2026;133,40",
      ]),
    ],
  },
  {
    title: "Flatten JSON",
    about: "Nested records become a sheet for Excel",
    to: "excel-csv",
    files: () => [
      file("events.jsonl", [
        '{"id":1,"kind":"login","user":{"name":"Asha","country":"IN"}}',
        '{"id":2,"kind":"order","user":{"name":"Ben","country":"NZ"},"total":42.5}',
        '{"id":3,"kind":"order","user":{"name":"Chen","country":"SG"},"total":18,"tags":["gift"]}',
        '{"id":4,"kind":"logout","user":{"name":"Asha","country":"IN"}}',
      ]),
    ],
  },
  {
    title: "Make a TsFile",
    about: "Sensor readings, with time and tags found",
    to: "tsfile",
    files: () => [readings()],
  },
  {
    title: "Open a TsFile",
    about: "Its devices, encodings and a chart",
    to: "csv",
    async files() {
      const { files } = await converter.convert(readings(), { to: "tsfile" });
      return files.map(({ blob, name }) => new File([blob as Blob], name));
    },
  },
  {
    title: "Apply a configuration",
    about: "A GeoMesa definition turns fixes into points",
    to: "jsonl",
    files: () => [
      file("ferries.csv", [
        "Aurora,2026-03-01 06:00,59.9075,10.7430",
        "Aurora,2026-03-01 06:10,59.8912,10.7105",
        "Boreas,2026-03-01 06:05,60.3951,5.3120",
      ]),
      file("ferries.conf", [
        "geomesa.converters.ferries {",
        "  type = delimited-text",
        "  format = CSV",
        '  id-field = "toString(lineNo())"',
        "  fields = [",
        '    { name = ship, transform = "uppercase($1)" }',
        "    { name = seen, transform = \"date('yyyy-MM-dd HH:mm', $2)\" }",
        '    { name = place, transform = "point($4::double, $3::double)" }',
        "  ]",
        "}",
      ]),
    ],
  },
  {
    title: "Run a batch",
    about: "Several files into a zip, or merged into one",
    to: "json",
    files: () => [
      file("january.csv", ["station,rain_mm", "Bergen,231.4", "Oslo,48.9"]),
      file("february.csv", ["station,rain_mm", "Bergen,198.0", "Oslo,36.2"]),
      file("march.csv", ["station,rain_mm,snow_cm", "Bergen,176.5,0", "Oslo,41.7,12"]),
    ],
  },
  {
    title: "Pivot a long table",
    about: "Rows of tag and value become a column for each tag",
    to: "csv",
    settings: { "shape.pivot": "tag=value" },
    files: () => [
      file("historian.csv", [
        "time,tag,value",
        "2026-03-01T06:00:00Z,flow,141.5",
        "2026-03-01T06:00:00Z,pressure,4.02",
        "2026-03-01T06:00:00Z,valve,Open",
        "2026-03-01T06:05:00Z,flow,138.9",
        "2026-03-01T06:05:00Z,pressure,4.11",
        "2026-03-01T06:10:00Z,valve,Shut",
        "2026-03-01T06:10:00Z,flow,0.0",
        "2026-03-01T06:10:00Z,pressure,4.87",
      ]),
    ],
  },
];

/** The user's own data replaces a sample with all its settings, and does not join it as a batch. */
export function openSample({ files, to, settings = {} }: Sample): void {
  edit((now) => ({ ...now, format: to, formatBy: "sample" }));
  addFiles(Promise.resolve(files()).then(loose), { sample: true });
  inOrder(async () => edit((now) => state(now, settings)));
}
