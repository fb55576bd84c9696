// Vectors over people. Maps never come through here: they go through the kernel.

export type Vector = Float64Array;

/** A column whose residual is this much shorter than itself is a combination of the others. */
const DEPENDENT = 1e-7;

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

export const lengthOf = (values: ArrayLike<number>): number => Math.sqrt(dot(values, values));

export function meanOf(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

export function centred(values: Vector): Vector {
  const mean = meanOf(values);
  return values.map((value) => value - mean);
}

/** The sum of squares about the mean. */
export function squaresOf(values: ArrayLike<number>): number {
  const mean = meanOf(values);
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - mean) ** 2;
  return squares;
}

export const sdOf = (values: ArrayLike<number>): number => Math.sqrt(squaresOf(values)) / Math.sqrt(values.length - 1);

/** Rounding can carry a correlation past ±1. */
export const clampedR = (r: number): number => Math.max(-1, Math.min(1, r));

function subtractScaled(values: Vector, column: Vector, weight: number): void {
  for (let i = 0; i < values.length; i++) values[i] -= weight * column[i];
}

/** What is left of `values` once an orthonormal basis is removed. */
export function residualOf(values: ArrayLike<number>, basis: readonly Vector[]): Vector {
  const residual = new Float64Array(values);
  for (let j = 0; j < basis.length; j++) subtractScaled(residual, basis[j], dot(residual, basis[j]));
  return residual;
}

/** The residual scaled to unit length, or undefined when the basis leaves nothing. */
export function unitResidual(values: ArrayLike<number>, basis: readonly Vector[]): Vector | undefined {
  const whole = lengthOf(values);
  let residual = residualOf(values, basis);
  // A second pass restores the orthogonality that cancellation cost the first.
  if (lengthOf(residual) < whole / 100) residual = residualOf(residual, basis);
  const length = lengthOf(residual);
  if (!(length > DEPENDENT * whole)) return undefined;
  for (let i = 0; i < residual.length; i++) residual[i] /= length;
  return residual;
}

/** An orthonormal vector for each column, beyond `basis`. A column that adds nothing gives zeros. */
export function orthonormalise(columns: readonly Vector[], basis: readonly Vector[] = []): Vector[] {
  const all = [...basis];
  for (const column of columns) all.push(unitResidual(column, all) ?? new Float64Array(column.length));
  return all.slice(basis.length);
}

/**
 * Like `orthonormalise`, but fitted in the people whose `training` is 1 and only evaluated in the others. A column
 * that adds nothing in training, such as a category that is absent there, gives zeros and so a coefficient of 0.
 */
export function trainingBasis(columns: readonly Vector[], training: Vector): Vector[] {
  const basis: Vector[] = [];
  const trainingDot = (a: Vector, b: Vector) => {
    let sum = 0;
    for (let i = 0; i < a.length; i++) sum += training[i] * a[i] * b[i];
    return sum;
  };
  for (const column of columns) {
    const residual = column.slice();
    for (const earlier of [...basis, ...basis]) subtractScaled(residual, earlier, trainingDot(residual, earlier));
    const length = Math.sqrt(trainingDot(residual, residual));
    const scale = length > DEPENDENT * lengthOf(column) ? 1 / length : 0;
    basis.push(residual.map((value) => value * scale));
  }
  return basis;
}

/** Each person's leverage under an orthonormal basis. */
export function leverages(basis: readonly Vector[], people: number): Vector {
  const sums = new Float64Array(people);
  for (const column of basis) for (let i = 0; i < people; i++) sums[i] += column[i] ** 2;
  return sums;
}

export function joined(vectors: readonly Vector[]): Vector {
  const all = new Float64Array(vectors.reduce((sum, vector) => sum + vector.length, 0));
  let filled = 0;
  for (const vector of vectors) {
    all.set(vector, filled);
    filled += vector.length;
  }
  return all;
}
