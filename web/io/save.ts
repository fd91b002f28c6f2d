/** Deliveries straight to a chosen file or folder, in browsers that have such pickers. */
import { outputNamed } from "../model/formats.ts";
import type { Job } from "../model/job.ts";
import { numbered, safeFolders, stemOf } from "../model/names.ts";
import { convert, type Delivery } from "../state/convert.ts";
import { notify } from "../state/notice.ts";
import { type Run, reportsOf, run, type Task } from "../state/outcome.ts";
import type { View } from "../state/view.ts";
import { zipOf } from "./zip.ts";

declare global {
  function showSaveFilePicker(options: { suggestedName: string }): Promise<FileSystemFileHandle>;
  function showDirectoryPicker(options: { mode: "readwrite" }): Promise<FileSystemDirectoryHandle>;
  interface FileSystemHandle {
    remove?(): Promise<void>;
  }
}

export const canSave = (): boolean =>
  "showSaveFilePicker" in window && "createWritable" in FileSystemFileHandle.prototype;

/** Returns the name to suggest for a lone result, or undefined if there may be several. */
export function loneName({ data, batch, format }: Job, { configured, preview }: View): string | undefined {
  if (data.length > 1 && batch !== "merge") return batch === "zip" ? "results.zip" : undefined;
  const { extensions, write } = outputNamed(format);
  if (configured?.recipe.output?.splitRows || write.maxRows || (preview?.parts.length ?? 1) > 1) return undefined;
  return (data.length > 1 ? "merged" : stemOf(data[0]?.name ?? "data")) + extensions[0];
}

export async function saveStraight(now: Job, name: string | undefined): Promise<void> {
  try {
    const zipped = now.data.length > 1 && now.batch === "zip";
    if (!name) await convert(intoFolder(await showDirectoryPicker({ mode: "readwrite" })));
    else await convert(await intoFile(await showSaveFilePicker({ suggestedName: name }), zipped));
  } catch (error) {
    if ((error as Error).name !== "AbortError") notify(`Nothing was saved: ${(error as Error).message}`);
  }
}

/** What is written takes the file's place only when its stream closes, and that waits for all of the run. */
async function intoFile(file: FileSystemFileHandle, zipped: boolean): Promise<Delivery> {
  const writer = (await file.createWritable()).getWriter();
  let opened = false;
  const open = () => {
    if (opened) throw new Error("there are several results, so convert them to a zip instead");
    opened = true;
    return new WritableStream<Uint8Array>({ write: (bytes) => writer.write(bytes) });
  };
  return {
    output: zipped ? undefined : () => open,
    async take(finished) {
      let saved = false;
      try {
        if (zipped) await zipOf(finished, run.value?.control.signal as AbortSignal).pipeTo(open());
        else for await (const _ of finished);
        if (reportsOf(run.value as Run).length === 0) return;
        await writer.close();
        saved = true;
        run.update({ savedTo: file.name });
      } finally {
        if (!saved) await writer.abort();
        // The picker has made an empty file, which must not pass for a result.
        if (!saved && (await file.getFile()).size === 0) await discard(file);
      }
    },
  };
}

function intoFolder(root: FileSystemDirectoryHandle): Delivery {
  const made = new Map<Task, FileSystemFileHandle[]>();
  return {
    output: (task) => async (result) => {
      const file = await createNew(root, safeFolders(task.folder), result.name);
      made.set(task, [...(made.get(task) ?? []), file]);
      return file.createWritable();
    },
    async take(finished) {
      for await (const task of finished) {
        made.delete(task);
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
