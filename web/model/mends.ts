/** Rejected rows that were mended on the page, and are converted again together with their source. */
import type { Report } from "../../wasm/client/types.ts";
import type { Input } from "./job.ts";

export interface Mend {
  input: Input;
  /** The index of the input whose rejected rows it stands for, and how many those are. */
  source: number;
  rows: number;
}

/** Returns a Report without the rejected rows that mends stand for. If a source now rejects others, they all stay. */
export function withoutMended(report: Report, inputs: Input[], mends: Mend[]): Report {
  const mended = report.files.filter(
    (file) => file.rejects && mends.some(({ source, rows }) => source === (file.input ?? 0) && rows === file.rows),
  );
  const rows = mended.reduce((sum, file) => sum + file.rows, 0);
  const names = mended.map((file) => inputs[file.input ?? 0]?.name);
  return {
    ...report,
    dispose: report.dispose,
    rowsRead: report.rowsRead - rows,
    rowsRejected: report.rowsRejected - rows,
    files: report.files.filter((file) => !mended.includes(file)),
    problems: report.problems.filter(({ file }) => !names.includes(file)),
  };
}
