import { countOf } from "../../wording.js";
import type { Column, Table } from "../table.js";
import { isMissingWord } from "./cells.js";
import { countWhere, type Grid, isFilled, modeOf } from "./grid.js";
import { findHeader } from "./header.js";
import { badTable, checkCells } from "./limits.js";
import { normaliseNumbers } from "./number-marks.js";
import type { TableOptions } from "./specs.js";

/** A row with a cell too many or too few would put values under the wrong names. */
function checkWidths({ name, rows, lines, separator, endsAbruptly }: Grid, names: string[]): void {
  if (separator === "sheet") return;
  const usual = modeOf(rows.map((row) => row.length));
  const named = names.findLastIndex(isFilled) + 1;
  // Editors strip closing tabs, and some exports leave out every row's empty last cells.
  const omitsEmptyEnds = separator === "\t" || (separator !== " " && countWhere(rows, (row) => row.length < named) > 2);
  rows.forEach((row, at) => {
    const isLong =
      row.length > names.length &&
      (row.slice(names.length).some(isFilled) || (separator === "," && row.length > usual));
    const isCutOff = endsAbruptly && at === rows.length - 1 && usual >= named;
    if (!isLong && (row.length >= named || (omitsEmptyEnds && !isCutOff))) return;
    throw badTable(
      name,
      `Line ${lines[at]} of ${name} has ${countOf(row.length, "cell")}, but the header names ${countOf(named, "column")}.`,
      isLong
        ? "Put quotation marks around any cell that holds the separator, such as a number with a decimal comma."
        : "Write n/a for each missing value, and check that the file is complete.",
    );
  });
}

/** Rows turned into columns, with missing values as null and numbers spelled plainly. */
export function columnsOf(grid: Grid, names: string[], decimal: TableOptions["decimal"]): Column[] {
  const { rows } = grid;
  checkCells(grid.name, rows.length * names.length);
  const origin = { file: grid.name, lines: new Int32Array(grid.lines) };
  const columns = names.map((name): Column => ({ name, cells: new Array(rows.length), origin }));
  // Blocks of columns keep both sides of the transposition in the cache.
  for (let start = 0; start < names.length; start += 32) {
    const end = Math.min(start + 32, names.length);
    for (let at = 0; at < rows.length; at++) {
      for (let i = start; i < end; i++) {
        const cell = rows[at][i] ?? "";
        columns[i].cells[at] = isMissingWord(cell) ? null : cell;
      }
    }
  }
  normaliseNumbers(columns, grid, decimal);
  return columns;
}

export function tableOfGrid(grid: Grid, { needed, decimal }: TableOptions): Table {
  const { name, separator } = grid;
  if (!grid.rows.length) throw badTable(name, `${name} is empty.`, "Give a table with a header and rows below it.");
  const { header, first, end } = findHeader(grid, needed);
  const headings = grid.rows[header];
  // Files that were joined end to end repeat their header.
  const isData = (at: number) => at >= first && at < end && headings.some((cell, i) => cell !== grid.rows[at][i]);
  const body: Grid = {
    ...grid,
    rows: grid.rows.filter((_, at) => isData(at)),
    lines: grid.lines.filter((_, at) => isData(at)),
    endsAbruptly: grid.endsAbruptly && end === grid.rows.length,
  };
  if (!body.rows.length) throw badTable(name, `${name} has a header but no rows.`, "Check that it was saved in full.");

  const names = headings.map((cell) => cell.replace(/\s+/g, " "));
  // NumPy writes its header as a comment.
  if (names[0] === "#" && separator === " " && names.length > body.rows[0].length) names.shift();
  names[0] = names[0].replace(/^# /, "");
  // R writes row names without a heading.
  const hasRowNames = /[\t ]/.test(separator) && body.rows.every((row) => row.length === names.length + 1);
  if (hasRowNames && body.rows.some((row) => row.at(-1))) names.unshift("");
  checkWidths(body, names);

  const columns = columnsOf(body, names, decimal)
    .map((column, i) =>
      column.name || column.cells.every((cell) => cell === null) ? column : { ...column, name: `column ${i + 1}` },
    )
    .filter((column) => column.name);
  return { name, columns, rowCount: body.rows.length };
}
