/** The Recipe's spelling of a pivot: NAMES=VALUES, each in CSV's quotes if it needs them. */

const quoted = (name: string) => (/[="\r\n]|^\s|\s$|^$/.test(name) ? `"${name.replaceAll('"', '""')}"` : name);
const unquoted = (name: string) => (/^".*"$/s.test(name) ? name.slice(1, -1).replaceAll('""', '"') : name);

export const pivotOn = (names: string, values: string): string => `${quoted(names)}=${quoted(values)}`;

export function pivotColumns(pivot: string | undefined): [names: string, values: string] | undefined {
  const [, names, values] = /^("(?:[^"]|"")*"|[^=]*)=(.*)$/s.exec(pivot ?? "") ?? [];
  return names === undefined || values === undefined ? undefined : [unquoted(names), unquoted(values)];
}
