import { InputError } from "../../errors.js";
import type { Column, Table } from "../../formats/table.js";
import { isNumber, keyOf, numberIn, quoted } from "../../formats/tables/cells.js";
import { findColumn, holdsNumbers, numbersOf, writtenNumbersOf } from "../../formats/tables/columns.js";
import { listOf, nearest } from "../../wording.js";
import { compareIds, keysBeside, keysOf } from "./ids.js";

/** For each row: 1 if the rule holds, 0 if not, and a half where a missing value leaves it open. */
type Truth = number[];
const open = 0.5;
const not = (truth: Truth): Truth => truth.map((value) => 1 - value);

const mostLength = 100_000;
const mostDepth = 32;
const tokenPattern = /"([^"]*)"|'([^']*)'|`([^`]*)`|(<=|>=|!=|<>|==|&&|\|\||[<>=(),&|!≤≥≠])|[^\s<>=(),&|!≤≥≠"`]+|\S/g;
const synonyms = new Map(
  Object.entries({
    "==": "=",
    "<>": "!=",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "&": "and",
    "&&": "and",
    "|": "or",
    "||": "or",
    "!": "not",
  }),
);
const orderings = new Map<string, (a: number, b: number) => boolean>([
  ["<", (a, b) => a < b],
  ["<=", (a, b) => a <= b],
  [">", (a, b) => a > b],
  [">=", (a, b) => a >= b],
]);

interface Token {
  text: string;
  /** The operator or keyword it is, if it is one. */
  symbol?: string;
}

const tokensOf = (rule: string): Token[] =>
  Array.from(rule.matchAll(tokenPattern), ([whole, double, single, back, operator]) => {
    const isKeyword = /^(?:and|or|not|in|is|["`])$/i.test(whole);
    const symbol = operator || isKeyword ? (synonyms.get(whole) ?? whole.toLowerCase()) : undefined;
    return { text: double ?? single ?? back ?? whole, symbol };
  });

const badRule = (problem: string, fix: string): InputError =>
  new InputError("bad-where", { culprit: "--where", problem, fix });

/** A value that no one has is a typing slip, and with != it would quietly keep everyone. */
function isAmong(column: Column, table: Table, values: string[], isIdColumn: boolean): Truth {
  const { cells, labels } = column;
  if (column.ambiguous) writtenNumbersOf(column, table);
  const ids = isIdColumn ? keysOf(cells.map((cell) => cell ?? "")) : undefined;
  const keys = ids?.keys ?? cells.map((cell) => keyOf(cell ?? ""));
  const labelled = new Map([...(labels ?? [])].map(([value, label]) => [keyOf(label), keyOf(value)]));
  const present = new Set(keys);
  const wanted = values.map((value) => {
    const key = ids
      ? keysBeside([value], ids)[0]
      : present.has(keyOf(value))
        ? keyOf(value)
        : (labelled.get(keyOf(value)) ?? keyOf(value));
    if (present.has(key) || (!ids && isNumber(value) && holdsNumbers(column))) return key;
    const levels = [...new Set(cells)]
      .flatMap((cell) => (cell === null ? [] : (labels?.get(cell) ?? cell)))
      .sort(compareIds);
    const meant = nearest(value, levels);
    throw badRule(
      `No one has ${quoted(value)} in ${quoted(column.name)}.`,
      meant && levels.length > 8 ? `Did you mean ${quoted(meant)}?` : `Its values are ${listOf(levels.map(quoted))}.`,
    );
  });
  const chosen = new Set(wanted);
  return keys.map((key, row) => (cells[row] === null ? open : Number(chosen.has(key))));
}

/** The rows that a rule such as `age >= 18 and (sex = F or site in (A, B))` keeps. */
export function rowsWhere(rule: string, table: Table, idColumn?: Column): { included: boolean[]; undecided: number[] } {
  if (rule.length > mostLength)
    throw badRule("--where is too long.", "Mark the subgroup in a column of the table instead.");
  const tokens = tokensOf(rule);
  let at = 0;

  const unexpected = (wanted: string) =>
    badRule(
      `--where needs ${wanted} ${at < tokens.length ? `where it has ${quoted(tokens[at].text)}` : "at its end"}.`,
      'Write rules such as "age >= 18 and sex = F", with quotation marks around names that hold punctuation.',
    );
  function accept(symbol: string): boolean {
    if (tokens[at]?.symbol !== symbol) return false;
    at++;
    return true;
  }
  function expect(symbol: string): void {
    if (!accept(symbol)) throw unexpected(quoted(symbol));
  }
  function words(wanted: string): string {
    const start = at;
    while (at < tokens.length && !tokens[at].symbol) at++;
    if (at === start) throw unexpected(wanted);
    return tokens
      .slice(start, at)
      .map(({ text }) => text)
      .join(" ");
  }

  function comparison(): Truth {
    const column = findColumn(table, words("a column's name"));
    const among = (values: string[]) => isAmong(column, table, values, column === idColumn);
    if (accept("=")) return among([words("a value")]);
    if (accept("!=")) return not(among([words("a value")]));
    const holds = orderings.get(tokens[at]?.symbol ?? "");
    if (holds) {
      const bound = numberIn(tokens[++at]?.text ?? "");
      if (Number.isNaN(bound)) throw unexpected("a number");
      at++;
      return Array.from(numbersOf(column, table), (value) =>
        Number.isNaN(value) ? open : Number(holds(value, bound)),
      );
    }
    const asksMissing = accept("is");
    const signed = accept("not") ? not : (truth: Truth) => truth;
    if (asksMissing) {
      if (tokens[at]?.text.toLowerCase() !== "missing") throw unexpected('"missing"');
      at++;
      return signed(column.cells.map((cell) => Number(cell === null)));
    }
    if (!accept("in")) throw unexpected("one of =, !=, <, <=, >, >=, in and is");
    expect("(");
    const values = [words("a value")];
    while (accept(",")) values.push(words("a value"));
    expect(")");
    return signed(among(values));
  }

  function term(depth: number): Truth {
    if (depth > mostDepth) throw badRule(`--where is nested more than ${mostDepth} deep.`, "Simplify it.");
    if (accept("not")) return not(term(depth + 1));
    if (!accept("(")) return comparison();
    const truth = either(depth + 1);
    expect(")");
    return truth;
  }
  function chain(symbol: string, combine: (a: number, b: number) => number, next: () => Truth): Truth {
    let truth = next();
    while (accept(symbol)) truth = next().map((value, row) => combine(value, truth[row]));
    return truth;
  }
  const either = (depth: number): Truth => chain("or", Math.max, () => chain("and", Math.min, () => term(depth)));

  const truth = either(0);
  if (at < tokens.length) throw unexpected('"and" or "or"');
  if (!truth.includes(1)) throw badRule(`No row of ${table.name} meets --where ${quoted(rule)}.`, "Loosen the rule.");
  return {
    included: truth.map((value) => value === 1),
    undecided: truth.flatMap((value, row) => (value === open ? [row] : [])),
  };
}
