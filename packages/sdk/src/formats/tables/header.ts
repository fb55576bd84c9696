import { fold, isMissingWord } from "./cells.js";
import { countWhere, type Grid, isComment, isFilled } from "./grid.js";
import { badTable } from "./limits.js";
import { isSpelledNumber } from "./number-marks.js";

/** Titles and export details may take this many rows above the header, and notes as many below the data. */
const mostMarginRows = 60;
/** The first columns of a wide table say as much as all of them. */
const columnsLookedAt = 200;

const summaryWord = /^(?:(?:grand )?totals?|sum|mean|average|median|sd|std|stdev|min|max|count):?$/i;
const isWord = (cell = ""): boolean => !isMissingWord(cell) && !isSpelledNumber(cell);

/** How rows compare with the body of the table, which is sampled well below any title. */
class Profile {
  readonly used: number[];
  readonly numeric: number[];

  constructor(rows: string[][]) {
    const start = Math.min(rows.length >> 1, mostMarginRows);
    const body = rows.slice(start, start + 40);
    const width = Math.min(columnsLookedAt, Math.max(...body.map((row) => row.length)));
    this.used = Array.from({ length: width }, (_, i) => i).filter((i) => body.some((row) => row[i]));
    this.numeric = this.used.filter((i) => {
      const numbers = countWhere(body, (row) => isSpelledNumber(row[i] ?? ""));
      return numbers > 0 && numbers >= countWhere(body, (row) => isWord(row[i]));
    });
  }

  filled = (row: string[]): number => countWhere(this.used, (i) => isFilled(row[i]));
  isWide = (row: string[]): boolean => this.filled(row) > this.used.length / 2;
  /** Words that stand where the body has numbers. */
  words = (row: string[]): number => countWhere(this.numeric, (i) => isWord(row[i]));
  isNames = (row: string[]): boolean => this.words(row) > this.numeric.length / 2;
  hasNumbers = (row: string[]): boolean => this.numeric.some((i) => isSpelledNumber(row[i] ?? ""));
}

function headerByNames({ rows }: Grid, profile: Profile, needed: readonly string[]): number {
  const wanted = needed.map(fold);
  return rows.slice(0, wanted.length && mostMarginRows).findIndex((row) => {
    const names = new Set(row.map(fold));
    return profile.isWide(row) && wanted.every((name) => names.has(name));
  });
}

/** The first wide row, unless a row of names soon after is fuller, or as full and set off by an empty row. */
function headerByShape({ rows, lines }: Grid, profile: Profile): number {
  const top = rows.slice(0, Math.min(mostMarginRows, Math.max(1, rows.length - 1)));
  const isRemark = (at: number) => isComment(rows[at][0]) && !profile.hasNumbers(rows[at + 1] ?? []);
  const lacksCorner = rows[0].length + 1 === rows[1]?.length && profile.hasNumbers(rows[1]);
  const isCandidate = (row: string[], at: number) =>
    (profile.isWide(row) || (!row[0] && profile.isNames(row)) || (!at && lacksCorner)) && !isRemark(at);
  let header = Math.max(0, top.findIndex(isCandidate));
  let fullest = profile.filled(rows[header]);
  let gaps = 0;
  for (let at = header + 1; at < top.length; at++) {
    const followsFirstGap = lines[at] > lines[at - 1] + 1 && ++gaps === 1;
    const filled = profile.filled(rows[at]);
    // A row of data with a word for each number has its id, which has digits as names seldom do.
    const hasId = profile.used.some((i) => !profile.numeric.includes(i) && /\d$/.test(rows[at][i] ?? ""));
    if (profile.isNames(rows[at]) && !hasId && filled + Number(followsFirstGap) > fullest) header = at;
    fullest = Math.max(fullest, filled);
  }
  return header;
}

/** Numbers can name columns, as atlas labels or pandas' 0, 1, 2 do, but then they are whole and rising. */
function isNumbered(row: string[], next: string[], { numeric, used }: Profile): boolean {
  const names = numeric.map((i) => row[i] ?? "").filter(isFilled);
  const rise = names.every((cell, i) => /^\d+$/.test(cell) && (!i || Number(cell) > Number(names[i - 1])));
  const headsIds = used.some((i) => !/\d/.test(row[i] ?? "") && /\d/.test(next[i] ?? ""));
  return rise && (headsIds || /^(?:0,1,2|1,2,3)(?:,|$)/.test(names.join()));
}

/** Words under the names of number columns, in a row that is nobody's. */
function isUnits(row: string[], profile: Profile): boolean {
  const { used, numeric } = profile;
  const isNobodys = numeric.includes(used[0]) || !/[\p{L}\d]/u.test(row[used[0]] ?? "");
  return used.length > 1 && isNobodys && profile.words(row) > 0 && !profile.hasNumbers(row);
}

function isNote(row: string[], firstRow: string[], profile: Profile, separator: string): boolean {
  const column = row.findIndex(isFilled);
  if (/^(?:#(?: |$)|```)/.test(row[column])) return true;
  if (profile.used.length < 2 || separator === " " || countWhere(row, isFilled) > 1) return false;
  return row[column].includes(" ") && !firstRow[column]?.includes(" ");
}

/** A row such as "Total", whose word leads it and is no value of that column elsewhere. */
function isSummary(rows: string[][], at: number, first: number): boolean {
  const row = rows[at];
  const column = row.findIndex((cell) => isWord(cell));
  if (column < 0 || !summaryWord.test(row[column]) || countWhere(row, isWord) > 1) return false;
  // Among ids that are names or initials, Max and SD are people.
  if (!/\d/.test(rows[first][column] || "0") && !/total/i.test(row[column])) return false;
  return (
    rows.findIndex((other, index) => index >= first && other[column] === row[column]) === at &&
    (column === 0 || !row[0])
  );
}

/** Finds the header and the rows of data: `first` up to, but not including, `end`. */
export function findHeader(grid: Grid, needed: readonly string[] = []): { header: number; first: number; end: number } {
  const { name, rows, lines, separator } = grid;
  const profile = new Profile(rows);
  const named = headerByNames(grid, profile, needed);
  const header = named >= 0 ? named : headerByShape(grid, profile);
  const holdsData = profile.hasNumbers(rows[header]) && !profile.words(rows[header]);
  if (named < 0 && holdsData && !isNumbered(rows[header], rows[header + 1] ?? [], profile)) {
    const problem = `${name} has no header: line ${lines[header]} already holds numbers.`;
    throw badTable(name, problem, "Add a first row that names each column.");
  }
  let first = header + 1;
  while (first < Math.min(rows.length, header + 3) && isUnits(rows[first], profile)) first++;
  const isFooter = (at: number) => isNote(rows[at], rows[first], profile, separator) || isSummary(rows, at, first);
  let end = rows.length;
  while (end - 1 > first && rows.length - end < mostMarginRows && isFooter(end - 1)) end--;
  return { header, first, end };
}
