/** The page's one job, and the only ways to change it. */
import { type Change, EMPTY, type Job, sameWork } from "../model/job.ts";
import { type Action, notice, notify } from "./notice.ts";
import { Store } from "./store.ts";

export const job = new Store<Job>(EMPTY);

/** A file that shows at once, though it joins the job only when the engine has looked at it. */
export interface Arrival {
  file: File;
  /** The folders it was dropped in, each followed by a slash. */
  folder: string;
}

export const arriving = new Store<Arrival[]>([]);

let lastId = 0;
export const nextId = (): number => ++lastId;

/** Makes a change that takes nothing away. */
export function edit(transition: (now: Job) => Job): void {
  job.set(transition(job.value));
}

/** Makes a change, and announces what it has to tell with the ways back. */
export function change(transition: (now: Job) => Change): void {
  const [before, earlier] = [job.value, notice.value];
  const { job: after, removed, told, offers = [] } = transition(before);
  job.set(after);
  const actions: Action[] = offers.map(({ label, take }) => ({ label, run: () => change(take) }));
  const undo = () => {
    if (!sameWork(job.value, after))
      return change(() => ({ job: before, removed: "Your changes since were undone too." }));
    job.set(before);
    notice.set(earlier);
  };
  if (removed) actions.push({ label: "Undo", run: undo });
  if (removed || told) notify([removed, told].filter(Boolean).join(" "), ...actions);
}
