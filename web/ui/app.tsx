import { addFiles, loose } from "../state/intake.ts";
import { ActionBar } from "./action-bar.tsx";

export function App() {
  return (
    <main>
      <input
        type="file"
        multiple
        aria-label="Choose files"
        onChange={(event) => addFiles(loose(event.currentTarget.files ?? []))}
      />
      <ActionBar />
    </main>
  );
}
