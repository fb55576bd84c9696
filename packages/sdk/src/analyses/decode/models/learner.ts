import type { Vector } from "../../../stats/linear.js";
import { columnCount } from "../problem.js";
import type { Share } from "../share.js";

/** What a decoder may know of one draw. Nothing here depends on the test samples' targets. */
export interface Lesson {
  /** The training samples' scores or classes. */
  target: Vector;
  /** Training samples in each class. */
  counts: number[];
  /** What least squares aims at: free of the covariates, and 0 for test samples. */
  columns: Vector[];
}

export interface Fit {
  /** For each column, every sample's score. */
  scores: Vector[];
  /** For each column, the weights as a sum of training patterns. */
  duals?: Vector[];
  /** The weights themselves, for a model that has no dual form. */
  weights?: Vector[];
  penalty?: number;
  /** Ridge's effective degrees of freedom, or the lasso's weights that are not 0. */
  df?: number;
  unconverged?: boolean;
}

export interface Learner {
  fit(lessons: Lesson[]): Generator<number, Fit[]>;
  /** A fit at each penalty, from the strongest. */
  path?(lesson: Lesson): Fit[];
}

/** The class that a column of targets speaks for. */
export const classOf = (classes: number, column: number): number => (classes === 2 ? 1 : column);

/**
 * A class's column is its indicator over its share of the training samples. Least squares then estimates the
 * likelihood ratio, so the highest score is the choice that serves balanced accuracy, however uneven the classes.
 */
export function lessonOf(share: Share, everyone: Vector, folds = share.folds): Lesson {
  const { trained, count, problem } = share;
  const target = everyone.subarray(0, trained);
  const counts = new Array<number>(problem.classes).fill(0);
  if (problem.classes) for (let i = 0; i < trained; i++) counts[target[i]]++;
  const columns = Array.from({ length: columnCount(problem.classes) }, (_, column) => {
    const values = new Float64Array(count);
    const own = classOf(problem.classes, column);
    if (!problem.classes) values.set(target);
    else for (let i = 0; i < trained; i++) if (target[i] === own) values[i] = trained / counts[own];
    return share.residual(values, folds).fill(0, trained);
  });
  return { target, counts, columns };
}

/** Multiplies lines by a matrix in the kernel, in room that is kept from call to call. */
export function multiplier(share: Share) {
  let [room, from, to] = [0, 0, 0];
  return (lines: readonly Vector[], matrix: number, columns = share.count): Vector[] => {
    if (lines.length > room)
      [room, from, to] = [lines.length, share.reserve(lines.length), share.reserve(lines.length)];
    share.kernel.multiplyLines(share.write(from, lines), lines.length, share.trained, matrix, columns, share.side, to);
    return share.read(to, lines.length);
  };
}

/** For a decoder that fits one draw at a time. */
export const oneByOne = (fit: (lesson: Lesson) => Fit): Learner["fit"] =>
  function* (lessons) {
    const fits: Fit[] = [];
    for (const lesson of lessons) {
      fits.push(fit(lesson));
      yield fits.length / lessons.length;
    }
    return fits;
  };

/** Powers of ten from `high` down to `low`, times `unit`. */
export const gridOf = (unit: number, high: number, low: number, steps: number): number[] =>
  Array.from({ length: steps }, (_, step) => unit * 10 ** (high - ((high - low) * step) / (steps - 1)));

/** The first of the smallest, so that a tie goes to the stronger penalty. */
export const leastAt = (errors: ArrayLike<number>): number => {
  let best = 0;
  for (let step = 1; step < errors.length; step++) if (errors[step] < errors[best]) best = step;
  return best;
};
