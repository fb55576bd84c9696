// From terms to columns of numbers. Everything is centred, so a main effect is the effect at everyone's average.
import { InputError } from "../errors.js";
import type { Table } from "../formats/table.js";
import { type Category, categoryOf, findColumn, numbersOf, variableOf } from "../formats/tables/columns.js";
import { centred, type Vector } from "../stats/linear.js";
import { type Factor, factorName, type Term, termName } from "./formula.js";

export interface NamedColumn {
  name: string;
  values: Vector;
}

export interface CodedTerm {
  name: string;
  columns: NamedColumn[];
  /** The term's factors that split people into groups. A number with only two values is one of them. */
  categories: Pick<Category, "levels" | "codes">[];
  /** The term's own values, before centring, when it is one factor with one column. */
  values?: Vector;
}

const MOST_COLUMNS = 1000;

function ranksOf(values: Vector): Vector {
  const first = new Map<number, number>();
  const last = new Map<number, number>();
  for (const [index, value] of values.toSorted().entries()) {
    if (!first.has(value)) first.set(value, index);
    last.set(value, index);
  }
  return values.map((value) => ((first.get(value) ?? 0) + (last.get(value) ?? 0)) / 2 + 1);
}

const constantColumn = (name: string, value: string | number) =>
  new InputError("constant-column", {
    culprit: name,
    problem: `"${name}" is constant: it is ${value} for everyone analysed.`,
    fix: "Check the table, or choose a column that varies.",
  });

const tooManyColumns = (name: string, count: number) =>
  new InputError("too-many-levels", {
    culprit: name,
    problem: `"${name}" would take ${count} columns of the design; the limit is ${MOST_COLUMNS}.`,
    fix: "Check that it is the column you meant, or merge its rare levels.",
  });

function codeCategory(name: string, category: Pick<Category, "levels" | "codes">): CodedTerm {
  const { levels, codes } = category;
  if (levels.length < 2) throw constantColumn(name, `"${levels[0]}"`);
  if (levels.length > MOST_COLUMNS) throw tooManyColumns(name, levels.length - 1);
  const indicators = levels.slice(1).map((_, index) => Float64Array.from(codes, (code) => Number(code === index + 1)));
  return {
    name,
    columns: indicators.map((values, index) => ({ name: `${name} = ${levels[index + 1]}`, values: centred(values) })),
    categories: [category],
    values: levels.length === 2 ? indicators[0] : undefined,
  };
}

function transformed(factor: Factor, values: Vector): Vector {
  const { column, transform } = factor;
  if (transform !== "log" && transform !== "sqrt") return values;
  const result = values.map(Math[transform]);
  const bad = result.findIndex((value) => !Number.isFinite(value));
  if (bad < 0) return result;
  throw new InputError("bad-transform", {
    culprit: column,
    problem: `${factorName(factor)} cannot be taken, because "${column}" holds ${values[bad]}.`,
    fix: "Leave the transform out, or use --method rank.",
  });
}

function codeFactor(factor: Factor, table: Table, rank: boolean): CodedTerm {
  const column = findColumn(table, factor.column);
  if (factor.transform === "factor") return codeCategory(column.name, categoryOf(column, table));
  const name = factorName({ ...factor, column: column.name });
  const variable = factor.transform || factor.power ? undefined : variableOf(column, table);
  if (variable?.kind === "category") return codeCategory(name, variable);

  const given = transformed(factor, variable?.values ?? numbersOf(column, table));
  const distinct = [...new Set(given)].sort((a, b) => a - b);
  if (distinct.length < 2) throw constantColumn(name, distinct[0]);
  const base = rank && distinct.length > 2 ? ranksOf(given) : given;
  const { power } = factor;
  const values = power ? centred(base).map((value) => value ** power) : base;
  const codes = () => Int32Array.from(given, (value) => Number(value === distinct[1]));
  return {
    name,
    columns: [{ name, values: centred(values) }],
    categories: distinct.length === 2 ? [{ levels: distinct.map(String), codes: codes() }] : [],
    values,
  };
}

export function codeTerm(term: Term, table: Table, rank: boolean): CodedTerm {
  return term
    .map((factor) => codeFactor(factor, table, rank))
    .reduce((left, right) => {
      const count = left.columns.length * right.columns.length;
      if (count > MOST_COLUMNS) throw tooManyColumns(termName(term), count);
      return {
        name: `${left.name}:${right.name}`,
        columns: left.columns.flatMap((a) =>
          right.columns.map((b) => ({
            name: `${a.name}:${b.name}`,
            values: centred(a.values.map((value, i) => value * b.values[i])),
          })),
        ),
        categories: [...left.categories, ...right.categories],
      };
    });
}
