import "./valid-language.ts";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { Charted } from "../../wasm/client/generated.ts";
import type { Range } from "../model/selection.ts";
import { tick } from "../model/words.ts";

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

interface Props {
  chart: Charted;
  /** For stored integers that are to be shown as dates: how many make a second. */
  perSecond: number | undefined;
  range?: Range;
  onZoom(range: Range): void;
}

/** Draws the band between each span's least and greatest value. */
export function Plot({ chart, perSecond, range, onZoom }: Props) {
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
    const [dated, scale] = [chart.dated || Boolean(perSecond), perSecond ?? 1];
    const plot = new uPlot(
      {
        width: element.clientWidth,
        height: HEIGHT,
        tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
        scales: { x: { time: dated, ...(range && { range: [range[0] / scale, range[1] / scale] }) } },
        axes: [
          { ...axis, ...(dated ? { space: 90, values: DATES } : stored) },
          {
            ...axis,
            values: (_, ticks) => ticks.map(tick),
            size: (_, labels) => 24 + 7 * Math.max(3, ...(labels ?? []).map((label) => label.length)),
          },
        ],
        series: [
          dated ? { label: "Time (UTC)", value: `${DAY} {HH}:{mm}:{ss}` } : { label: "Time", value: line.value },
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
              if (width > 4) zoom.current([scale * self.posToVal(left, "x"), scale * self.posToVal(left + width, "x")]);
            },
          ],
        },
      },
      [chart.times.map((time) => time / scale), chart.max, chart.min],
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
