import type { Settings } from "../../registry/options.js";
import type { Envelope } from "../../registry/result.js";
import { type InferFields, interval, list, nullable, number, object, optional, text } from "../../registry/schema.js";
import { points, trainingSchema } from "../correlate/result.js";
import type { applyOptions } from "./descriptor.js";

export const fields = {
  subjects: number(),
  features: number("Features of the region that this cohort has"),
  score: text(),
  covariates: list(text(), "Every column of the design that is adjusted for"),
  r: number("The frozen region's correlation with the score in this cohort; positive is the predicted direction"),
  ci: interval(),
  p: nullable(number("By permutation")),
  d: optional(number("Cohen's d, for one-sample, paired and two-group tests")),
  dCi: optional(interval()),
  training: trainingSchema,
  dropped: list(object({ id: text(), reason: text() })),
  ids: list(text(), "The people analysed"),
  points,
};

export type ApplyResult = InferFields<typeof fields> &
  Envelope<Settings<typeof applyOptions> & { method: "pearson" | "rank"; scheme: "smith" | "sign-flip" }>;
