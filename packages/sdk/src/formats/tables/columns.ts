import { InputError } from "../../errors.js";
import { countOf, listOf, nearest } from "../../wording.js";
import type { Column, Table } from "../table.js";
import { fold, isDateOrTime, isNumber, keyOf, numberIn, quoted } from "./cells.js";
import { isCodeAmongGroups, likelyCodes } from "./missing-codes.js";
import { compareNaturally } from "./natural-order.js";

export interface Category {
  kind: "category";
  /** Sorted, so the order of the rows never matters. */
  levels: string[];
  /** Each row's place in `levels`, or -1 where it is missing. */
  codes: Int32Array;
}

export type Variable = { kind: "number"; values: Float64Array } | Category;

/** The columns that `name` could mean: those spelled exactly so, or else those that differ in case or spaces. */
export function columnsNamed(table: Table, name: string): Column[] {
  const exact = table.columns.filter((column) => column.name === name);
  const folded = fold(name);
  return exact.length ? exact : table.columns.filter((column) => fold(column.name) === folded);
}

export function findColumn(table: Table, name: string): Column {
  const found = columnsNamed(table, name);
  if (found.length === 1) return found[0];
  if (found.length) {
    throw new InputError("ambiguous-column", {
      culprit: name,
      problem: `${table.name} has ${found.length} columns that ${quoted(name)} could mean: ${listOf(found.map((column) => quoted(column.name)))}.`,
      fix: "Give each its own name.",
    });
  }
  const names = table.columns.map((column) => column.name);
  const meant = nearest(name, names);
  throw new InputError("unknown-column", {
    culprit: name,
    problem: `${table.name} has no column ${quoted(name)}.`,
    fix: meant ? `Did you mean ${quoted(meant)}?` : `Choose from ${listOf(names.map(quoted), 30)}.`,
  });
}

/** Where a cell is, as in: "age" for sub-07 (people.csv, line 8). */
export function placeOf(column: Column, table: Table, row: number): string {
  const line = column.origin?.lines[row];
  const owner = table.rowNames ? ` for ${table.rowNames[row]}` : "";
  return `${quoted(column.name)}${owner} (${column.origin?.file ?? table.name}, ${line ? `line ${line}` : `row ${row + 1}`})`;
}

function notANumber(column: Column, table: Table, row: number): InputError {
  const cell = column.cells[row] ?? "";
  const start = `${placeOf(column, table, row)} is ${quoted(cell)}`;
  const culprit = column.name;
  if (isDateOrTime(cell)) {
    const fix = "Replace it with a number, such as an age or the days since the first scan.";
    return new InputError("date-column", { culprit, problem: `${start}, which is a date or a time.`, fix });
  }
  const fix = column.cells.some((other) => other !== null && isNumber(other))
    ? `Correct that cell, or add --missing ${quoted(cell)} if it means that there is no value.`
    : "Choose a column of numbers, or write this one as plain numbers (two groups as 0 and 1).";
  return new InputError("not-a-number", { culprit, problem: `${start}, which is not a number.`, fix });
}

function refuseAmbiguous(column: Column, table: Table): void {
  if (!column.ambiguous) return;
  const row = column.cells.findIndex((cell) => cell !== null && /[.,]\d{3}$/.test(cell));
  throw new InputError("ambiguous-number", {
    culprit: column.name,
    problem: `${placeOf(column, table, row)} is ${quoted(column.cells[row] ?? "")}, whose mark could set off decimals or thousands.`,
    fix: "Say which mark this table uses for decimals: --decimal comma or --decimal point.",
  });
}

export function refuseCodes(suspects: number[], values: Float64Array, column: Column, table: Table): void {
  const codes = suspects.filter((code) => !column.kept?.includes(code));
  if (!codes.length) return;
  const others = values.filter((value) => codes.includes(value)).length - 1;
  const more = others ? `, as in ${countOf(others, "other row")}` : "";
  const list = quoted(codes.map((code) => `${column.name}=${code}`).join());
  throw new InputError("missing-code", {
    culprit: column.name,
    problem: `${placeOf(column, table, values.indexOf(codes[0]))} is ${codes[0]}, which looks like a code for a missing value${more}.`,
    fix: `If it is one, add --missing=${codes.join()} (or --missing ${list} for this column alone). If it is real, add --not-missing=${codes.join()}.`,
  });
}

/** A column's numbers as written, with NaN where a cell is missing. Codes such as -999 pass unremarked. */
export function writtenNumbersOf(column: Column, table: Table): Float64Array {
  refuseAmbiguous(column, table);
  const { cells } = column;
  const values = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    values[row] = cell === null ? Number.NaN : numberIn(cell);
    if (cell !== null && Number.isNaN(values[row])) throw notANumber(column, table, row);
  }
  return values;
}

/** A column's numbers, with NaN where a cell is missing. A word, or a likely missing-value code, is refused. */
export function numbersOf(column: Column, table: Table): Float64Array {
  const values = writtenNumbersOf(column, table);
  refuseCodes(likelyCodes(values), values, column, table);
  return values;
}

function refuseCodesAmongGroups(column: Column, table: Table): void {
  const { cells, labels } = column;
  const numbers = Float64Array.from(cells, (cell) =>
    cell === null || labels?.has(cell) ? Number.NaN : numberIn(cell),
  );
  const hasWords = cells.some((cell) => cell !== null && !isNumber(cell));
  refuseCodes(
    [...new Set(numbers)].filter((value) => isCodeAmongGroups(value, hasWords)),
    numbers,
    column,
    table,
  );
}

