import { countOfFeatures, decimal, formatR } from "../../../wording.js";
import type { DecodeResult } from "../result.js";

export const MODEL_NAMES = {
  ridge: "ridge regression",
  map: "the mass-univariate map",
  lasso: "the lasso",
  svr: "linear support vector regression",
  svm: "a linear support vector machine",
  lda: "shrinkage LDA",
  mean: "the most correlated class mean",
};

export const BASELINE_NAMES = { map: "Univariate map", global: "Global signal alone", covariates: "Covariates alone" };
export const UNITS = { sample: "samples", run: "runs", person: "people", family: "families" };
export const PENALTY_NAMES: Record<string, string> = { ridge: "α", lasso: "λ", svr: "C", svm: "C" };

export const heldOutValue = ({ heldOut }: DecodeResult): number => heldOut.r ?? heldOut.accuracy ?? 0;
export const measureName = ({ classes }: DecodeResult): string => (classes.length ? "balanced accuracy" : "r");

export const formatAccuracy = (value: number): string => `${decimal(100 * value, 1)}%`;

/** ".33" for a correlation, "51.0%" for an accuracy. */
export const formatter = ({ classes }: DecodeResult): ((value: number) => string) =>
  classes.length ? formatAccuracy : (value) => formatR(value);

export const featuresOf = ({ featureKind }: DecodeResult, count: number): string => countOfFeatures(count, featureKind);

/** Without a test, the interval decides. */
export const beatsChance = ({ heldOut, chance }: DecodeResult): boolean =>
  heldOut.p === null ? heldOut.ci[0] > chance : heldOut.p <= 0.05;
