import { meanOf } from "../../stats/linear.js";

/** The global signal does about as well as a pattern from this share of the pattern's lead over chance. */
export const AS_WELL = 0.75;

/** Σw / Σ|w|: how far a uniform rise of the map moves the score. */
export const balanceOf = (weights: ArrayLike<number>): number =>
  meanOf(weights) / (meanOf(Float64Array.from(weights, Math.abs)) || 1);
