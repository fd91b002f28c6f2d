import { useState } from "preact/hooks";
import { useStore } from "../state/store.ts";
import { view } from "../state/view.ts";
import { ChartPanel } from "./chart.tsx";
import { Columns } from "./columns.tsx";
import { Contents } from "./contents.tsx";
import { Tabs } from "./controls.tsx";
import { Files } from "./files.tsx";
import { PreviewPanel } from "./preview.tsx";
import { Recipes } from "./recipes.tsx";
import { Result } from "./result.tsx";
import { Settings } from "./settings.tsx";

export function Workspace() {
  const { stale, item, preview, problem } = useStore(view);
  const [sight, setSight] = useState<string>();
  const [tool, setTool] = useState("Settings");
  const isTsFile = preview?.recipe.input?.format === "tsfile";
  return (
    <div class="workspace" aria-busy={stale}>
      <Files />
      <Result />
      <div class="bench">
        <Tabs
          label="Data"
          chosen={sight ?? (isTsFile && !problem ? "Contents" : "Preview")}
          onChoose={setSight}
          panels={{
            Preview: <PreviewPanel />,
            Contents: item && isTsFile && <Contents key={item.id} file={item.file} />,
            Chart: item && <ChartPanel key={item.id} file={item.file} isTsFile={isTsFile} />,
          }}
        />
        <Tabs
          label="Tools"
          chosen={tool}
          onChoose={setTool}
          panels={{
            Settings: <Settings key={item?.id} onColumns={() => setTool("Columns")} />,
            Columns: preview && <Columns preview={preview} />,
            Recipe: <Recipes />,
          }}
        />
      </div>
    </div>
  );
}
