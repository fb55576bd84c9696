// Intervals over conditions, over people and over both, for the mean over people of any quantity.
import { countAtLeast } from "../../../resampling/p-value.js";
import { randomAt } from "../../../resampling/random.js";
import { criticalR, rToT, twoSidedP } from "../../../stats/distributions.js";
import { type Interval, quantileOf } from "../../../stats/intervals.js";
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

/**
 * Over both, the variance is that between people plus the part of the jackknife variance that people share, with
 * Satterthwaite's degrees of freedom: the rest of the jackknife variance is already in the spread between people.
 */
function byJackknife([observed, ...without]: Draws, isCorrelation: boolean): Estimate {
  const [people, conditions] = [observed.length, without.length];
  const value = meanOf(observed);
  const [link, unlink] = isCorrelation ? [fisher, Math.tanh] : [Number, Number];
  const centre = link(value);
  const boundsOf = (variance: number, df: number): Bounds | undefined => {
    if (!(variance >= 0)) return undefined;
    const reach = tQuantile(df) * Math.sqrt(variance);
    const p = centre ? twoSidedP(centre / Math.sqrt(centre ** 2 + df * variance), df) : 1;
    return { ci: [unlink(centre - reach), unlink(centre + reach)], p };
  };
  const means = Float64Array.from(without, meanOf);
  const overConditions = boundsOf(jackknifeVariance(means.map(link)), conditions - 1);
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

function percentilesOf(values: Float64Array): Bounds | undefined {
  const sorted = values.filter(Number.isFinite).sort();
  if (sorted.length < (1 - MOST_UNDEFINED) * values.length) return undefined;
  const beyond = Math.min(countAtLeast(sorted, 0), sorted.length - countAtLeast(sorted, Number.MIN_VALUE));
  const p = Math.min(1, (2 * (beyond + 1)) / (sorted.length + 1));
  return { ci: [quantileOf(sorted, 0.025), quantileOf(sorted, 0.975)], p };
}

function byBootstrap([observed, ...resampled]: Draws, weights: Float64Array[], isCorrelation: boolean): Estimate {
  const value = meanOf(observed);
  const overConditions = percentilesOf(Float64Array.from(resampled, meanOf));
  if (observed.length < 2) return estimateOf(value, overConditions);
  const overBoth = percentilesOf(Float64Array.from(resampled, (draw, at) => dot(draw, weights[at])));
  // Resampling a handful of people gives far too narrow an interval, so that one stays Student's.
  const { ci, p } = byJackknife([observed, observed, observed], isCorrelation);
  return estimateOf(value, overConditions, ci && p !== null ? { ci, p } : undefined, overBoth);
}

export type Estimator = (draws: Draws, isCorrelation: boolean) => Estimate;

export function estimatorFor({ interval, bootstraps, seed }: Given, people: number): Estimator {
  if (interval === "jackknife") return byJackknife;
  const weights = Array.from({ length: bootstraps }, (_, draw) => {
    const random = randomAt(seed, "rsa people", draw);
    const shares = new Float64Array(people);
    for (let pick = 0; pick < people; pick++) shares[random.below(people)] += 1 / people;
    return shares;
  });
  return (draws, isCorrelation) => byBootstrap(draws, weights, isCorrelation);
}
