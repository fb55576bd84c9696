// A decoding job as plain data, for workers.
import type { Rows } from "../../engine/tiles.js";
import type { Vector } from "../../stats/linear.js";

export type ModelName = "ridge" | "map" | "lasso" | "svr" | "svm" | "lda" | "mean";

/** Passes over the Gram matrix that one fit takes. */
export const PASSES = { ridge: 20, map: 4, mean: 8, lda: 150, svr: 2000, svm: 2000, lasso: 3000 };

/** Fewer where a draw is slow: the model is fitted by iteration, or features are picked again. */
export const usualDraws = (model: ModelName, isSelecting: boolean): number =>
  isSelecting || PASSES[model] > 1000 ? 199 : 999;

export interface Problem {
  rows: Rows;
  /** Scores, or class numbers from 0. */
  target: Vector;
  /** What null draws rearrange: classes as they are, scores less the covariates. */
  exchangeable: Vector;
  /** 0 for a score. */
  classes: number;
  /** The intercept comes first. */
  covariates: Vector[];
  global: Vector;
  /** The group that each sample stays with in every fold. */
  unitOf: Int32Array;
  /** In null draw d, sample i takes the target of sample orders[(d − 1) × samples + i]. */
  orders: Uint16Array;
  model: ModelName;
  scale: boolean;
  /** How many features each training share keeps. */
  top?: number;
  penalties?: number[];
  /** Absent: one sample is left out at a time. */
  innerFolds?: number;
  shrinkage: number;
  /** Of all features, where folds can share it. */
  gram?: Float64Array;
}

export interface Split {
  train: number[];
  /** None: the model is fitted to be shown and frozen. */
  test: number[];
  draws?: number;
  baselines?: boolean;
  /** A rearrangement of the training samples. With it, the penalty path is traced for true and shuffled targets. */
  shuffled?: number[];
  features?: Int32Array;
  /** Each pattern is first scaled to length 1. */
  unitLength?: boolean;
}

/** Draw 0 is the target as it is. */
export function targetAt({ target, exchangeable, orders }: Problem, draw: number, members: readonly number[]): Vector {
  const values = new Float64Array(members.length);
  const start = (draw - 1) * target.length;
  for (let i = 0; i < values.length; i++)
    values[i] = draw ? exchangeable[orders[start + members[i]]] : target[members[i]];
  return values;
}

/** Two classes need one column of targets, and more need one each. */
export const columnCount = (classes: number): number => (classes > 2 ? classes : 1);