/** Each text that the cells hold, in order of appearance, and each cell's place among them, or -1. */
function distinctCells(cells: Column["cells"]): { texts: string[]; places: Int32Array } {
  const found = new Map<string | null, number>([[null, -1]]);
  const places = new Int32Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    // A person's trials follow one another, and a comparison is quicker than a hash.
    const place = row && cells[row] === cells[row - 1] ? places[row - 1] : found.get(cells[row]);
    places[row] = place ?? found.size - 1;
    if (place === undefined) found.set(cells[row], places[row]);
  }
  return { texts: [...found.keys()].filter((text) => text !== null), places };
}

/** A column as groups, even when it is coded in digits. Given its table, a group such as -999 is refused. */
export function categoryOf(column: Column, table?: Table): Category {
  if (table) refuseCodesAmongGroups(column, table);
  const { texts, places } = distinctCells(column.cells);
  const keys = texts.map(keyOf);
  const names = new Map<string, string>();
  for (const [at, text] of texts.entries()) {
    const name = column.labels?.get(text) ?? (isNumber(text) ? keys[at] : text.replace(/\s+/g, " "));
    const earlier = names.get(keys[at]);
    if (earlier === undefined || name < earlier) names.set(keys[at], name);
  }
  const sorted = [...names].sort(([a], [b]) => compareNaturally(a, b));
  const levels = new Map(sorted.map(([key], level) => [key, level]));
  const levelAt = keys.map((key) => levels.get(key) ?? -1);
  const codes = places.map((place) => (place < 0 ? -1 : levelAt[place]));
  return { kind: "category", levels: sorted.map(([, name]) => name), codes };
}

/** More distinct values than this that begin with a number ("25 years") are measurements rather than groups. */
const mostGroupsWithUnits = 8;

/** Whether a column was meant to hold numbers, though some of its cells may not. */
export function holdsNumbers({ cells, ambiguous }: Column): boolean {
  const present = cells.filter((cell) => cell !== null);
  const words = present.filter((cell) => !isNumber(cell));
  if (ambiguous || words.length <= present.length / 2) return true;
  const distinctWords = [...new Set(words.map(fold))];
  const withUnits = distinctWords.filter((word) => /^[<>~$€£(-]? ?\d[\d.,]*\D*$/.test(word));
  const distinctNumbers = new Set(present.filter(isNumber)).size;
  const otherWords = distinctWords.length - withUnits.length;
  return (
    distinctNumbers > distinctWords.length ||
    distinctNumbers + withUnits.length > Math.max(mostGroupsWithUnits, otherWords)
  );
}

const NOMINAL_NAME =
  /^(?:group|diagnosis|dx|condition|trial.?type|category|race|ethnicity|site|cent(?:re|er)|scanner|batch)(?:.?(?:id|code))?$/i;
const MOST_NUMBERED_GROUPS = 100;

/** Diagnoses or scanners that are numbered lie on no line. Two values are groups in any case. */
function numbersGroups({ name }: Column, values: Float64Array): boolean {
  if (!NOMINAL_NAME.test(name.trim())) return false;
  const present = values.filter((value) => !Number.isNaN(value));
  const { size } = new Set(present);
  return present.every(Number.isInteger) && size > 2 && size <= Math.min(MOST_NUMBERED_GROUPS, present.length / 2);
}

/** A column as numbers or as groups, whichever it holds. */
export function variableOf(column: Column, table: Table): Variable {
  if (column.nominal) return categoryOf(column, table);
  if (holdsNumbers(column)) {
    const values = numbersOf(column, table);
    return numbersGroups(column, values) ? categoryOf(column) : { kind: "number", values };
  }
  const dated = column.cells.findIndex((cell) => cell !== null && isDateOrTime(cell));
  if (dated >= 0) throw notANumber(column, table, dated);
  return categoryOf(column, table);
}

/** Those rows, in that order. Row -1 gives missing cells. */
export function selectRows(table: Table, rows: readonly number[]): Table {
  // The columns of one file share an origin, and a wide table has thousands of them.
  const origins = new Map<Column["origin"], Column["origin"]>();
  const columns = table.columns.map((column) => {
    const { cells, origin } = column;
    if (origin && !origins.has(origin)) {
      origins.set(origin, { file: origin.file, lines: new Int32Array(rows).map((row) => origin.lines[row] ?? 0) });
    }
    return { ...column, cells: rows.map((row) => cells[row] ?? null), ...(origin && { origin: origins.get(origin) }) };
  });
  const { rowNames } = table;
  return { ...table, columns, rowCount: rows.length, ...(rowNames && { rowNames: rows.map((row) => rowNames[row]) }) };
}

/** Gives the reason to leave out a row that lacks a value in any of these columns. */
export function lackOf(table: Table, names: readonly string[]): (row: number) => string | undefined {
  const columns = [...new Set(names.map((name) => findColumn(table, name)))];
  return (row) => {
    const lacking = columns.filter(({ cells }) => cells[row] === null).map(({ name }) => name);
    return lacking.length ? `no value for ${listOf(lacking)}` : undefined;
  };
}
