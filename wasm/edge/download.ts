import { create } from "content-disposition";
import { formats } from "../client/generated.ts";
import type { Report, ResultFile } from "../client/types.ts";
import type { Lease } from "./lease.ts";
import type { PagedFile } from "./store.ts";

/** An answer whose body is still to be sent. */
export interface Download {
  response: Response;
  /** Settles when the client has taken the body, or has been given up on. */
  sent?: Promise<void>;
}

type Piece = Uint8Array | PagedFile;

/** Answers with a lone result as it is, or else with all results and the Report as parts. */
export function download(report: Report, rejecting: boolean, lease: Lease): Download {
  const headers: Record<string, string> = {
    "rowmill-rows-read": String(report.rowsRead),
    "rowmill-rows-written": String(report.rowsWritten),
    "rowmill-rows-rejected": String(report.rowsRejected),
    "rowmill-rows-skipped": String(Object.values(report.skipped).reduce((sum, count) => sum + count)),
  };
  const [first, second] = report.files;
  let pieces: Piece[];
  if (first && !second && !rejecting) {
    headers["content-type"] = typeOf(first, report);
    headers["content-disposition"] = create(first.name, { fallback: first.name.replace(/[^ -~]/g, "_") });
    pieces = [contentOf(first)];
  } else {
    const boundary = `rowmill-${crypto.randomUUID()}`;
    headers["content-type"] = `multipart/form-data; boundary=${boundary}`;
    pieces = formOf(report, boundary);
  }
  const length = pieces.reduce((sum, piece) => sum + ("drain" in piece ? piece.size : piece.length), 0);
  const { readable, writable } = new FixedLengthStream(length);
  return { response: new Response(readable, { headers }), sent: send(pieces, writable.getWriter(), lease) };
}

function contentOf(file: ResultFile): PagedFile {
  return file.blob as unknown as PagedFile;
}

/** Rejected rows are in their input's format and encoding, whatever those are. */
function typeOf(file: ResultFile, { recipe }: Report): string {
  const { format, encoding } = recipe.output ?? {};
  const type = file.rejects ? undefined : formats.find(({ name, write }) => write && name === format)?.mediaType;
  return type?.startsWith("text/") && !encoding ? `${type}; charset=utf-8` : (type ?? "application/octet-stream");
}

function formOf(report: Report, boundary: string): Piece[] {
  const text = (content: string) => new TextEncoder().encode(content);
  const part = (disposition: string, type: string, content: Piece) => [
    text(`--${boundary}\r\nContent-Disposition: form-data; ${disposition}\r\nContent-Type: ${type}\r\n\r\n`),
    content,
    text("\r\n"),
  ];
  const parts = report.files.flatMap((file) => {
    const filename = file.name.replace(/["\\\r\n]/g, encodeURIComponent);
    const name = file.rejects ? "rejects" : "result";
    return part(`name="${name}"; filename="${filename}"`, typeOf(file, report), contentOf(file));
  });
  const summary = JSON.stringify({ ...report, files: report.files.map(({ blob: _, ...file }) => file) });
  return [...parts, ...part('name="report"', "application/json", text(summary)), text(`--${boundary}--\r\n`)];
}

async function send(pieces: Piece[], writer: WritableStreamDefaultWriter<Uint8Array>, lease: Lease): Promise<void> {
  try {
    for (const piece of pieces) {
      for await (const bytes of "drain" in piece ? piece.drain() : [piece]) {
        await lease.onClient(writer.write(bytes), () => bytes.length);
      }
    }
    await writer.close();
  } catch (error) {
    // The body falls short of its Content-Length, which tells the client.
    writer.abort(error).catch(() => {});
  }
}
