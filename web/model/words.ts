/** How the page words counts, sizes and times. */

const grouped = (n: number | string) => String(n).replace(/\B(?=(\d{3})+$)/g, ",");

export const count = (n: number | string, noun: string): string => `${grouped(n)} ${noun}${Number(n) === 1 ? "" : "s"}`;
export const number = grouped;

export function size(bytes: number): string {
  if (bytes < 1000) return count(Math.round(bytes), "byte");
  const units = ["kB", "MB", "GB", "TB"];
  let value = bytes / 1000;
  while (value >= 999.5 && units.length > 1) {
    value /= 1000;
    units.shift();
  }
  return `${value.toFixed(value < 9.95 ? 1 : 0)} ${units[0]}`;
}

export function duration(seconds: number): string {
  if (seconds < 9.95) return `${Math.max(seconds, 0.01).toFixed(seconds < 1 ? 2 : 1)} s`;
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
export const sentence = (text: string): string => capital(text) + (/[.?!]$/.test(text) ? "" : ".");

/** Labels a value on an axis with all its digits, but none that arithmetic has added. */
export const tick = (value: number): string =>
  Number.isInteger(value) && Math.abs(value) < 1e15 ? grouped(value) : String(Number(value.toPrecision(12)));
