import { histogramOf } from "../../../stats/histogram.js";
import { type Interval, quantileOf } from "../../../stats/intervals.js";
import type { Estimate, Posterior } from "../result.js";
import type { Sample } from "./sample.js";
import type { Standardised } from "./standardise.js";

/** An interval wider than this spans half of all that a correlation can be. */
export const WIDEST_INTERVAL = 1;

export function centralEstimate(draws: Float64Array): Estimate {
  const sorted = draws.toSorted();
  return { r: quantileOf(sorted, 0.5), ci: [0.025, 0.975].map((share) => quantileOf(sorted, share)) as Interval };
}

/** What is reported of a sample. Chains that have not converged give their diagnostics and no estimate. */
export function posteriorOf(sample: Sample, { data, subjects }: Standardised): Posterior {
  const { rhat, ess, worst, converged, draws } = sample;
  const noise = data.student ? ("student" as const) : ("normal" as const);
  const about = { rhat, ess, worst, converged, draws, subjects, noise, equalNoise: data.equalNoise };
  if (!converged) return { r: null, ci: null, determined: false, ...about };

  const correlations = sample.of("r").sort();
  const { r, ci } = centralEstimate(correlations);
  const [first, second] = [sample.of("firstSpread"), sample.of(data.scores ? "firstSpread" : "secondSpread")];
  return {
    r,
    ci,
    determined: ci[1] - ci[0] <= WIDEST_INTERVAL,
    ...about,
    df: data.student ? centralEstimate(sample.of("df")).r : undefined,
    noiseRatio: centralEstimate(first.map((spread, draw) => Math.SQRT2 / Math.hypot(spread, second[draw]))).r,
    histogram: histogramOf(correlations),
  };
}
