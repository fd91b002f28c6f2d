import { useState } from "preact/hooks";
import type { Lines } from "../../wasm/client/generated.ts";
import type { Values } from "../model/edits.ts";
import { type Data, optionsOf } from "../model/job.ts";
import { number } from "../model/words.ts";
import { withViewer } from "../state/engines.ts";
import { job } from "../state/job.ts";
import { state } from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import { view } from "../state/view.ts";
import { Scroller, usePaged } from "./controls.tsx";
import { ProblemBox } from "./problem.tsx";
import { useAnswer } from "./use-answer.ts";

/** A line's number from the first, and how many follow it, as far as each is known. */
interface Line {
  text: string;
  number?: number;
  following?: number;
}

function linesOf({ head, tail, whole }: Lines): [head: Line[], tail: Line[]] {
  return [
    head.map((text, i) => ({ text, number: i + 1, following: whole ? head.length - 1 - i : undefined })),
    tail.map((text, i) => ({ text, following: tail.length - 1 - i })),
  ];
}

/** Counting from the end also suits the next file of this kind. */
const endAt = ({ number, following }: Line): Values => ({
  "input.footerLines": following,
  "input.lastLine": following === undefined ? number : undefined,
});

/** The input as it is written, in which a click says where the table starts or ends. */
export function LinesPanel({ data, onSet }: { data: Data; onSet(): void }) {
  const { preview, configured } = useStore(view);
  const { value, problem } = useAnswer(
    () => withViewer((client) => client.ask<Lines>("lines", data.inputs, optionsOf(job.value))),
    [data.inputs, configured?.recipe.input?.encoding],
  );
  const [chosen, setChosen] = useState<string>();
  const [allHead, tail] = value ? linesOf(value) : [[], []];
  const [head, more] = usePaged(allHead, 60);
  if (problem)
    return (
      <div>
        <ProblemBox problem={problem} />
      </div>
    );
  if (!value) return <p class="empty">Reading the lines…</p>;

  const input = preview?.recipe.input ?? configured?.recipe.input ?? {};
  const { skipLines = 0, header, headerRows = 1, footerLines = 0, lastLine = Number.POSITIVE_INFINITY } = input;
  const regionOf = ({ number = Number.MAX_SAFE_INTEGER, following = Number.POSITIVE_INFINITY }: Line) => {
    if (number <= skipLines || number > lastLine || following < footerLines) return "skipped";
    return header && number <= skipLines + headerRows ? "header" : "";
  };
  const say = (label: string, values: Values) => (
    <button
      type="button"
      onClick={() => {
        state(values);
        onSet();
      }}
    >
      {label}
    </button>
  );
  const draw = (line: Line) => {
    const place = line.number ? number(line.number) : line.following ? `−${line.following}` : "last";
    const above = (line.number ?? 0) - 1;
    return (
      <li key={place} class={regionOf(line)}>
        <button
          type="button"
          class="line"
          aria-expanded={chosen === place}
          onClick={() => setChosen(chosen === place ? undefined : place)}
        >
          <span class="place">{place}</span> <code>{line.text.replaceAll("\t", "⇥")}</code>
          {regionOf(line) && <span class="region"> {regionOf(line)}</span>}
        </button>
        {chosen === place && (
          <div class="buttons">
            {line.number && say("The header is here", { "input.skipLines": above, "input.header": true })}
            {line.number && say("The rows start here", { "input.skipLines": above, "input.header": false })}
            {say("The table ends here", endAt(line))}
          </div>
        )}
      </li>
    );
  };
  return (
    <div class="lines">
      <p class="hint">Click a line to say that the header is there, or that the table ends there.</p>
      <Scroller label="Lines of the input">
        <ol>
          {head.map(draw)}
          {(more || !value.whole) && <li class="gap">{more || "…"}</li>}
          {more && value.whole && allHead.slice(Math.max(head.length, allHead.length - 20)).map(draw)}
          {tail.slice(-40).map(draw)}
        </ol>
      </Scroller>
    </div>
  );
}
