import { fold, isMissingWord } from "./cells.js";
import { countWhere, type Grid, isFilled } from "./grid.js";
import { badTable } from "./limits.js";
import { isSpelledNumber } from "./number-marks.js";

/** Titles and export details may take this many rows above the header. */
const mostTitleRows = 60;
/** The first columns of a wide table say as much as all of them. */
const columnsLookedAt = 200;

const summaryWord = /^(?:(?:grand )?totals?|sum|mean|average|median|sd|std|stdev|min|max|count):?$/i;
const isWord = (cell = ""): boolean => !isMissingWord(cell) && !isSpelledNumber(cell);

/** The columns that are in use, and those that hold numbers, going by rows well below any title. */
function profileOf(rows: string[][]): { used: number[]; numeric: number[] } {
  const start = Math.min(rows.length >> 1, mostTitleRows);
  const body = rows.slice(start, start + 40);
  const all = Array.from(
    { length: Math.min(columnsLookedAt, Math.max(...body.map((row) => row.length))) },
    (_, i) => i,
  );
  const used = all.filter((i) => body.some((row) => row[i]));
  const numbersIn = (i: number) => countWhere(body, (row) => isSpelledNumber(row[i] ?? ""));
  return {
    used,
    numeric: used.filter(
      (i) =>
        numbersIn(i) >=
        Math.max(
          1,
          countWhere(body, (row) => isWord(row[i])),
        ),
    ),
  };
}

function rowNaming(rows: string[][], needed: readonly string[]): number {
  const wanted = needed.map(fold);
  return rows.slice(0, mostTitleRows).findIndex((row) => {
    const names = new Set(row.map(fold));
    return row.length > 1 && countWhere(row, isFilled) > 1 && wanted.every((name) => names.has(name));
  });
}

/** Finds the header and the rows of data: `first` up to, but not including, `end`. */
export function findHeader(grid: Grid, needed: readonly string[] = []): { header: number; first: number; end: number } {
  const { name, rows, lines } = grid;
  const { used, numeric } = profileOf(rows);
  const filled = (row: string[]) => countWhere(used, (i) => isFilled(row[i]));
  const words = (row: string[]) => countWhere(numeric, (i) => isWord(row[i]));
  const hasNumbers = (row: string[]) => numeric.some((i) => isSpelledNumber(row[i] ?? ""));
  const isNames = (row: string[]) => words(row) > numeric.length / 2;

  function byShape(): number {
    const isWide = (row: string[]) => filled(row) > used.length / 2 || (!row[0] && isNames(row));
    const isComment = (at: number) =>
      /^[#`]/.test(rows[at][0]) && at + 1 < rows.length && (!numeric.length || !hasNumbers(rows[at + 1]));
    let header = Math.max(
      0,
      rows.slice(0, mostTitleRows).findIndex((row, at) => isWide(row) && !isComment(at)),
    );
    let fullest = filled(rows[header]);
    let gaps = 0;
    for (let at = header + 1; at < Math.min(rows.length - 1, mostTitleRows); at++) {
      const followsFirstGap =
        lines[at] > lines[at - 1] + 1 && ++gaps === 1 && words(rows[header]) < numeric.length + Number(at - header < 6);
      const margin = filled(rows[at]) - fullest;
      // An unnamed first column leaves a true header one short of a first row that is all words.
      const isFuller = margin > Number(!rows[header][0] && words(rows[header]) === numeric.length && at > header + 1);
      if (isNames(rows[at]) && (isFuller || (margin === 0 && followsFirstGap))) header = at;
      fullest = Math.max(fullest, filled(rows[at]));
    }
    return header;
  }

  const named = needed.length ? rowNaming(rows, needed) : -1;
  const header = named >= 0 && filled(rows[named]) > used.length / 2 ? named : byShape();
  if (header !== named && numeric.length && !words(rows[header]) && !isNumbered(rows[header], numeric)) {
    throw badTable(
      name,
      `${name} has no header: line ${lines[header]} already holds numbers.`,
      "Add a first row that names each column.",
    );
  }

  const isUnits = (row: string[]) =>
    used.length > 1 &&
    words(row) > 0 &&
    !hasNumbers(row) &&
    (numeric.includes(used[0]) || !/[\p{L}\d]/u.test(row[used[0]] ?? ""));
  let first = header + 1;
  while (first < Math.min(rows.length, header + 3) && isUnits(rows[first])) first++;

  function isFooter(at: number): boolean {
    const column = rows[at].findIndex(isFilled);
    const cell = rows[at][column];
    if (/^(?:#(?: |$)|```)/.test(cell)) return true;
    const isNote = used.length > 1 && cell.includes(" ") && !rows[first][column]?.includes(" ");
    if (isNote && (countWhere(rows[at], isFilled) === 1 || (grid.separator === " " && !hasNumbers(rows[at]))))
      return true;
    const label = rows[at].find(isWord) ?? "";
    const place = rows[at].indexOf(label);
    return (
      summaryWord.test(label) &&
      countWhere(rows[at], isWord) === 1 &&
      rows.findIndex((row) => row[place] === label) === at &&
      !summaryWord.test(rows[first][place] ?? "") &&
      (place === column || !rows[at][used[0]])
    );
  }
  let end = rows.length;
  while (end - 1 > first && rows.length - end < mostTitleRows && isFooter(end - 1)) end--;
  return { header, first, end };
}

/** Columns can be named by rising whole numbers, as pandas names features: 0, 1, 2. */
function isNumbered(row: string[], numeric: number[]): boolean {
  const names = numeric.map((i) => row[i] ?? "").filter(isFilled);
  return (
    names.length > 2 &&
    names.every((cell, i) => /^\d+$/.test(cell) && (!i || Number(cell) > Number(names[i - 1]))) &&
    Number(names[0]) <= 1 &&
    Number(names[1]) <= 2
  );
}
