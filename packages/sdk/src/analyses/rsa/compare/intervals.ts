// Intervals over conditions, over people and over both, for the mean over people of any quantity.
import { randomAt } from "../../../resampling/random.js";
import { criticalR, rToT, twoSidedP } from "../../../stats/distributions.js";
import type { Interval } from "../../../stats/intervals.js";
import { centred, dot, meanOf } from "../../../stats/linear.js";
import type { Given, Intervals } from "../result.js";

/** Each person's value in each draw of the conditions. Draw 0 is the data as they are. */
export type Draws = Float64Array[];

export interface Estimate {
  value: number;
  ci: Interval | null;
  intervals: Intervals;
  /** Two-sided, against zero: the level at which `ci` would just reach it. */
  p: number | null;
}

const quantiles = new Map<number, number>();

function tQuantile(df: number): number {
  if (!quantiles.has(df)) quantiles.set(df, rToT(criticalR(0.05, df), df));
  return quantiles.get(df) as number;
}

const squaresOf = (values: Float64Array) => {
  const deviations = centred(values);
  return dot(deviations, deviations);
};
const jackknifeVariance = (values: Float64Array) => (squaresOf(values) * (values.length - 1)) / values.length;

/**
 * A few conditions carry much of an RDM correlation, and a sample that lacks them has both a low value and a small
 * error. This is the Cornish-Fisher term for that skew, by which the interval's long side is stretched.
 */
function leanOf(without: Float64Array): number {
  const cubes = centred(without).reduce((sum, deviation) => sum - deviation ** 3, 0);
  return cubes / (6 * squaresOf(without) ** 1.5) || 0;
}

/** Heavy tails make a variance less sure than its count suggests. */
function freedomOf(without: Float64Array): number {
  const { length } = without;
  const kurtosis =
    (length * centred(without).reduce((sum, deviation) => sum + deviation ** 4, 0)) / squaresOf(without) ** 2;
  return kurtosis > 3 ? Math.max(2, Math.floor((2 * length) / (kurtosis - 1))) : length - 1;
}

/** Keeps a perfect fit finite. */
const fisher = (r: number) => Math.atanh(Math.max(-1 + 1e-12, Math.min(1 - 1e-12, r)));

interface Bounds {
  ci: Interval;
  p: number;
}

/** Sampling people as well cannot make the answer surer, so the interval over both holds the other two. */
function estimateOf(value: number, conditions?: Bounds, people?: Bounds, both?: Bounds): Estimate {
  if (!people)
    return {
      value,
      ci: conditions?.ci ?? null,
      intervals: { conditions: conditions?.ci ?? null },
      p: conditions?.p ?? null,
    };
  const all = conditions && both && [conditions, people, both];
  const ci: Interval | null = all
    ? [Math.min(...all.map(({ ci }) => ci[0])), Math.max(...all.map(({ ci }) => ci[1]))]
    : null;
  const intervals = { conditions: conditions?.ci ?? null, people: people.ci, both: ci };
  return { value, ci, intervals, p: all ? Math.max(...all.map(({ p }) => p)) : null };
}

/** Student's bounds about a value, on Fisher's scale if it is a correlation. */
function scaleAround(value: number, isCorrelation: boolean) {
  const [link, unlink] = isCorrelation ? [fisher, Math.tanh] : [Number, Number];
  const centre = link(value);
  const boundsOf = (variance: number, df: number, lean = 0): Bounds | undefined => {
    if (!(variance >= 0)) return undefined;
    const [t, error] = [tQuantile(df), Math.sqrt(variance)];
    const reach = (side: number) => side * error * (t + Math.max(0, side * lean) * (2 * t * t + 1));
    // The t at which the end that faces zero would just reach it.
    const facing = Math.max(0, -Math.sign(centre) * lean);
    const gap = Math.max(0, Math.abs(centre) / Math.max(error, 1e-100) - facing);
    const reached = (2 * gap) / (1 + Math.sqrt(1 + 8 * facing * gap));
    const p = twoSidedP(reached / Math.sqrt(reached ** 2 + df), df);
    return { ci: [unlink(centre + reach(-1)), unlink(centre + reach(1))], p };
  };
  return { link, centre, boundsOf };
}

