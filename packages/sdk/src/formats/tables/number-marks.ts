import type { Column } from "../table.js";
import { isPlainNumber } from "./cells.js";
import type { Grid } from "./grid.js";

type Mark = "point" | "comma";

/** 1,234 and 1.234 mean one thing in London and another in Berlin. */
const eitherWay = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const spellings: Record<Mark, RegExp> = {
  point: /^[+-]?(?:\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?(?:e[+-]?\d+)?$/i,
  comma: /^[+-]?(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?(?:e[+-]?\d+)?$/i,
};

/** Without typography: a true minus sign, full-width digits, and spaces or apostrophes between thousands. */
function tidied(cell: string): string {
  const text = cell.normalize("NFKC").replace(/^[−–]/, "-");
  return /^[+-]?\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?$/.test(text) ? text.replace(/[ '’]/g, "") : text;
}

const fits = (text: string, mark: Mark): boolean => /^[+-]?[.,]?\d/.test(text) && spellings[mark].test(text);

/** Whether a cell is a number in anyone's spelling. */
export function isSpelledNumber(cell: string): boolean {
  if (isPlainNumber(cell)) return true;
  if (cell.length > 40 || /^[a-z]/i.test(cell)) return false;
  const text = tidied(cell.replace(/\s?%$/, ""));
  return fits(text, "point") || fits(text, "comma");
}

/** The decimal mark that a number can only have been written with. */
function markOf(text: string): Mark | undefined {
  if (!/[.,]/.test(text) || eitherWay.test(text)) return undefined;
  return fits(text, "comma") ? "comma" : fits(text, "point") ? "point" : undefined;
}

const plainly = (text: string, mark: Mark): string =>
  mark === "point" ? text.replaceAll(",", "") : text.replaceAll(".", "").replace(",", ".");

function tidy(column: Column): void {
  const arePercentages = column.cells.every((cell) => cell === null || cell.endsWith("%"));
  column.cells = column.cells.map((cell) => {
    if (cell === null || isPlainNumber(cell) || !isSpelledNumber(cell)) return cell;
    return tidied(arePercentages ? cell.replace(/\s?%$/, "") : cell);
  });
}

function marksIn(cells: Column["cells"]): Set<Mark> {
  const marks = new Set<Mark>();
  for (const cell of cells) {
    const mark = cell === null ? undefined : markOf(cell);
    if (mark) marks.add(mark);
  }
  return marks;
}

/** The decimal mark of a column's two-way numbers, when none of its other numbers shows one. */
function inferMark({ cells }: Column, open: string[], tableMarks: Set<Mark>, separator: string): Mark | undefined {
  const has = (pattern: RegExp) => cells.some((cell) => cell !== null && pattern.test(cell));
  const written: Mark = open[0].includes(",") ? "comma" : "point";
  if (open.some((cell) => cell.includes(",") !== (written === "comma"))) return undefined;
  if (tableMarks.has(written) || has(/^[+-]?[1-9]\d{3,}$/)) return written;
  // 2.216 beside 3 is no count of thousands, whatever the other columns do.
  if (tableMarks.size) return has(/^[+-]?[1-9]$/) ? undefined : [...tableMarks][0];
  if (separator === ";") return has(/^[+-]?[1-9]\d\d$/) ? undefined : written;
  return written === "point" ? written : undefined;
}

function holdsOtherSpellings({ cells }: Column): boolean {
  let spelled = 0;
  let words = 0;
  for (const cell of cells) {
    if (cell === null || isPlainNumber(cell)) continue;
    if (isSpelledNumber(cell)) spelled++;
    else words++;
  }
  return spelled > 0 && words <= cells.length / 2;
}

/**
 * Rewrites numbers with a decimal point and no thousands marks. A column whose numbers could be read in two ways is
 * marked instead, so that it stops only a run that uses it.
 */
export function normaliseNumbers(
  columns: Column[],
  { separator, numbersAsText }: Pick<Grid, "separator" | "numbersAsText">,
  declared?: Mark,
): void {
  const unusual = new Set(columns.filter(holdsOtherSpellings));
  if (!unusual.size && separator !== ";" && declared !== "comma") return;
  for (const column of unusual) tidy(column);
  // A sheet stores its true numbers with a point, whatever it shows.
  const isSettled = (cell: string) => separator === "sheet" && isPlainNumber(cell) && !numbersAsText?.has(cell);
  const marks = columns.map(({ cells }) => marksIn(cells.filter((cell) => cell !== null && !isSettled(cell))));
  const tableMarks = new Set(marks.flatMap((each) => [...each]));
  columns.forEach((column, index) => {
    const own = [...marks[index]];
    const open = column.cells.filter(
      (cell): cell is string => cell !== null && eitherWay.test(cell) && !isSettled(cell),
    );
    if (!open.length && !unusual.has(column)) return;
    let mark = own.length === 1 ? own[0] : declared;
    if (open.length && !own.length) mark ??= inferMark(column, open, tableMarks, separator);
    if (open.length && !mark) column.ambiguous = true;
    column.cells = column.cells.map((cell) => {
      if (cell === null || isSettled(cell)) return cell;
      const cellMark = eitherWay.test(cell) ? mark : markOf(cell);
      return cellMark ? plainly(cell, cellMark) : cell;
    });
  });
}
