import { useState } from "preact/hooks";
import { readingOf } from "../model/formats.ts";
import { arriving } from "../state/job.ts";
import { useStore } from "../state/store.ts";
import { view } from "../state/view.ts";
import { ChartPanel } from "./chart.tsx";
import { Columns } from "./columns.tsx";
import { Contents } from "./contents.tsx";
import { Tabs } from "./controls.tsx";
import type { Series } from "./devices.tsx";
import { Files } from "./files.tsx";
import { LinesPanel } from "./lines.tsx";
import { PreviewPanel } from "./preview.tsx";
import { OpenQuestion } from "./problem.tsx";
import { Recipes } from "./recipes.tsx";
import { Result } from "./result.tsx";
import { Settings } from "./settings.tsx";
import { Shape } from "./shape.tsx";

export function Workspace() {
  const { stale, data, preview, offered, problem } = useStore(view);
  const busy = useStore(arriving).length > 0 || stale;
  const [sight, setSight] = useState<string>();
  const [tool, setTool] = useState("Settings");
  const [charted, setCharted] = useState<{ id?: number; series: Series }>({ series: {} });
  if (charted.id !== data?.id) setCharted({ id: data?.id, series: {} });
  const onSeries = (series: Series) => setCharted({ id: data?.id, series });
  const reading = readingOf(preview?.recipe.input?.format);
  const stored = Boolean(reading?.series);
  const hasLines = reading
    ? !reading.binary && !reading.keyed
    : problem?.kind === "question" || problem?.kind === "setting";
  const draw = (series: Series) => {
    onSeries(series);
    setSight("Chart");
  };
  return (
    <div class="workspace" aria-busy={busy}>
      <Files />
      <OpenQuestion />
      <Result />
      <div class="bench">
        <Tabs
          label="Data"
          chosen={sight ?? (stored && !problem ? "Contents" : "Preview")}
          onChoose={setSight}
          panels={{
            Preview: <PreviewPanel />,
            Lines: data && hasLines && <LinesPanel key={data.id} data={data} onSet={() => setSight("Preview")} />,
            Contents: data && stored && <Contents key={data.id} data={data} onSeries={draw} />,
            Chart: data && (
              <ChartPanel key={data.id} data={data} stored={stored} series={charted.series} onSeries={onSeries} />
            ),
          }}
        />
        <Tabs
          label="Tools"
          chosen={tool}
          onChoose={setTool}
          panels={{
            Settings: <Settings key={data?.id} onColumns={() => setTool("Columns")} />,
            Columns: offered && <Columns />,
            Shape: offered && <Shape key={data?.id} />,
            Recipe: <Recipes />,
          }}
        />
      </div>
    </div>
  );
}
