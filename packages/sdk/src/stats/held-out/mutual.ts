// Person j helps to train the score that person i is tested with, and i helps to train j's. So their errors are
// correlated, by the product of those two influences, and no jackknife of the answers shows it. Repeats do: they
// test i both with j in training and with j in the same test fold.
import { groupPositions } from "../../collections.js";
import { dot, meanOf, type Vector } from "../linear.js";
import { foldSums } from "./repeats.js";

/** One repeat, by independent unit. */
export interface Deal {
  foldOf: Int32Array;
  folds: number;
  /** How far the unit's term of the pooled sum is from its mean over the repeats. */
  change: Vector;
}

/** With fewer, a unit's changes are mirror images or zero. */
export const LEAST_REPEATS = 3;
/** Each repeat is paired with this many later ones, so that the work grows no faster than the repeats. */
const PARTNERS = 19;

/** Σ first.change[i] × second.change[j] over units i ≠ j, times (1 if they share a fold, less `chance`) in each. */
function crossProduct(first: Deal, members: number[][], second: Deal, chance: number): number {
  const cells = new Float64Array(second.folds);
  let inBoth = 0;
  for (const fold of members) {
    for (const i of fold) cells[second.foldOf[i]] += first.change[i];
    for (const j of fold) inBoth += cells[second.foldOf[j]] * second.change[j];
    for (const i of fold) cells[second.foldOf[i]] = 0;
  }
  const within = (deal: Deal) => dot(foldSums(first.change, deal), foldSums(second.change, deal));
  const all = meanOf(first.change) * meanOf(second.change) * first.change.length ** 2;
  const own = dot(first.change, second.change);
  return inBoth - chance * (within(first) + within(second)) + chance ** 2 * all - (1 - chance) ** 2 * own;
}

/**
 * The covariances between the units' terms, summed over all pairs. The two influences in a product come from
 * different repeats, so that their noise does not add up. Undefined when the repeats cannot tell.
 */
export function mutualCovariance(deals: readonly Deal[]): number | undefined {
  const [repeats, units] = [deals.length, deals[0].foldOf.length];
  const members = deals.map(({ foldOf }) => groupPositions(foldOf));
  const together = members.flat().reduce((sum, { length }) => sum + length * (length - 1), 0);
  const chance = together / (repeats * units * (units - 1));
  if (repeats < LEAST_REPEATS || !(chance > 0)) return undefined;

  const products: number[] = [];
  for (const [at, deal] of deals.entries()) {
    for (const later of deals.slice(at + 1, at + 1 + PARTNERS))
      products.push(crossProduct(deal, members[at], later, chance));
  }
  // Each change has lost 1 / repeats of itself to the mean.
  const estimate = meanOf(products) * (repeats / (repeats - 1) / chance) ** 2;
  // Its ceiling is reached when the changes are nothing but symmetric influences that add.
  const spread = deals.reduce((sum, { change }) => sum + dot(change, change), 0) / (repeats - 1);
  return Math.max(0, Math.min(estimate, (deals[0].folds - 1) * spread));
}
