import type { Settings } from "../../registry/options.js";
import type { Envelope } from "../../registry/result.js";
import {
  type InferFields,
  interval,
  list,
  nullable,
  number,
  object,
  oneOf,
  optional,
  text,
} from "../../registry/schema.js";
import { points, trainingSchema } from "../correlate/result.js";
import type { applyOptions } from "./descriptor.js";

const association = object({ r: number(), ci: interval() });

export const fields = {
  source: optional(oneOf(["decoder", "weights"], "What scored the maps; absent for a region")),
  subjects: number(),
  features: number("Features of the region or pattern that this cohort has"),
  score: text(),
  covariates: list(text(), "Every column of the design that is adjusted for"),
  r: number("The frozen score's correlation with the score in this cohort; positive is the predicted direction"),
  ci: interval(),
  p: nullable(number("By permutation")),
  d: optional(number("Cohen's d, for one-sample, paired and two-group tests")),
  dCi: optional(interval()),
  training: optional(trainingSchema),
  expression: optional(
    object(
      {
        cosine: optional(association),
        pearson: optional(association),
        global: association,
        givenGlobal: association,
        weightBalance: number("Σw / Σ|w|"),
        lost: number("Weights that some map has no value for"),
      },
      "r above is that of the dot product. A measure that is undefined for anyone is absent",
    ),
  ),
  dropped: list(object({ id: text(), reason: text() })),
  ids: list(text(), "The people analysed"),
  points,
};

export type ApplyResult = InferFields<typeof fields> &
  Envelope<Settings<typeof applyOptions> & { method: "pearson" | "rank"; scheme: "smith" | "sign-flip" }>;
