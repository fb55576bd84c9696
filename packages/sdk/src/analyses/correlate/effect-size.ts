import type { Model } from "../../design/model.js";
import type { Structure } from "../../design/structure.js";
import { rToT } from "../../stats/distributions.js";
import { fisherError, type Interval } from "../../stats/intervals.js";
import { dot, meanOf } from "../../stats/linear.js";
import type { Observed } from "./inference/observe.js";

/** The standard error of atanh r. With families, they are what is counted. */
export const errorOf = (model: Model, { units }: Structure, extraCovariates = 0): number =>
  fisherError(units.length, model.covariateNames.length + extraCovariates);

/** The length of what the covariates leave of the score, in its own units. */
export const scoreLength = ({ score, probes }: Model): number => dot(score, probes[0]);

/** The score with the covariates removed, in its own units. */
export function adjustedScore(model: Model): number[] {
  const [length, mean] = [scoreLength(model), model.test === "one-sample" ? 0 : meanOf(model.score)];
  return Array.from(model.probes[0], (value) => mean + value * length);
}

/**
 * Cohen's d for a partial r: the mean, or the difference of means, over the residual SD. With covariates it is the
 * adjusted one. Absent for tests that compare no means.
 */
export function cohensD(model: Model, r: number, ci?: Interval): { d?: number; dCi?: Interval } {
  if (model.test !== "one-sample" && model.test !== "two-group") return {};
  const low = model.test === "one-sample" ? 0 : model.score.reduce((a, b) => Math.min(a, b));
  const gap = model.score.reduce((a, b) => Math.max(a, b)) - low;
  const scale = (gap * Math.sqrt(model.people)) / scoreLength(model);
  const toD = (value: number) => (scale * value) / Math.sqrt(Math.max(1 - value * value, 1e-12));
  return { d: toD(r), ...(ci && { dCi: [toD(ci[0]), toD(ci[1])] }) };
}

/** Welch's standard error at a feature over Student's: 1 unless groups differ in variance. */
export function unequalVarianceFactor({ r, statistic }: Observed, feature: number): number {
  const factor = rToT(r[feature], 1) / rToT(statistic[feature], 1);
  return Number.isFinite(factor) && factor > 0 ? factor : 1;
}
