import "./valid-language.ts";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { Chart } from "../state/types.ts";

export type Range = [from: number, to: number];

const HEIGHT = 300;

const DAY = "{YYYY}-{MM}-{DD}";
/** For ticks at least so many seconds apart: their label, and what a new year, month or day adds to it. */
const DATES = [
  [365 * 86400, "{YYYY}"],
  [28 * 86400, "{YYYY}-{MM}"],
  [86400, DAY],
  [60, "{HH}:{mm}", `\n${DAY}`],
  [1, "{HH}:{mm}:{ss}", `\n${DAY}`],
  [0, "{HH}:{mm}:{ss}.{fff}", `\n${DAY}`],
].map(([seconds, label, day = null]) => [
  seconds,
  label,
  day,
  day,
  day,
  null,
  null,
  null,
  1,
]) as uPlot.Axis.TimeValuesConfig;

/** Draws the band between each span's least and greatest value. */
export function Plot({ chart, range, onZoom }: { chart: Chart; range?: Range; onZoom(range: Range): void }) {
  const host = useRef<HTMLDivElement>(null);
  const zoom = useRef(onZoom);
  zoom.current = onZoom;

  useLayoutEffect(() => {
    const element = host.current as HTMLDivElement;
    const colour = (name: string) => () => getComputedStyle(element).getPropertyValue(name);
    const rule = { stroke: colour("--line"), width: 1 };
    const axis = { stroke: colour("--muted"), grid: rule, ticks: rule };
    const line = { stroke: colour("--accent"), width: 1.5, value: (_: uPlot, value: number | null) => value ?? "--" };
    const stored = { space: 130, values: (_: uPlot, ticks: number[]) => ticks.map(String) };
    const plot = new uPlot(
      {
        width: element.clientWidth,
        height: HEIGHT,
        tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
        scales: { x: { time: chart.dated, ...(range && { range }) } },
        axes: [
          { ...axis, ...(chart.dated ? { space: 90, values: DATES } : stored) },
          { ...axis, size: (_, labels) => 24 + 7 * Math.max(3, ...(labels ?? []).map((label) => label.length)) },
        ],
        series: [
          chart.dated ? { label: "Time (UTC)", value: `${DAY} {HH}:{mm}:{ss}` } : { label: "Time", value: line.value },
          { ...line, label: "Highest" },
          { ...line, label: "Lowest" },
        ],
        bands: [{ series: [1, 2], fill: colour("--band") }],
        legend: { markers: { width: 0 } },
        cursor: { y: false, drag: { setScale: false } },
        hooks: {
          setSelect: [
            (self) => {
              const { left, width } = self.select;
              if (width > 4) zoom.current([self.posToVal(left, "x"), self.posToVal(left + width, "x")]);
            },
          ],
        },
      },
      [chart.times, chart.max, chart.min],
      element,
    );
    const resized = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: HEIGHT }));
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    resized.observe(element);
    scheme.onchange = () => plot.redraw();
    return () => {
      scheme.onchange = null;
      resized.disconnect();
      plot.destroy();
    };
  }, [chart]);

  return <div ref={host} class="plot" role="img" aria-label={`Chart of ${chart.column} over ${chart.time}`} />;
}
