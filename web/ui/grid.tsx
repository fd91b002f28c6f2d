import { useMemo, useState } from "preact/hooks";
import type { Grid } from "../../wasm/client/types.ts";
import { count, number } from "../model/words.ts";
import { Scroller } from "./controls.tsx";

/** Cells are in a fixed-width font, so widths need no measuring. In pixels: */
const CHARACTER = 7.6;
const PADDING = 22;
/** Columns are drawn for this much scrolling at a time. */
const STEP = 300;
const LONGEST = 32;

const WIDE = /[\u1100-\u11ff\u2e80-\ud7af\uff01-\uff60]/g;
const NUMERIC = /^(int|float|double|long)/i;

interface Props {
  title: string;
  detail?: string;
  grid: Grid;
  /** Whether the headings give types. */
  typed: boolean;
}

/** Draws only the columns in view, so that a wide table scrolls as a narrow one does. */
export function GridView({ title, detail, grid, typed }: Props) {
  const [scrolled, setScrolled] = useState(0);
  const edges = useMemo(() => edgesOf(grid, typed), [grid, typed]);
  const table = useMemo(() => drawTable(title, grid, typed, edges, scrolled), [title, grid, typed, edges, scrolled]);
  const cut = grid.width > grid.columns.length ? `, the first ${number(grid.columns.length)} shown` : "";
  return (
    <div class="grid">
      <h2>
        {title}{" "}
        <span class="detail">
          {[detail, count(grid.width, "column") + cut, grid.nameless && "no header"].filter(Boolean).join(" · ")}
        </span>
      </h2>
      <Scroller label={`${title} rows`} onScroll={(left) => setScrolled(left - (left % STEP))}>
        {grid.width > 0 && table}
        {grid.rows.length === 0 && <p class="empty">No rows to show.</p>}
      </Scroller>
    </div>
  );
}

const headingOf = ({ label }: Grid["columns"][number]) => (label.trim() ? label : "(no name)");
const typeOf = ({ type, role, unit }: Grid["columns"][number], typed: boolean) =>
  [typed && role, typed && type, unit].filter(Boolean).join(" · ");

/** Returns where each column starts, and last where the table ends. */
function edgesOf({ columns, rows }: Grid, typed: boolean): number[] {
  const edges = [0];
  columns.forEach((column, i) => {
    let longest = headingOf(column);
    for (const row of rows) if ((row[i]?.length ?? 0) > longest.length) longest = row[i] as string;
    const length = Math.max(longest.replace(WIDE, "..").length, typeOf(column, typed).length * 0.85, 4);
    edges.push((edges[i] as number) + Math.ceil(Math.min(length, LONGEST) * CHARACTER + PADDING));
  });
  return edges;
}

function drawTable(
  title: string,
  { columns, rows, nameless }: Grid,
  typed: boolean,
  edges: number[],
  scrolled: number,
) {
  const total = edges.at(-1) as number;
  const left = Math.min(scrolled, total - innerWidth) - STEP;
  const edge = (i: number) => edges[i] as number;
  const shown = columns.flatMap((column, i) =>
    edge(i + 1) > left && edge(i) < scrolled + innerWidth + STEP ? { ...column, i } : [],
  );
  const [from, to] = [edge(shown[0]?.i ?? 0), edge((shown.at(-1)?.i ?? -1) + 1)];
  const subtitled = typed || columns.some(({ unit }) => unit);
  const align = (type: string) => (NUMERIC.test(type) ? "cell number" : "cell");
  return (
    <div style={{ width: `${total}px`, minWidth: "100%" }}>
      <table
        aria-label={title}
        aria-colcount={columns.length}
        style={{ marginLeft: `${from}px`, width: `${to - from}px` }}
      >
        <thead>
          <tr>
            {shown.map(({ i, ...column }) => (
              <th
                key={i}
                class={align(column.type)}
                aria-colindex={i + 1}
                style={{ width: `${edge(i + 1) - edge(i)}px` }}
              >
                <span class={column.label.trim() && !nameless ? "name" : "name absent"} title={column.label}>
                  {headingOf(column)}
                </span>
                {subtitled && <span class={`type ${column.role ?? ""}`}>{typeOf(column, typed) || " "}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {shown.map(({ i, type }) => (
                <td
                  key={i}
                  class={cells[i] === null && typed ? `${align(type)} null` : align(type)}
                  title={(cells[i]?.length ?? 0) > LONGEST ? (cells[i] as string) : undefined}
                >
                  {cells[i]?.replace(/\r\n?|\n/g, "↵").replaceAll("\t", "⇥")}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
