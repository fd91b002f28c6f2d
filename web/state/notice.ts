import { Store } from "./store.ts";

export interface Notice {
  text: string;
  action?: { label: string; run(): void };
}

/** The one passing message that the page shows. */
export const notice = new Store<Notice | undefined>(undefined);

export function notify(text: string, action?: Notice["action"]): void {
  notice.set({ text, action });
}
