import { useLayoutEffect, useRef } from "preact/hooks";
import type { Report } from "../../wasm/client/types.ts";
import { duration, number, size } from "../model/words.ts";
import { type Delivered, problemOfRun, type Run, reportsOf, totalOf, useCurrentRun } from "../state/outcome.ts";
import { useStore } from "../state/store.ts";
import { usePaged } from "./controls.tsx";
import { Copyable } from "./copyable.tsx";
import { Facts } from "./facts.tsx";
import { Icon } from "./icon.tsx";
import { ProblemBox } from "./problem.tsx";
import { Queue } from "./queue.tsx";
import { Rejected } from "./rejected.tsx";
import { Guesses } from "./settings.tsx";

/** The conversion under way, or what came of the last one. */
export function Result() {
  const last = useCurrentRun();
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => card.current?.scrollIntoView({ block: "nearest" }), [last?.stage]);
  if (!last || (last.stage === "cancelled" && last.tasks.length < 2)) return null;
  const running = last.stage === "running";
  const problem = problemOfRun(last);
  return (
    <section ref={card} class="card result" aria-label="Result">
      {problem && <ProblemBox problem={problem} />}
      {!running && (last.delivered.length > 0 || last.savedTo) && <Summary last={last} />}
      {running && last.tasks.length === 0 && <p class="hint">Starting the engine…</p>}
      {(running || last.tasks.length > 1) && <Queue tasks={last.tasks} />}
    </section>
  );
}

function Summary({ last }: { last: Run }) {
  const total = (of: (report: Report) => number) => totalOf(last, of);
  const ifAny = (of: (report: Report) => number) => total(of) > 0 && number(total(of));
  const guesses = reportsOf(last).flatMap((report) => report.guesses);
  const reshaped = reportsOf(last).some(({ recipe }) => Object.keys(recipe.shape ?? {}).length > 0);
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
            "Rows read": !reshaped && number(total((report) => report.rowsRead)),
            "Records read": reshaped && number(total((report) => report.recordsRead)),
            Written: number(total((report) => report.rowsWritten)),
            Rejected: ifAny((report) => report.rowsRejected),
            "Filtered out": ifAny((report) => report.skipped.filtered),
            "Lines skipped": ifAny(
              ({ skipped }) => skipped.titles + skipped.comments + skipped.blank + (skipped.notes ?? 0),
            ),
            Size: `${size(total((report) => report.bytesRead))} → ${size(total((report) => report.bytesWritten))}`,
            Time: duration(last.seconds ?? 0),
          }}
        />
      </div>
      <Statements last={last} />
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

/** The statements that load the results into a database, once each has its place on the server. */
function Statements({ last }: { last: Run }) {
  const files = reportsOf(last).flatMap((report) => report.files);
  const statements = files.flatMap(({ name, statement }) => {
    const path = `/path/to/${name}`.replaceAll("'", "''");
    return statement?.replaceAll("{path}", () => path) ?? [];
  });
  if (statements.length === 0) return null;
  return (
    <details open={statements.length === 1}>
      <summary>Load it into IoTDB, from its path on the server</summary>
      <Copyable what="statement" text={statements.join("\n")} />
    </details>
  );
}
