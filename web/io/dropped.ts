import { type Arrival, loose } from "../state/intake.ts";

/** What file managers leave in folders. */
const CLUTTER = /^(\..*|__MACOSX|Thumbs\.db|desktop\.ini)$/i;

/** Returns the files of a drop, and those in its folders. It must be called during the event. */
export function arrivalsOf(transfer: DataTransfer): Arrival[] | Promise<Arrival[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.some((entry) => entry.isDirectory) ? walk(entries, "") : loose(transfer.files);
}

async function walk(entries: FileSystemEntry[], folder: string): Promise<Arrival[]> {
  const found = entries.map(async (entry) => {
    if (entry.isDirectory) return walk(await list(entry as FileSystemDirectoryEntry), `${folder}${entry.name}/`);
    return { folder, file: await new Promise<File>((got, failed) => (entry as FileSystemFileEntry).file(got, failed)) };
  });
  return (await Promise.all(found)).flat();
}

async function list(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((got, failed) => reader.readEntries(got, failed));
    if (some.length === 0) break;
    entries.push(...some.filter((entry) => !CLUTTER.test(entry.name)));
  }
  const order = new Intl.Collator("en", { numeric: true });
  return entries.sort((a, b) => order.compare(a.name, b.name));
}
