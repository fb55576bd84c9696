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
import { dropped } from "../common-fields.js";
import { points, trainingSchema } from "../correlate/result.js";
import type { Scheme } from "../decode/design/grouping.js";
import type { applyOptions } from "./descriptor.js";

const association = object({ r: number(), ci: interval() });

export const fields = {
  source: optional(oneOf(["decoder", "weights"], "What scored the maps; absent for a region")),
  subjects: number("Maps that were scored"),
  groups: optional(
    object(
      { unit: oneOf(["sample", "run", "person", "family"]), count: number() },
      "What the test takes as independent",
    ),
  ),
  features: number("Features of the region or pattern that this cohort has"),
  lost: number("Weights that some map has no value for"),
  score: optional(text("Absent when nothing was tested")),
  covariates: list(text(), "Every column of the design that is adjusted for"),
  r: optional(
    number("The frozen score's correlation with the score in this cohort; positive is the predicted direction"),
  ),
  ci: optional(interval()),
  p: optional(nullable(number("By permutation"))),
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
      },
      "r above is that of the dot product. A measure that is undefined for anyone is absent",
    ),
  ),
  classes: optional(
    object(
      {
        names: list(text()),
        chosen: list(number(), "For each map, a position in names"),
        test: optional(
          object({
            accuracy: number("Balanced, over the classes that this cohort has"),
            ci: interval(),
            p: nullable(number("One-sided, by permutation")),
            chance: number(),
            confusion: list(list(number()), "Maps by true class, then by chosen class"),
          }),
        ),
      },
      "For a decoder of classes. With more than two there is no r",
    ),
  ),
  dropped: dropped(),
  ids: list(text(), "The people analysed"),
  scores: list(object({ name: text(), values: list(nullable(number())) }), "In the order of ids"),
  points: optional(points),
};

export type ApplyResult = InferFields<typeof fields> &
  Envelope<Settings<typeof applyOptions> & { method: "pearson" | "rank"; scheme?: "smith" | "sign-flip" | Scheme }>;
