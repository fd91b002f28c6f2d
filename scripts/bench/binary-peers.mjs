// The browser's peers for workbooks and Parquet. None streams, so each takes and gives whole buffers.
/** @import { Job } from "./types.ts" */

/**
 * @typedef {object} Tools
 * @property {(name: string) => Promise<any>} library
 * @property {(job: Job) => (cells: string[]) => string} delimitedPrinter
 * @typedef {(file: File, job: Job, output: FileSystemSyncAccessHandle) => Promise<void>} Peer
 */

const encoder = new TextEncoder();

/** The bundles that each peer loads before it is timed. @type {Record<string, string[]>} */
export const bundlesOf = {
  SheetJS: ["xlsx"],
  ExcelJS: ["exceljs"],
  hyparquet: ["hyparquet", "hyparquet-compressors", "hyparquet-writer"],
  "parquet-wasm": ["parquet-wasm", "arrow"],
};

/** @type {(tools: Tools) => Record<string, Peer>} */
export function binaryPeers({ library, delimitedPrinter }) {
  /** Parses CSV with uDSV, by rows or by columns. @param {File} file @param {"typedArrs" | "typedCols"} form */
  async function parse(file, form) {
    const { inferSchema, initParser } = await library("udsv");
    const text = await file.text();
    const schema = inferSchema(text);
    /** @type {string[]} */
    const names = schema.cols.map((/** @type {{ name: string }} */ column) => column.name);
    return { names, data: /** @type {any[][]} */ (initParser(schema)[form](text)) };
  }

  /** @type {(job: Job, output: FileSystemSyncAccessHandle, count: number, rowAt: (i: number) => unknown[]) => void} */
  function print(job, output, count, rowAt) {
    const printer = delimitedPrinter(job);
    let text = "";
    for (let i = 0; i < count; i++) {
      text += printer(rowAt(i).map((cell) => `${cell ?? ""}`));
      if (text.length < 1 << 16 && i < count - 1) continue;
      output.write(encoder.encode(text));
      text = "";
    }
  }

  /** @type {(job: Job, output: FileSystemSyncAccessHandle, names: string[], columns: ArrayLike<unknown>[]) => void} */
  const printColumns = (job, output, names, columns) =>
    print(job, output, (columns[0]?.length ?? 0) + 1, (i) => (i ? columns.map((column) => column[i - 1]) : names));

  return {
    async SheetJS(file, job, output) {
      const { read, write, utils } = await library("xlsx");
      if (job.to === "xlsx") {
        const { names, data } = await parse(file, "typedArrs");
        const book = utils.book_new();
        utils.book_append_sheet(book, utils.aoa_to_sheet([names].concat(data), { dense: true }));
        output.write(write(book, { type: "array", compression: true }));
        return;
      }
      const book = read(await file.arrayBuffer(), { dense: true, cellText: false, cellHTML: false });
      const rows = utils.sheet_to_json(book.Sheets[book.SheetNames[0]], { header: 1 });
      print(job, output, rows.length, (i) => rows[i]);
    },

    async ExcelJS(file, job, output) {
      const book = new (await library("exceljs")).default.Workbook();
      if (job.to === "xlsx") {
        const { names, data } = await parse(file, "typedArrs");
        book.addWorksheet("data").addRows([names].concat(data));
        output.write(await book.xlsx.writeBuffer());
        return;
      }
      const [sheet] = (await book.xlsx.load(await file.arrayBuffer())).worksheets;
      print(job, output, sheet.rowCount, (i) => sheet.getRow(i + 1).values.slice(1));
    },

    async hyparquet(file, job, output) {
      if (job.to === "parquet") {
        const { names, data } = await parse(file, "typedCols");
        const columnData = names.map((name, i) => {
          const numbers = typeof data[i]?.[0] === "number";
          return { name, data: data[i], ...(numbers && { type: "DOUBLE" }) };
        });
        output.write((await library("hyparquet-writer")).parquetWriteBuffer({ columnData }));
        return;
      }
      const { parquetMetadata, parquetRead } = await library("hyparquet");
      const { compressors } = await library("hyparquet-compressors");
      const buffer = await file.arrayBuffer();
      const metadata = parquetMetadata(buffer);
      print(job, output, 1, () => metadata.schema.slice(1).map((/** @type {{ name: string }} */ { name }) => name));
      /** @param {unknown[][]} rows */
      const onComplete = (rows) => print(job, output, rows.length, (i) => rows[i] ?? []);
      let rowStart = 0;
      for (const group of metadata.row_groups) {
        const rowEnd = rowStart + Number(group.num_rows);
        await parquetRead({ file: buffer, metadata, compressors, rowStart, rowEnd, onComplete });
        rowStart = rowEnd;
      }
    },

    async "parquet-wasm"(file, job, output) {
      const [parquet, arrow] = await Promise.all([library("parquet-wasm"), library("arrow")]);
      if (job.to === "parquet") {
        const { names, data } = await parse(file, "typedCols");
        const typed = data.map((column) => (typeof column[0] === "number" ? Float64Array.from(column) : column));
        const table = arrow.tableFromArrays(Object.fromEntries(names.map((name, i) => [name, typed[i]])));
        output.write(parquet.writeParquet(parquet.Table.fromIPCStream(arrow.tableToIPC(table, "stream"))));
        return;
      }
      const read = parquet.readParquet(new Uint8Array(await file.arrayBuffer()), { batchSize: 65536 });
      const table = arrow.tableFromIPC(read.intoIPCStream());
      /** @type {string[]} */
      const names = table.schema.names;
      const columns = names.map((name) => table.getChild(name).toArray());
      printColumns(job, output, names, columns);
    },
  };
}
