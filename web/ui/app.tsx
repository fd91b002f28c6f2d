import { useLayoutEffect, useState } from "preact/hooks";
import { arrivalsOf } from "../io/dropped.ts";
import { startOver } from "../model/intake.ts";
import { isEmpty } from "../model/job.ts";
import { addFiles, addText, loose } from "../state/intake.ts";
import { arriving, change, job } from "../state/job.ts";
import { notice } from "../state/notice.ts";
import { run, wouldLoseWork } from "../state/outcome.ts";
import { useStore } from "../state/store.ts";
import { ActionBar } from "./action-bar.tsx";
import { Pickers } from "./add.tsx";
import { useFocusKeeper } from "./focus.ts";
import { Icon } from "./icon.tsx";
import { Welcome } from "./welcome.tsx";
import { Workspace } from "./workspace.tsx";

export function App() {
  const dragging = useWindowInput();
  useLeaveGuard();
  useFocusKeeper();
  return (
    <>
      <Header />
      <main>
        <Stage />
        <Pickers />
        <div class="dock">
          <Notice />
          <ActionBar />
        </div>
        {dragging && <div class="veil">Drop files or folders anywhere</div>}
      </main>
    </>
  );
}

function Stage() {
  return useStarted() ? <Workspace /> : <Welcome />;
}

function useStarted(): boolean {
  const [now, coming, last] = [useStore(job), useStore(arriving), useStore(run)];
  return !isEmpty(now) || coming.length > 0 || last?.stage === "running";
}

function Header() {
  const started = useStarted();
  const running = useStore(run)?.stage === "running";
  return (
    <header>
      <h1>
        <span class="logo">
          <Icon name="mill" />
        </span>
        Rowmill
      </h1>
      {started && (
        <button type="button" class="quiet" disabled={running} onClick={() => change(startOver)}>
          Start over
        </button>
      )}
    </header>
  );
}

function Notice() {
  const shown = useStore(notice);
  const act = (run: () => void) => {
    notice.set(undefined);
    run();
  };
  return (
    <div aria-live="polite">
      {shown && (
        <div class="notice">
          <p>{shown.text}</p>
          {shown.actions.map(({ label, run }) => (
            <button key={label} type="button" onClick={() => act(run)}>
              {label}
            </button>
          ))}
          <button type="button" class="icon" aria-label="Dismiss" onClick={() => notice.set(undefined)}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}

const isField = (target: EventTarget | null) =>
  target instanceof Element && target.matches("textarea, input:not([type=checkbox], [type=radio])");

/** Makes the whole window take drops and pastes, and returns whether files hover over it. */
function useWindowInput(): boolean {
  const [depth, setDepth] = useState(0);
  useLayoutEffect(() => {
    const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
    window.addEventListener("dragenter", (event) => hasFiles(event) && setDepth((n) => n + 1));
    window.addEventListener("dragleave", (event) => hasFiles(event) && setDepth((n) => Math.max(n - 1, 0)));
    window.addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    window.addEventListener("drop", (event) => {
      setDepth(0);
      if (!hasFiles(event)) return;
      event.preventDefault();
      addFiles(arrivalsOf(event.dataTransfer as DataTransfer));
    });
    window.addEventListener("paste", ({ target, clipboardData: pasted }) => {
      if (isField(target) || !pasted) return;
      // A spreadsheet adds a picture of the cells; a file manager adds the files' names.
      const files = [...pasted.files].filter((file) => !file.type.startsWith("image/"));
      if (files.length > 0) addFiles(loose(files));
      else if (pasted.types.includes("text/plain")) addText(pasted.getData("text/plain"));
    });
  }, []);
  return depth > 0;
}

/** The listener is there only while it is needed, since it keeps a page out of the back-forward cache. */
function useLeaveGuard(): void {
  useLayoutEffect(() => {
    const ask = (event: Event) => event.preventDefault();
    const guard = () => (wouldLoseWork() ? addEventListener : removeEventListener)("beforeunload", ask);
    run.follow(guard);
    job.follow(guard);
  }, []);
}
