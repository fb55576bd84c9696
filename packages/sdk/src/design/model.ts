import { groupPositions } from "../collections.js";
import { InputError } from "../errors.js";
import type { Table } from "../formats/table.js";
import { dot, orthonormalise, unitResidual, type Vector } from "../stats/linear.js";
import { countOf, listOf } from "../wording.js";
import { type CodedTerm, codeTerm, type NamedColumn } from "./coding.js";
import { checkLevels } from "./slips.js";
import type { DesignOptions, Hypothesis } from "./terms.js";

/** One test's linear model, as plain data: map = tested × β + covariates × γ + error. */
export interface Model {
  name: string;
  people: number;
  test: "correlation" | "two-group" | "one-sample" | "f";
  /** Levels of the tested category. */
  groups?: string[];
  /** The tested column in its own units; the first of them in an F test. */
  score: Vector;
  /** The intercept comes first, unless it is what is tested. */
  covariates: Vector[];
  /** Without the intercept. */
  covariateNames: string[];
  /** Orthonormal, spanning the covariates. */
  basis: Vector[];
  /** Orthonormal, spanning what the tested columns add. A map's unit residual times the first is its partial r. */
  probes: Vector[];
  df: number;
  varianceInflation: number;
  /** The people of each group, when groups may differ in variance. */
  varianceGroups?: number[][];
}

const LEAST_DF = 2;
const LEAST_GROUP = 3;

/** Names the columns that `column` cannot be told apart from. */
function collinear(column: NamedColumn, earlier: NamedColumn[]): InputError {
  let partners = earlier;
  for (const candidate of earlier.slice(1)) {
    const rest = partners.filter((each) => each !== candidate);
    if (!unitResidual(column.values, orthonormalise(rest.map(({ values }) => values)))) partners = rest;
  }
  const names = partners.slice(1).map(({ name }) => `"${name}"`);
  return new InputError("collinear-design", {
    culprit: column.name,
    problem: names.length
      ? `The design cannot be estimated: "${column.name}" is fully determined by ${listOf(names)}.`
      : `The design cannot be estimated: "${column.name}" is the same for everyone.`,
    fix: "Leave one of these columns out, or merge levels that always occur together.",
  });
}

/** Refuses a design whose columns, the intercept first, are too many or not independent. */
function checkEstimable(columns: NamedColumn[], terms: CodedTerm[], people: number): void {
  if (people - columns.length < LEAST_DF) {
    const widest = terms.toSorted((a, b) => b.columns.length - a.columns.length)[0];
    const blame = widest?.columns.length > 1 ? `, ${widest.columns.length} of them for "${widest.name}"` : "";
    throw new InputError("too-few-people", {
      culprit: blame ? widest.name : countOf(people, "person", "people"),
      problem: `Too few people: ${people}, for a design of ${countOf(columns.length, "column")}${blame}.`,
      fix: `Include at least ${columns.length + LEAST_DF} people, or use fewer covariates.`,
    });
  }
  const basis: Vector[] = [];
  for (const [index, column] of columns.entries()) {
    const residual = unitResidual(column.values, basis);
    if (!residual) throw collinear(column, columns.slice(0, index));
    basis.push(residual);
  }
}

/** The cells of the tested term's categories. */
function varianceGroupsOf(tested: CodedTerm[], name: string, people: number): number[][] | undefined {
  const categories = tested.flatMap((term) => term.categories);
  if (!categories.length) return undefined;
  const labels = Array.from({ length: people }, (_, i) =>
    categories.map(({ levels, codes }) => levels[codes[i]]).join(", "),
  );
  const cells = groupPositions(labels);
  const small = cells.find((cell) => cell.length < LEAST_GROUP);
  if (!small) return cells;
  throw new InputError("small-group", {
    culprit: name,
    problem: `Group "${labels[small[0]]}" of "${name}" has ${countOf(small.length, "person", "people")}: too few to estimate its variance.`,
    fix: "Leave it out with --where, or give --variance equal if the groups' variances can be taken as equal.",
  });
}

/** Everyone in `table` must have a value in the hypothesis's columns. */
export function buildModel(hypothesis: Hypothesis, table: Table, options: DesignOptions): Model {
  const people = table.rowCount;
  const code = (terms: Hypothesis["tested"]) => terms.map((term) => codeTerm(term, table, options.method === "rank"));
  const [tested, adjusted] = [code(hypothesis.tested), code(hypothesis.adjusted)];
  for (const { name, categories } of tested) for (const category of categories) checkLevels(name, category);
  const name = tested.map((term) => term.name).join(" + ") || hypothesis.name;
  const intercept = { name: "intercept", values: new Float64Array(people).fill(1) };
  const covariates = adjusted.flatMap((term) => term.columns);
  const effects = tested.flatMap((term) => term.columns);
  checkEstimable([intercept, ...covariates, ...effects], [...tested, ...adjusted], people);

  const nuisance = (effects.length ? [intercept, ...covariates] : covariates).map(({ values }) => values);
  const columns = (effects.length ? effects : [intercept]).map(({ values }) => values);
  const basis = orthonormalise(nuisance);
  const [only] = tested.length === 1 && hypothesis.tested[0].length === 1 ? tested : [];
  const groups = only?.categories[0]?.levels;
  const explained = (column: Vector) =>
    basis.reduce((sum, each) => sum + dot(each, column) ** 2, 0) / dot(column, column);
  return {
    name,
    people,
    test: !effects.length ? "one-sample" : effects.length > 1 ? "f" : groups ? "two-group" : "correlation",
    groups,
    score: only?.values ?? columns[0],
    covariates: nuisance,
    covariateNames: covariates.map((column) => column.name),
    basis,
    probes: orthonormalise(columns, basis),
    df: people - nuisance.length - columns.length,
    varianceInflation: Math.max(...columns.map((column) => 1 / (1 - explained(column)))),
    varianceGroups: options.variance === "equal" ? undefined : varianceGroupsOf(tested, name, people),
  };
}
