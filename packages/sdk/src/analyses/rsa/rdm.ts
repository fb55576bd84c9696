// Dissimilarity matrices, and the pairs of conditions that they are held as.
import { inputError } from "../../errors.js";
import { checkLimit } from "../../formats/limits.js";
import { sharedArray } from "../../memory.js";
import { countOf } from "../../wording.js";

/** A matrix of dissimilarities between conditions. */
export interface Rdm {
  name: string;
  /** Its rows, or the pairs in the order of SciPy's and MATLAB's `pdist`. */
  values: readonly ArrayLike<number>[] | ArrayLike<number>;
  labels?: readonly string[];
  /** Matrices of one person and region are averaged. By default, each is a person of its own. */
  person?: string;
  region?: string;
}

/** The lower triangle, row by row: (1,0) (2,0) (2,1) (3,0) and so on. */
export type Pairs = Float32Array;

/** Something with an entry for each condition. */
export interface Labelled {
  name: string;
  conditions: number;
  labels?: readonly string[];
}

export const LEAST_CONDITIONS = 4;
const MOST_CONDITIONS = 2000;

export const pairCount = (conditions: number): number => (conditions * (conditions - 1)) / 2;
export const pairIndex = (a: number, b: number): number => (a > b ? pairCount(a) + b : pairCount(b) + a);
/** Fractional when no number of conditions has this many pairs. */
export const conditionsOf = (pairs: number): number => (1 + Math.sqrt(1 + 8 * pairs)) / 2;

export function checkConditionCount(name: string, conditions: number): void {
  checkLimit(name, conditions, MOST_CONDITIONS, "conditions");
  if (conditions >= LEAST_CONDITIONS) return;
  const problem = `${name} has ${countOf(conditions, "condition")}, too few pairs to correlate.`;
  throw inputError("too-few-conditions", name, problem, `Give at least ${LEAST_CONDITIONS} conditions.`);
}

export function pairsFrom(conditions: number, distance: (row: number, column: number) => number): Pairs {
  const pairs = sharedArray(Float32Array, pairCount(conditions));
  for (let row = 1, pair = 0; row < conditions; row++) {
    for (let column = 0; column < row; column++) pairs[pair++] = distance(row, column);
  }
  return pairs;
}

/** The pairs among these conditions, in their order. */
export const reordered = (pairs: Pairs, order: readonly number[]): Pairs =>
  pairsFrom(order.length, (row, column) => pairs[pairIndex(order[row], order[column])]);

export function squareOf(pairs: Pairs): Float32Array {
  const side = conditionsOf(pairs.length);
  const square = new Float32Array(side * side);
  for (let row = 1, pair = 0; row < side; row++) {
    for (let column = 0; column < row; column++, pair++) {
      square[row * side + column] = pairs[pair];
      square[column * side + row] = pairs[pair];
    }
  }
  return square;
}

export function meanPairs(all: readonly Pairs[]): Pairs {
  if (all.length === 1) return all[0];
  const sums = new Float64Array(all[0].length);
  for (const pairs of all) for (let pair = 0; pair < sums.length; pair++) sums[pair] += pairs[pair];
  return Float32Array.from(sums.map((sum) => sum / all.length));
}
