import { lowerBound } from "../stats/sorted.js";

/** How many of the ascending values are at least `value`. Most of a map lies below them all, and needs no search. */
export const countAtLeast = (sorted: ArrayLike<number>, value: number): number =>
  sorted.length - (value <= sorted[0] ? 0 : lowerBound(sorted, value));

/** The observed labelling counts as one draw, so the smallest p is 1 / (draws + 1). */
export const permutationP = (sortedNull: ArrayLike<number>, observed: number): number =>
  (countAtLeast(sortedNull, observed) + 1) / (sortedNull.length + 1);

/** The value that an observed one must exceed for p ≤ alpha; undefined when there are too few draws for that. */
export function criticalValue(sortedNull: ArrayLike<number>, alpha: number): number | undefined {
  const allowed = Math.floor(alpha * (sortedNull.length + 1) + 1e-9);
  return sortedNull[sortedNull.length - allowed];
}
