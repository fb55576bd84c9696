import type { Model } from "../../design/model.js";
import type { Structure } from "../../design/structure.js";
import { fisherError, type Interval } from "../../stats/intervals.js";
import { dot } from "../../stats/linear.js";

/** The standard error of atanh r. With families, they are what is counted. */
export const errorOf = (model: Model, { units }: Structure, extraCovariates = 0): number =>
  fisherError(units.length, model.covariateNames.length + extraCovariates);

/** The length of what the covariates leave of the score, in its own units. */
export const scoreLength = ({ score, probes }: Model): number => dot(score, probes[0]);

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
