/** Texts in localStorage, by shelf and name. A browser may refuse it altogether. */

const keyOf = (shelf: string, name: string) => `rowmill.${shelf}.${name}`;

/** Stores a text, or deletes it. Returns whether the browser allowed that. */
export function keep(shelf: string, name: string, text: string | undefined): boolean {
  try {
    if (text === undefined) localStorage.removeItem(keyOf(shelf, name));
    else localStorage.setItem(keyOf(shelf, name), text);
    return true;
  } catch {
    return false;
  }
}

export function kept(shelf: string): [name: string, text: string][] {
  const prefix = keyOf(shelf, "");
  try {
    const entries = Object.entries<string>(localStorage).filter(([key]) => key.startsWith(prefix));
    return entries.map(([key, text]) => [key.slice(prefix.length), text]);
  } catch {
    return [];
  }
}
