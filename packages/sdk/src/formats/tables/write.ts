import { type Artefact, textArtefact } from "../source.js";
import { isNumber } from "./cells.js";

export type Cell = string | number | boolean | null | undefined;

function cellText(cell: Cell): string {
  if (cell === null || cell === undefined || Number.isNaN(cell)) return "n/a";
  if (typeof cell !== "string") return String(cell);
  const line = cell.replace(/[\p{Cc}\u2028\u2029]/gu, " ");
  // Spreadsheets run text that starts with one of these marks, unless an apostrophe leads.
  const text = /^\s*[=+\-@]/.test(line) && !isNumber(line) ? `'${line}` : line;
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Tab-separated text, with n/a for missing values as BIDS has it. */
export function tsvText(header: readonly string[], rows: Iterable<readonly Cell[]>): string {
  return [header, ...rows].map((row) => `${row.map(cellText).join("\t")}\n`).join("");
}

/** A TSV file. Give `rows` as a function to make them only if the file is written. */
export function tableArtefact(
  name: string,
  header: readonly string[],
  rows: readonly (readonly Cell[])[] | (() => Iterable<readonly Cell[]>),
): Artefact {
  return textArtefact(name, () => tsvText(header, typeof rows === "function" ? rows() : rows));
}
