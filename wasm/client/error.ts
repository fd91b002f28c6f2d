import type { Choice, Problem } from "./types.ts";

/** A failed job. It has the fields of its Problem, and `message` tells them all. */
export class RowmillError extends Error implements Problem {
  override name = "RowmillError";
  declare kind: Problem["kind"];
  declare file?: string;
  declare line?: number;
  declare column?: number;
  declare field?: string;
  declare value?: string;
  declare remedy?: string;
  declare setting?: string;
  declare choices?: Choice[];

  constructor(
    readonly problem: Problem,
    message: string = problem.message,
    options?: ErrorOptions,
  ) {
    super(message, options);
    Object.assign(this, { ...problem, message });
  }
}

/** Explains what a platform's reading or writing threw. */
export function problemOf(error: unknown): Problem {
  if (error instanceof RowmillError) return error.problem;
  const { name, message } = error instanceof Error ? error : new Error(String(error));
  switch (name) {
    case "QuotaExceededError":
      return {
        kind: "io",
        message: "there is no room left in the browser's storage",
        remedy: "free some disk space, or save straight to a file",
      };
    case "NotReadableError":
    case "NotFoundError":
      return {
        kind: "io",
        message: "the file changed or vanished while it was being read",
        remedy: "choose it again once it is complete",
      };
    default:
      return { kind: "io", message };
  }
}

export function crash(cause: unknown): RowmillError {
  const detail = cause instanceof Error ? cause.message : String(cause);
  return new RowmillError({ kind: "bug", message: `the engine failed: ${detail}` }, undefined, { cause });
}