/**
 * Over both, the variance is that between people plus the part of the jackknife variance that people share, with
 * Satterthwaite's degrees of freedom: the rest of the jackknife variance is already in the spread between people.
 */
function byJackknife([observed, ...without]: Draws, isCorrelation: boolean, isPlain = false): Estimate {
  const [people, conditions] = [observed.length, without.length];
  const value = meanOf(observed);
  const { link, centre, boundsOf } = scaleAround(value, isCorrelation);
  const means = Float64Array.from(without, meanOf);
  const linked = means.map(link);
  const overConditions = isPlain
    ? boundsOf(jackknifeVariance(linked), conditions - 1)
    : boundsOf(jackknifeVariance(linked), freedomOf(linked), leanOf(linked));
  if (people < 2) return estimateOf(value, overConditions);

  const stretch = isCorrelation ? Math.cosh(centre) ** 4 : 1;
  const between = (stretch * squaresOf(observed)) / (people * (people - 1));
  const own = meanOf(
    observed.map((_, person) => jackknifeVariance(Float64Array.from(without, (draw) => draw[person]))),
  );
  const shared = stretch * Math.max(0, (people * jackknifeVariance(means) - own) / (people - 1));
  const df = (between + shared) ** 2 / (between ** 2 / (people - 1) + shared ** 2 / (conditions - 1));
  const overBoth = boundsOf(between + shared, Math.max(1, Math.floor(df + 1e-9) || 1));
  return estimateOf(value, overConditions, boundsOf(between, people - 1), overBoth);
}

/** Past this share of draws without a value, the rest do not stand for them. */
const MOST_UNDEFINED = 0.05;

/** The draws give only the error: they sit below the estimate, so their own percentiles would too often miss. */
function byBootstrap(
  [observed, ...resampled]: Draws,
  isCorrelation: boolean,
  weights: Float64Array[],
  conditions: number,
): Estimate {
  const value = meanOf(observed);
  const { link, boundsOf } = scaleAround(value, isCorrelation);
  const boundsFrom = (values: Float64Array, df: number) => {
    const defined = values.filter(Number.isFinite).map(link);
    if (defined.length < (1 - MOST_UNDEFINED) * values.length) return undefined;
    return boundsOf(squaresOf(defined) / (defined.length - 1), df);
  };
  const overConditions = boundsFrom(Float64Array.from(resampled, meanOf), conditions - 1);
  if (observed.length < 2) return estimateOf(value, overConditions);
  const overBoth = boundsFrom(
    Float64Array.from(resampled, (draw, at) => dot(draw, weights[at])),
    conditions - 1,
  );
  // The bootstrap error of a mean is known without drawing it.
  const { ci, p } = byJackknife([observed, observed, observed], isCorrelation, true);
  return estimateOf(value, overConditions, ci && p !== null ? { ci, p } : undefined, overBoth);
}

/** A plain jackknife is the textbook one, with no allowance for skew or heavy tails. */
export type Estimator = (draws: Draws, isCorrelation: boolean, isPlain?: boolean) => Estimate;

export function estimatorFor({ interval, bootstraps, seed }: Given, people: number, conditions: number): Estimator {
  if (interval === "jackknife") return byJackknife;
  const weights = Array.from({ length: bootstraps }, (_, draw) => {
    const random = randomAt(seed, "rsa people", draw);
    const shares = new Float64Array(people);
    for (let pick = 0; pick < people; pick++) shares[random.below(people)] += 1 / people;
    return shares;
  });
  return (draws, isCorrelation) => byBootstrap(draws, isCorrelation, weights, conditions);
}
