import { loose } from "../state/intake.ts";
import type { Arrival } from "../state/job.ts";

declare global {
  interface DataTransferItem {
    getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
  }
}

/** What file managers leave in folders. */
const CLUTTER = /(^|\/)(\.[^/]*|__MACOSX|Thumbs\.db|desktop\.ini)(\/|$)/i;

/** Returns the files of a drop, and those in its folders. It must be called during the event. */
export function arrivalsOf(transfer: DataTransfer): Arrival[] | Promise<Arrival[]> {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const entries = items.flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return loose(transfer.files);
  // From file://, Chromium lists no entry's folder, but does a handle's.
  const byHandle = location.protocol === "file:" && items[0]?.getAsFileSystemHandle;
  const found = byHandle
    ? items.map(async (item) => walkHandle((await item.getAsFileSystemHandle?.()) as FileSystemHandle, ""))
    : entries.map((entry) => walkEntry(entry, ""));
  return Promise.all(found).then((trees) => trees.flatMap(tidy));
}

/** Returns the files of a folder that was chosen in a picker. */
export const arrivalsIn = (files: Iterable<File>): Arrival[] =>
  tidy([...files].map((file) => ({ file, folder: file.webkitRelativePath.replace(/[^/]*$/, "") })));

/** Puts one folder's files in order, without its clutter. */
function tidy(arrivals: Arrival[]): Arrival[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const pathOf = ({ folder, file }: Arrival) => folder + file.name;
  const inner = (arrival: Arrival) => pathOf(arrival).replace(/^[^/]*\/?/, "");
  return arrivals.filter((arrival) => !CLUTTER.test(inner(arrival))).sort((a, b) => compare(pathOf(a), pathOf(b)));
}

async function walkEntry(entry: FileSystemEntry, folder: string): Promise<Arrival[]> {
  if (entry.isFile)
    return [
      { folder, file: await new Promise<File>((got, failed) => (entry as FileSystemFileEntry).file(got, failed)) },
    ];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Promise<Arrival[]>[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((got, failed) => reader.readEntries(got, failed));
    if (some.length === 0) return (await Promise.all(found)).flat();
    found.push(
      ...some.filter(({ name }) => !CLUTTER.test(name)).map((one) => walkEntry(one, `${folder}${entry.name}/`)),
    );
  }
}

async function walkHandle(handle: FileSystemHandle, folder: string): Promise<Arrival[]> {
  if (handle.kind === "file") return [{ folder, file: await (handle as FileSystemFileHandle).getFile() }];
  const found: Promise<Arrival[]>[] = [];
  for await (const one of (handle as FileSystemDirectoryHandle).values())
    if (!CLUTTER.test(one.name)) found.push(walkHandle(one, `${folder}${handle.name}/`));
  return (await Promise.all(found)).flat();
}

/** Opens a picker that never joins the document, whose one file input is for data. */
export function pick(take: (files: File[]) => void, { folder = false } = {}): void {
  const picker = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: folder });
  picker.onchange = () => picker.files?.length && take([...picker.files]);
  picker.click();
}
