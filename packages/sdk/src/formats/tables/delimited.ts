import Papa from "papaparse";
import { textOf } from "./cells.js";
import { countWhere, type Grid, isComment, isFilled, modeOf } from "./grid.js";
import { badTable, checkCells } from "./limits.js";

/** In order of preference: a comma also occurs inside numbers and notes, and a space inside names. */
const separators = ["\t", ";", ",", "|", " "];
const sampleLines = 40;
const sampleLength = 2e6;

const splitAtSpaces = (line: string): string[] =>
  line.includes('"')
    ? Array.from(line.matchAll(/"([^"]*)"|[^ \t]+/g), ([whole, inside]) => inside ?? whole)
    : line.trim().split(/[ \t]+/);

/** The first lines that say anything, with quoted text blanked so that its separators do not count. */
function sampleOf(text: string): string[] {
  const lines = text
    .slice(0, sampleLength)
    .replace(/(?<=^|[\t;,| ])"(?:[^"]{0,2000}"")*[^"]{0,2000}"/gm, "x")
    .split("\n", 10 * sampleLines);
  if (text.length > sampleLength && lines.length > 1) lines.pop();
  return lines.filter((line) => line.trim() && !isComment(line)).slice(0, sampleLines);
}

function findSeparator(text: string): string {
  const sample = sampleOf(text);
  const inMost = (pattern: RegExp) => countWhere(sample, (line) => pattern.test(line)) > sample.length / 2;
  const isOneColumn = /^[^\t;,|]*\p{L}[^\t;,|]*$/u.test(sample[0]?.slice(0, 200) ?? "");
  if (
    isOneColumn &&
    /\d/.test(sample.slice(1).join()) &&
    sample.slice(1).every((line) => /^\s*(?:[-−]?[\d.]+(?:,\d+)?|[a-z/]+)\s*$/i.test(line))
  )
    return "\n";
  const commasPartText = inMost(/\D,|,\D/);
  let best = { separator: "\n", agreeing: 0 };
  for (const separator of separators) {
    if (separator === "," && best.agreeing && inMost(/[\t;]/) && !commasPartText) continue;
    if (separator === " " && best.agreeing && (commasPartText || inMost(/[;|]/))) continue;
    const widths = sample.map((line) => (separator === " " ? splitAtSpaces(line) : line.split(separator)).length);
    const width = modeOf(widths);
    const agreeing = countWhere(widths, (each) => each === width);
    if (width > 1 && agreeing > best.agreeing) best = { separator, agreeing };
  }
  return best.separator;
}

function occurrences(text: string, mark: string): number {
  let count = 0;
  for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) count++;
  return count;
}

function splitRows(name: string, text: string, separator: string): string[][] {
  if (separator === "\n") return text.split("\n").map((line) => [line.replace(/^\s*"(.*)"\s*$/, "$1")]);
  if (separator === " ") {
    let cells = 0;
    return text.split("\n").map((line) => {
      const row = splitAtSpaces(line);
      cells += row.length;
      checkCells(name, cells);
      return row;
    });
  }
  checkCells(name, occurrences(text, separator));
  const tight = text.includes(' "') ? text.replace(new RegExp(`([${separator}]) +"`, "g"), '$1"') : text;
  const format = { delimiter: separator, newline: "\n" } as const;
  const { data, errors } = Papa.parse<string[]>(tight, format);
  if (!errors.length) return data;
  // Most programs that write tabs never quote, so a quotation mark there can be plain text.
  if (separator === "\t" && !/^"/.test(text)) return Papa.parse<string[]>(text, { ...format, fastMode: true }).data;
  const line = occurrences(tight.slice(0, errors[0].index), "\n") + 1;
  throw badTable(
    name,
    `Line ${line} of ${name} opens a quotation mark that does not close at the end of its cell.`,
    "Remove the stray mark, or save the table again.",
  );
}

/** The cells of CSV, TSV or text in columns. */
export function delimitedGrid(name: string, bytes: Uint8Array): Grid {
  const decoded = textOf(bytes);
  if (occurrences(decoded.slice(0, 1000), "\0") > 2) {
    throw badTable(
      name,
      `${name} is not a table in a format that truer reads.`,
      "Save it as CSV (UTF-8), XLSX or SPSS .sav.",
    );
  }
  const whole = decoded.replace(/\r+\n?/g, "\n").replace(/[\0\u200b\ufeff]/g, "");
  const hint = /^"?sep=([\t;,| ])"?[^\n]*/i.exec(whole);
  const text = whole.slice(hint?.[0].length);
  const separator = hint?.[1] ?? findSeparator(text);
  checkCells(name, 10 * occurrences(text, "\n"));
  const grid: Grid = { name, rows: [], lines: [], separator, endsAbruptly: !text.endsWith("\n") };
  const hasQuotes = text.includes('"');
  // Most long tables are written by programs, and have no cell to tidy.
  const isTidy = !hasQuotes && !(separator === "\t" ? /[^\S\t\n]/ : /[^\S\n]/).test(text);
  let line = 1;
  for (const row of splitRows(name, text, separator)) {
    const start = line++;
    for (let i = 0; !isTidy && i < row.length; i++) {
      if (hasQuotes) line += occurrences(row[i], "\n");
      row[i] = row[i].trim();
    }
    if (!row.some(isFilled)) continue;
    grid.rows.push(row);
    grid.lines.push(start);
  }
  return grid;
}
