// The definitions, written as plainly as they can be.
import { randomAt } from "../../../resampling/random.js";

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;
export const range = (count) => Array.from({ length: count }, (_, at) => at);
const product = (a, b) => sum(a.map((value, at) => value * b[at]));
const minus = (a, b) => a.map((value, at) => value - b[at]);
const centred = (values, centre = mean(values)) => values.map((value) => value - centre);

export function normals(seed, rows, columns) {
  const random = randomAt(seed, "rsa test", 0);
  return range(rows).map(() => range(columns).map(() => Math.fround(random.normal())));
}

export const cosine = (a, b) => product(a, b) / Math.sqrt(product(a, a) * product(b, b));
export const pearson = (a, b) => cosine(centred(a), centred(b));
const ranks = (values) => values.map((own) => sum(values.map((other) => Math.sign(own - other))));
export const spearman = (a, b) => pearson(ranks(a), ranks(b));
export const kendall = (a, b) =>
  sum(a.map((_, i) => sum(a.map((_, j) => Math.sign(a[i] - a[j]) * Math.sign(b[i] - b[j]))))) /
  (a.length * (a.length - 1));
export const METHODS = { pearson, spearman, kendall, cosine };

export const DISTANCES = {
  correlation: (a, b) => 1 - pearson(a, b),
  euclidean: (a, b) => Math.hypot(...minus(a, b)),
  squared: (a, b) => Math.hypot(...minus(a, b)) ** 2 / a.length,
};

/** Each of `a` and `b` has a pattern for each run. `weigh` applies the inverse covariance. */
export function crossnobis(a, b, weigh = (values) => values) {
  const gaps = a.map((pattern, run) => minus(pattern, b[run]));
  return (
    mean(gaps.flatMap((own) => gaps.filter((other) => other !== own).map((other) => product(own, weigh(other))))) /
    a[0].length
  );
}

/** By Gauss-Seidel. */
export function solve(matrix, wanted) {
  const found = wanted.map(() => 0);
  for (let pass = 0; pass < 300; pass++) {
    for (const [at, row] of matrix.entries()) found[at] += (wanted[at] - product(row, found)) / row[at];
  }
  return found;
}

export const squareFrom = (points, distance = DISTANCES.euclidean) =>
  points.map((a) => points.map((b) => (a === b ? 0 : distance(a, b))));
export const lowerOf = (square) => square.flatMap((row, at) => row.slice(0, at));
export const without = (square, left) =>
  square.filter((_, at) => at !== left).map((row) => row.filter((_, at) => at !== left));
export const largestGap = (a, b) => Math.max(...Array.from(a, (value, at) => Math.abs(value - b[at])));
