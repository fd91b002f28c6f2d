import { useLayoutEffect, useRef } from "preact/hooks";
import type { Report } from "../../wasm/client/types.ts";
import { type Delivered, problemOfRun, type Run, run, totalOf } from "../state/outcome.ts";
import { useStore } from "../state/store.ts";
import { usePaged } from "./controls.tsx";
import { Facts } from "./facts.tsx";
import { Icon } from "./icon.tsx";
import { ProblemBox, ProblemTable } from "./problem.tsx";
import { Queue } from "./queue.tsx";
import { Guesses } from "./settings.tsx";
import { count, duration, number, size } from "./words.ts";

/** The conversion under way, or what came of the last one. */
export function Result() {
  const last = useStore(run);
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => card.current?.scrollIntoView({ block: "nearest" }), [last?.stage]);
  if (!last || (last.stage === "cancelled" && last.jobs.length < 2)) return null;
  const running = last.stage === "running";
  const problem = problemOfRun(last);
  return (
    <section ref={card} class="card result" aria-label="Result">
      {problem && <ProblemBox problem={problem} />}
      {!running && (last.delivered.length > 0 || last.savedTo) && <Summary last={last} />}
      {running && last.jobs.length === 0 && <p class="hint">Starting the engine…</p>}
      {(running || last.jobs.length > 1) && <Queue jobs={last.jobs} />}
    </section>
  );
}

function Summary({ last }: { last: Run }) {
  const total = (of: (report: Report) => number) => totalOf(last, of);
  const ifAny = (of: (report: Report) => number) => total(of) > 0 && number(total(of));
  const guesses = last.jobs.flatMap((job) => job.state.value.report?.guesses ?? []);
  const [delivered, more] = usePaged(last.delivered, 5);
  return (
    <>
      <Rejected last={last} />
      <div class="summary">
        <ul class="delivered">
          {delivered.map((file, i) => (
            <Download key={i} id={`delivered-${i}`} file={file} />
          ))}
          {more && <li>{more}</li>}
          {last.savedTo && (
            <li>
              <Icon name="check" />
              <strong>Saved to {last.savedTo}</strong>
            </li>
          )}
        </ul>
        <Facts
          facts={{
            "Rows read": number(total((report) => report.rowsRead)),
            Written: number(total((report) => report.rowsWritten)),
            Rejected: ifAny((report) => report.rowsRejected),
            "Filtered out": ifAny((report) => report.skipped.filtered),
            "Lines skipped": ifAny(({ skipped }) => skipped.titles + skipped.comments + skipped.blank),
            Size: `${size(total((report) => report.bytesRead))} → ${size(total((report) => report.bytesWritten))}`,
            Time: duration(last.seconds ?? 0),
          }}
        />
      </div>
      {guesses.length > 0 && (
        <details>
          <summary>What was assumed</summary>
          <Guesses guesses={[...new Map(guesses.map((guess) => [guess.text, guess])).values()]} />
        </details>
      )}
    </>
  );
}

function Download({ id, file: { name, blob, staged } }: { id: string; file: Delivered }) {
  const present = useStore(staged.present);
  return (
    <li>
      <Icon name="check" />
      <strong id={id}>
        <bdi>{name}</bdi>
      </strong>
      {present && (
        <button type="button" class="link" aria-describedby={id} onClick={() => staged.download(name, blob)}>
          Download again
        </button>
      )}
    </li>
  );
}

function Rejected({ last }: { last: Run }) {
  const rows = totalOf(last, (report) => report.rowsRejected);
  const states = last.jobs.map((job) => job.state.value);
  const problems = states.flatMap(({ report }) => report?.problems ?? []);
  const [files, more] = usePaged(
    states.flatMap(
      ({ report, staged }) => report?.files.filter((file) => file.rejects).map((file) => ({ ...file, staged })) ?? [],
    ),
    5,
  );
  if (rows === 0) return null;
  return (
    <div class="box warning">
      <Icon name="warning" />
      <div>
        <p role="alert">
          <strong>
            {count(rows, "row")} {rows === 1 ? "was rejected and is" : "were rejected and are"} not in the result.
          </strong>{" "}
          Download the rejected rows as they were, fix them, and drop them here.
        </p>
        {files.map(({ name, blob, staged }, i) => (
          <div key={i} class="buttons">
            <button
              type="button"
              aria-describedby={`rejects-${i}`}
              onClick={() => staged?.download(name, blob as Blob)}
            >
              Download rejected rows
            </button>
            <bdi id={`rejects-${i}`}>{name}</bdi>
          </div>
        ))}
        {more}
        <ProblemTable label="Rejected rows" problems={problems} />
        {problems.length < rows && <p class="hint">{number(problems.length)} of them are explained here.</p>}
      </div>
    </div>
  );
}
