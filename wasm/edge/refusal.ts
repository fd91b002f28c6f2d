import { crash, RowmillError } from "../client/error.ts";
import type { Problem } from "../client/types.ts";

const TITLES = {
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  405: "Method Not Allowed",
  408: "Request Timeout",
  413: "Content Too Large",
  415: "Unsupported Media Type",
  422: "Unprocessable Content",
  500: "Internal Server Error",
  503: "Service Unavailable",
};

type Status = keyof typeof TITLES;

const STATUS_OF: Record<Problem["kind"], Status> = {
  setting: 400,
  limit: 413,
  data: 422,
  question: 422,
  io: 500,
  cancelled: 500,
  bug: 500,
};

const HEADERS: Partial<Record<Status, Record<string, string>>> = {
  401: { "www-authenticate": "Bearer" },
  405: { allow: "POST, OPTIONS" },
  503: { "retry-after": "2" },
};

export const ELSEWHERE = "use the page, the library or the command";

/** A failure that the Worker itself finds. */
export class Refusal extends RowmillError {
  constructor(
    readonly status: Status,
    message: string,
    remedy: string,
  ) {
    const kind = status === 413 ? "limit" : status === 408 || status >= 500 ? "io" : "setting";
    super({ kind, message, remedy }, `${message}; ${remedy}`);
  }
}

export function busy(): Refusal {
  return new Refusal(503, "the Worker is busy with other requests", "try again shortly");
}

export function mebibytes(bytes: number): string {
  return `${bytes / 2 ** 20} MiB`;
}

/** Answers with a failure as RFC 9457 describes, and with the fields of its Problem. */
export function problemResponse(thrown: unknown): Response {
  const error = thrown instanceof RowmillError ? thrown : crash(thrown);
  const status = error instanceof Refusal ? error.status : STATUS_OF[error.kind];
  return Response.json(
    { status, title: TITLES[status], detail: error.message, ...error.problem },
    { status, headers: { "content-type": "application/problem+json", ...HEADERS[status] } },
  );
}
