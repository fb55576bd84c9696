// Intervals over conditions, over people and over both, for the mean over people of any quantity.

import { criticalT, twoSidedP } from "../../../stats/distributions.js";
import type { Interval } from "../../../stats/intervals.js";
import { centred, meanOf, squaresOf } from "../../../stats/linear.js";
import { fisherZ } from "../../../stats/sample-r.js";
import type { Intervals } from "../result.js";

/** Each person's value in each draw: the data as they are, without each condition in turn, then any bootstrap samples. */
export type Draws = Float64Array[];

export type Quantity = "correlation" | "weight" | "difference";

export interface Estimate {
  value: number;
  ci: Interval | null;
  intervals: Intervals;
  /** Two-sided, against zero: the level at which a difference's `ci` would just reach it. */
  p: number | null;
}

/** How an estimate errs. */
interface Spread {
  variance: number;
  df: number;
  /** The Cornish-Fisher term for skew, by which the interval's long side is stretched. */
  lean?: number;
  /** The side that makes up for it is longer by this much. */
  bias?: number;
  /** The part of the variance that grows with the true value, as a square's does. */
  growing?: number;
}

/**
 * From each unit's pull on the estimate. A few conditions carry much of an RDM correlation: a sample that lacks them
 * has both a low value and a small error, and their heavy tail makes a variance less sure than its count suggests.
 */
function shapeOf(pulls: Float64Array): Pick<Spread, "df" | "lean"> {
  const { length } = pulls;
  const deviations = centred(pulls);
  const [squares, cubes, fourths] = [2, 3, 4].map((power) => deviations.reduce((sum, each) => sum + each ** power, 0));
  const kurtosis = (length * fourths) / squares ** 2;
  return {
    df: kurtosis > 3 ? Math.max(2, Math.floor((2 * length) / (kurtosis - 1))) : length - 1,
    lean: cubes / (6 * squares ** 1.5) || 0,
  };
}

/** Past this share of bootstrap samples without a value, the rest do not stand for them. */
const MOST_UNDEFINED = 0.05;

/** From one value in each draw. A bootstrap's own percentiles sit low and would too often miss, so it gives moments. */
function errorOf(values: Float64Array, conditions: number): Pick<Spread, "variance" | "bias"> {
  const [without, resampled] = [values.subarray(1, conditions + 1), values.subarray(conditions + 1)];
  if (!resampled.length) return { variance: (squaresOf(without) * (conditions - 1)) / conditions };
  const defined = resampled.filter(Number.isFinite);
  if (defined.length < (1 - MOST_UNDEFINED) * resampled.length) return { variance: Number.NaN };
  // A correlation has spent two degrees of freedom, which resampling does not know.
  const variance = (squaresOf(defined) / (defined.length - 1)) * (conditions / (conditions - 2));
  return { variance, bias: meanOf(defined) - values[0] };
}

interface Bounds {
  ci: Interval;
  p: number;
}

/** Student's bounds about a value, each side stretched as the spread asks. */
function boundsOf(centre: number, { variance, df, lean = 0, bias = 0, growing = 0 }: Spread): Bounds | undefined {
  if (!(variance >= 0)) return undefined;
  const [t, error] = [criticalT(df), Math.max(Math.sqrt(variance), 1e-100)];
  const leaning = (side: number) => Math.max(0, side * lean);
  const slack = (side: number) => Math.max(0, -side * bias);
  const reach = (side: number) => error * (t + leaning(side) * (2 * t * t + 1)) + slack(side);
  // If the value is ρ² and ρ errs by s, the top is (ρ + ts)², which is (ts)² above ρ² + t × error.
  const bend = (t * t * growing) / (4 * (Math.max(0, centre) + error));
  // The t at which the end that faces zero would just reach it.
  const facing = -Math.sign(centre);
  const gap = Math.max(0, (Math.abs(centre) - slack(facing)) / error - leaning(facing));
  const reached = (2 * gap) / (1 + Math.sqrt(1 + 8 * leaning(facing) * gap));
  const p = twoSidedP(reached / Math.sqrt(reached ** 2 + df), df);
  return { ci: [centre - reach(-1), centre + reach(1) + bend], p };
}

/**
 * Over both, the variance is that between people plus the part of the variance over conditions that people share, with
 * Satterthwaite's degrees of freedom: the rest of it is already in the spread between people.
 */
export function estimate(draws: Draws, conditions: number, quantity: Quantity): Estimate {
  const [observed] = draws;
  const [people, value] = [observed.length, meanOf(observed)];
  const [link, unlink] = quantity === "correlation" ? [fisherZ, Math.tanh] : [Number, Number];
  const centre = link(value);
  const around = (spread: Spread): Bounds | undefined => {
    const bounds = boundsOf(centre, quantity === "difference" ? { ...spread, growing: 0 } : spread);
    return bounds && { ci: [unlink(bounds.ci[0]), unlink(bounds.ci[1])], p: bounds.p };
  };
  const means = Float64Array.from(draws, meanOf);
  const linked = means.map(link);
  const pulls = linked.slice(1, conditions + 1).map((without) => centre - without);
  const error = errorOf(linked, conditions);
  const overConditions = pulls.every(Number.isFinite)
    ? around({ ...error, ...shapeOf(pulls), growing: error.variance })
    : undefined;
  const own = overConditions?.ci ?? null;
  if (people < 2) return { value, ci: own, intervals: { conditions: own }, p: overConditions?.p ?? null };

  const stretch = quantity === "correlation" ? Math.cosh(centre) ** 4 : 1;
  const between = (stretch * squaresOf(observed)) / (people * (people - 1));
  const overPeople = around({ variance: between, ...shapeOf(observed) });
  const varianceOf = (values: Float64Array) => errorOf(values, conditions).variance;
  const each = meanOf(observed.map((_, person) => varianceOf(Float64Array.from(draws, (draw) => draw[person]))));
  const shared = stretch * Math.max(0, (people * varianceOf(means) - each) / (people - 1));
  const df = (between + shared) ** 2 / (between ** 2 / (people - 1) + shared ** 2 / (conditions - 1));
  const overBoth = around({ variance: between + shared, df: Math.max(1, Math.floor(df + 1e-9) || 1), growing: shared });
  const intervals = { conditions: own, people: overPeople?.ci ?? null, both: null };
  if (!overConditions || !overPeople || !overBoth) return { value, ci: null, intervals, p: null };

  // Sampling people as well cannot make the answer surer, so the interval over both holds the other two.
  const all = [overConditions, overPeople, overBoth];
  const ci: Interval = [Math.min(...all.map(({ ci }) => ci[0])), Math.max(...all.map(({ ci }) => ci[1]))];
  return { value, ci, intervals: { ...intervals, both: ci }, p: Math.max(...all.map(({ p }) => p)) };
}
