import { Store } from "./store.ts";

export interface Action {
  label: string;
  run(): void;
}

export interface Notice {
  text: string;
  actions: Action[];
}

/** The one passing message that the page shows. */
export const notice = new Store<Notice | undefined>(undefined);

export function notify(text: string, ...actions: Action[]): void {
  notice.set({ text, actions });
}
