/** Deliveries straight to a chosen file or folder, in browsers that have such pickers. */
import { convert, type Delivery } from "../state/convert.ts";
import { notify } from "../state/notice.ts";
import { type Job, run } from "../state/outcome.ts";
import type { View } from "../state/view.ts";
import { dataOf, type Work } from "../state/work.ts";
import { extensionOf, numbered, safeFolders, stemOf } from "./names.ts";
import { zipOf } from "./zip.ts";

declare global {
  function showSaveFilePicker(options: { suggestedName: string }): Promise<FileSystemFileHandle>;
  function showDirectoryPicker(options: { mode: "readwrite" }): Promise<FileSystemDirectoryHandle>;
  interface FileSystemHandle {
    remove?(): Promise<void>;
  }
}

export const canSave = (): boolean => "showSaveFilePicker" in window;

/** Returns the name to suggest for a lone result, or undefined if there may be several. */
export function loneName(now: Work, { configured, preview }: View): string | undefined {
  const data = dataOf(now);
  if (data.length > 1 && now.batch !== "merge") return now.batch === "zip" ? "results.zip" : undefined;
  const size = data.reduce((sum, item) => sum + item.file.size, 0);
  const maySplit = configured?.recipe.output?.splitRows || (now.format === "excel-csv" && size > 1 << 20);
  const input = preview?.recipe.input;
  if (maySplit || (input?.format === "tsfile" && !input.table)) return undefined;
  return `${data.length > 1 ? "merged" : stemOf(data[0]?.file.name ?? "data")}.${extensionOf(now.format)}`;
}

export async function saveStraight(now: Work, name: string | undefined): Promise<void> {
  try {
    const zipped = dataOf(now).length > 1 && now.batch === "zip";
    if (!name) await convert(intoFolder(await showDirectoryPicker({ mode: "readwrite" })));
    else await convert(await intoFile(await showSaveFilePicker({ suggestedName: name }), zipped));
  } catch (error) {
    if ((error as Error).name !== "AbortError") notify(`Nothing was saved: ${(error as Error).message}`);
  }
}

async function intoFile(file: FileSystemFileHandle, zipped: boolean): Promise<Delivery> {
  const stream = await file.createWritable();
  return {
    output: zipped ? undefined : () => stream,
    async take(finished) {
      let saved = false;
      try {
        if (zipped) await zipOf(finished, run.value?.control.signal as AbortSignal).pipeTo(stream);
        else for await (const _ of finished);
        saved = Boolean(run.value?.jobs.some((job) => job.state.value.report));
      } finally {
        // The picker has made an empty file, which must not pass for a result.
        if (saved) run.update({ savedTo: file.name });
        else if ((await file.getFile()).size === 0) await discard(file);
      }
    },
  };
}

function intoFolder(root: FileSystemDirectoryHandle): Delivery {
  const made = new Map<Job, FileSystemFileHandle[]>();
  return {
    output: (job) => async (result) => {
      const file = await createNew(root, safeFolders(job.folder), result.name);
      made.set(job, [...(made.get(job) ?? []), file]);
      return file.createWritable();
    },
    async take(finished) {
      for await (const job of finished) {
        made.delete(job);
        run.update({ savedTo: root.name });
      }
      await Promise.all([...made.values()].flat().map(discard));
    },
  };
}

/** An aborted stream takes a moment to let go of its file. */
async function discard(file: FileSystemFileHandle): Promise<void> {
  for (let wait = 25; wait < 1000; wait *= 2) {
    try {
      return await file.remove?.();
    } catch {
      await new Promise((later) => setTimeout(later, wait));
    }
  }
}

/** Never replaces a file, which might be an input. */
async function createNew(root: FileSystemDirectoryHandle, path: string[], name: string): Promise<FileSystemFileHandle> {
  let folder = root;
  for (const step of path) folder = await folder.getDirectoryHandle(step, { create: true });
  for (let n = 1; ; n++) {
    const error = await folder.getFileHandle(numbered(name, n)).then(
      () => undefined,
      (error: Error) => error,
    );
    if (error && error.name !== "TypeMismatchError") return folder.getFileHandle(numbered(name, n), { create: true });
  }
}
