// The distribution of R² for a normal outcome on random normal predictors, and the interval that inverts it.
import { bisect } from "../../../stats/bisect.js";
import { twoSidedP } from "../../../stats/distributions.js";
import type { Interval } from "../../../stats/intervals.js";

/** Past this noncentrality the exact sum is long, and a scaled central chi-square of like mean and variance is as good. */
const MOST_SUMMED = 400;

/** The chance of an R² above `explained`, when the population's is `truth`. */
function chanceOfMore(explained: number, truth: number, count: number, terms: number): number {
  const [df, odds] = [count - terms - 1, truth / (1 - truth)];
  const noncentrality = (count - 1) * odds;
  if (noncentrality > MOST_SUMMED) {
    const mean = noncentrality + terms;
    const scale = (noncentrality * (odds + 2) + terms) / mean;
    return twoSidedP(Math.sqrt(explained / (explained + scale * (1 - explained))), df, mean / scale);
  }
  // A negative binomial mixture of the null distributions for terms, terms + 2 and so on.
  const half = (count - 1) / 2;
  let tail = twoSidedP(Math.sqrt(explained), df, terms);
  let rise = twoSidedP(Math.sqrt(explained), df, terms + 2) - tail;
  let chance = 0;
  for (let j = 0, weight = (1 - truth) ** half, left = 1; left > 1e-7; j++) {
    chance += weight * tail;
    left -= weight;
    weight *= (truth * (half + j)) / (j + 1);
    tail += rise;
    rise *= (explained * (half + j)) / (terms / 2 + j + 1);
  }
  return chance;
}

/** The 95% interval of the population R², from the unadjusted one. */
export function explainedInterval(explained: number, count: number, terms: number): Interval {
  if (explained >= 1) return [1, 1];
  const truthAt = (chance: number) =>
    bisect((truth) => chanceOfMore(explained, truth, count, terms) < chance, 0, 1, 1e-7).low;
  return [truthAt(0.025), truthAt(0.975)];
}
