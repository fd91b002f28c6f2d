/** The engine's list of formats. The page asks for their traits, never for their names. */
import { type Format, type FormatInfo, formats, type Reading, type Writing } from "../../wasm/client/generated.ts";

export type OutputFormat = FormatInfo & { name: Format; write: Writing };

export const outputs = formats.filter((format) => format.write) as OutputFormat[];

const plain = outputs.find((format) => format.default) as OutputFormat;

export const outputNamed = (name: string | undefined): OutputFormat =>
  outputs.find((format) => format.name === name) ?? plain;

export const readingOf = (name: string | undefined): Reading | undefined =>
  formats.find((format) => format.read && format.name === name)?.read;

export const labelOfFormat = (name: string): string | undefined =>
  formats.find((format) => format.name === name)?.label;

/** Returns the first format that the files do not have already, by their names. */
export function likelyFormat(names: string[]): Format {
  const has = (name: string, { extensions }: FormatInfo) =>
    extensions.some((extension) => name.replace(/\.(gz|zst)$/, "").endsWith(extension));
  return (outputs.find((format) => !names.every((name) => has(name.toLowerCase(), format))) ?? plain).name;
}
