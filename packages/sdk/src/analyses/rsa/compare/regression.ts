// Regression of a vector of pairs on several models, from their correlations alone.
import { dot } from "../../../stats/linear.js";
import type { Pairs } from "../rdm.js";
import type { Comparer } from "./comparer.js";

/** A model with less of its variance left than this is a combination of the others, to 32-bit rounding. */
const LEAST_OWN_VARIANCE = 1e-5;

/** The rows of a correlation matrix's inverse. Undefined if it has none. */
export function inverseOf(matrix: Float64Array): Float64Array[] | undefined {
  const side = Math.sqrt(matrix.length);
  const rows = Array.from({ length: side }, (_, row) => matrix.slice(row * side, (row + 1) * side));
  for (const [k, pivotRow] of rows.entries()) {
    const pivot = pivotRow[k];
    if (!(pivot > LEAST_OWN_VARIANCE)) return undefined;
    pivotRow[k] = 1;
    for (let column = 0; column < side; column++) pivotRow[column] /= pivot;
    for (const row of rows) {
      if (row === pivotRow) continue;
      const factor = row[k];
      row[k] = 0;
      for (let column = 0; column < side; column++) row[column] -= factor * pivotRow[column];
    }
  }
  return rows;
}

export const inverseAmong = (comparer: Comparer, models: readonly Pairs[]) =>
  inverseOf(Float64Array.from(models.flatMap((a) => models.map((b) => comparer.compare(a, b)))));

export interface Regression {
  betas: number[];
  explained: number;
  partials: number[];
  /** The length of what the other models leave of the vector, for each model. */
  remainders: number[];
}

export function regress(correlations: Float64Array, inverse: Float64Array[]): Regression {
  const betas = inverse.map((row) => dot(row, correlations));
  const explained = Math.min(1, dot(betas, correlations));
  const own = betas.map((beta, m) => beta / Math.sqrt(inverse[m][m]));
  const remainders = own.map((value) => Math.sqrt(1 - explained + value ** 2));
  const partials = own.map((value, m) => (remainders[m] ** 2 > LEAST_OWN_VARIANCE ? value / remainders[m] : 0));
  return { betas, explained, partials, remainders };
}

/** The weights of the models that give the part of model `m` which the others lack, as a unit vector. */
export const ownWeights = (inverse: Float64Array[], m: number): Float64Array =>
  inverse[m].map((value) => value / Math.sqrt(inverse[m][m]));
