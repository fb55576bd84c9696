// Dissimilarity matrices as they are given, checked and cut down to their pairs.

import { inputError, type Warning } from "../../errors.js";
import { edgeLayout } from "../../formats/edges.js";
import { edgesOfSquare } from "../../study/opening/edges.js";
import { countOf } from "../../wording.js";
import { likenessOf } from "./likeness.js";
import { checkConditionCount, conditionsOf, type Pairs, pairCount, pairIndex, pairsFrom, type Rdm } from "./rdm.js";
import type { Given } from "./result.js";

type Flag = "rdm" | "model";

const between = ({ labels }: Rdm, row: number, column: number) =>
  labels ? `${labels[row]} and ${labels[column]}` : `conditions ${row + 1} and ${column + 1}`;

function fromCondensed({ name }: Rdm, values: ArrayLike<number>): Pairs {
  const side = conditionsOf(values.length);
  if (!Number.isInteger(side)) {
    const problem = `${name} has ${countOf(values.length, "value")}, which is not the number of pairs among any number of conditions.`;
    throw inputError("not-an-rdm", name, problem, "Give a square matrix, or one triangle without its diagonal.");
  }
  checkConditionCount(name, side);
  return pairsFrom(side, (row, column) => values[column * (side - 1) - pairCount(column + 1) + row - 1]);
}

function fromSquare(rdm: Rdm, rows: readonly ArrayLike<number>[]): Pairs {
  const { name } = rdm;
  const side = rows.length;
  checkConditionCount(name, side);
  const square = new Float64Array(side * side);
  for (const [at, row] of rows.entries()) {
    if (row.length !== side) {
      const problem = `${name} is not square: it has ${side} rows, and row ${at + 1} has ${countOf(row.length, "value")}.`;
      throw inputError("not-an-rdm", name, problem, "Give a row and a column for each condition.");
    }
    square.set(row, at * side);
  }
  const layout = edgeLayout(side, "lower");
  const pairs = edgesOfSquare(square, layout);
  if (typeof pairs !== "number") return pairs;
  const [row, column] = [layout.to[pairs], layout.from[pairs]];
  const [there, back] = [rows[row][column], rows[column][row]].map((value) => Number(value.toPrecision(5)));
  const problem = `${name} is not symmetric: between ${between(rdm, row, column)} it has ${there} one way and ${back} the other.`;
  const fix = "If its rows and columns are in the same order, average it with its transpose.";
  throw inputError("not-symmetric", name, problem, fix);
}

/** Whether conditions are plainly more like themselves than like the others. Ties, as in a category model, say nothing. */
function peaksOnDiagonal(pairs: Pairs, diagonal: number[]): boolean {
  if (!diagonal.length || !diagonal.every((value) => value > 0)) return false;
  let [below, above] = [0, 0];
  for (let row = 1, pair = 0; row < diagonal.length; row++) {
    for (let column = 0; column < row; column++, pair++) {
      const own = Math.fround((diagonal[row] + diagonal[column]) / 2);
      below += Number(pairs[pair] < own);
      above += Number(pairs[pair] > own);
    }
  }
  return below > 3 * above;
}

/** Without a diagonal, a condition is taken to be as like itself as a correlation, or the likest pair, can be. */
function distancesOf(similarities: Pairs, diagonal: number[]): Pairs {
  const hasDiagonal = diagonal.length > 0 && diagonal.every((value) => Number.isFinite(value) && value !== 0);
  const most = similarities.reduce((a, b) => Math.max(a, b), 1);
  const selves = (row: number, column: number) => (hasDiagonal ? (diagonal[row] + diagonal[column]) / 2 : most);
  return pairsFrom(
    conditionsOf(similarities.length),
    (row, column) => selves(row, column) - similarities[pairIndex(row, column)],
  );
}

/** Data come as many noisy matrices, so it takes more to doubt one. */
const SURE_LIKENESS = { rdm: 4.5, model: 3 };

function refuseSimilarities(name: string, flag: Flag, pairs: Pairs, diagonal: number[], isDeclared: boolean): void {
  const fix = `Give --similarity ${flag}, or turn it into distances, such as 1 − r.`;
  if (peaksOnDiagonal(pairs, diagonal)) {
    const problem = `${name} holds similarities, not distances: its largest values are on the diagonal.`;
    throw inputError("similarities", name, problem, fix);
  }
  const looksRight = diagonal.includes(0) && pairs.every((value) => value >= 0);
  if (isDeclared || looksRight || likenessOf(pairs) < SURE_LIKENESS[flag]) return;
  const problem = `${name} seems to hold similarities, not distances: conditions with a high value between them relate alike to the rest.`;
  throw inputError("similarities", name, problem, `${fix} If they are distances, give --similarity none.`);
}

/** Checks a matrix, and gives its distances. `flag` is the input that it came by. */
export function pairsOf(rdm: Rdm, flag: Flag, given: Given, warnings: Warning[]) {
  const { name, values, labels } = rdm;
  const rows = typeof values[0] === "object" ? (values as readonly ArrayLike<number>[]) : undefined;
  const pairs = rows ? fromSquare(rdm, rows) : fromCondensed(rdm, values as ArrayLike<number>);
  const conditions = conditionsOf(pairs.length);
  if (labels && labels.length !== conditions) {
    const problem = `${name} has ${countOf(labels.length, "label")} for ${conditions} conditions.`;
    throw inputError("label-mismatch", name, problem, "Give one label for each condition.");
  }
  const gap = pairs.findIndex((value) => !Number.isFinite(value));
  if (gap >= 0) {
    const row = Math.floor(conditionsOf(gap));
    const problem = `${name} has no distance between ${between(rdm, gap - pairCount(row), row)}.`;
    throw inputError("missing-distance", name, problem, "Fill it in, or leave that condition out of the matrices.");
  }
  const diagonal = rows?.map((row, at) => row[at]) ?? [];
  if (given.similarity?.includes(flag)) return { name, conditions, labels, pairs: distancesOf(pairs, diagonal) };
  const isDeclared = given.similarity?.includes("none") || (flag === "rdm" ? given.distance : given.modelDistance);
  refuseSimilarities(name, flag, pairs, diagonal, Boolean(isDeclared));
  const negatives = pairs.reduce((count, value) => count + Number(value < 0), 0);
  if (negatives && pairs.every((value) => Math.abs(value) <= 1)) {
    warnings.push({
      code: "negative-distances",
      message: `${name} has ${countOf(negatives, "negative value")} and lies within ±1. Cross-validated distances can; if these are correlations, give --similarity ${flag}.`,
    });
  }
  return { name, conditions, labels, pairs };
}
