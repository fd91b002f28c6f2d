// Inputs below the limits whose cost could grow faster than their size. Each takes a size in MB.

/** @type {<T>(count: number, make: (i: number) => T) => T[]} */
const times = (count, make) => Array.from({ length: Math.round(count) }, (_, i) => make(i));

/** @type {Record<string, (megabytes: number) => string>} */
export const stalling = {
  "open-tags.csv": (megabytes) => `a,b\n1,${"x <y ".repeat(megabytes * 2e5)}\n`,
  "one-cell.csv": (megabytes) => `time,note\n1767225600000,${"abcdefghij".repeat(megabytes * 1e5)}\n1767225601000,x\n`,
  "own-keys.jsonl": (megabytes) =>
    times(megabytes * 2e4, (i) => `{"time":${1767225600000 + i},"device":"d${i}","k${i}":1.5}\n`).join(""),
  "few-rows.csv": (megabytes) => {
    const columns = megabytes * 1e4;
    return `${times(columns, (i) => `c${i}`)}\n${times(20, (row) => `${times(columns, (i) => `${10 + ((row + i) % 90)}.5`)}\n`).join("")}`;
  },
};
