import type { Settings } from "../../registry/options.js";
import type { Envelope } from "../../registry/result.js";
import {
  flag,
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
import { dropped, featureKind } from "../common-fields.js";
import { place, points } from "../correlate/result.js";
import type { decodeOptions } from "./descriptor.js";
import type { Scheme } from "./design/grouping.js";

const value = number("Held-out r for a score; balanced accuracy for classes");
const estimate = { value, ci: interval() };

export const fields = {
  samples: number(),
  features: number(),
  featureKind,
  target: text(),
  classes: list(text(), "Empty for a score"),
  covariates: list(text()),
  roi: optional(text()),
  groups: object({ unit: oneOf(["sample", "run", "person", "family"]), count: number() }, "What folds keep whole"),
  foldCount: number("Folds in one repeat"),
  chance: number(),
  heldOut: object(
    {
      r: optional(number("Pooled within folds, given the covariates")),
      r2: optional(number("The share of squared error saved over the training mean and covariates; can be negative")),
      accuracy: optional(number("Balanced: the mean of each class's share of right answers")),
      confusion: optional(list(list(number()), "Samples by true class, then by chosen class, averaged over repeats")),
      ci: interval(),
      p: nullable(number("One-sided, from permutations that repeat every step")),
    },
    "How well a decoder trained on a fold's training share predicts new samples",
  ),
  training: object({ value: number(), shuffled: optional(number()) }, "Fit to the training samples: no evidence"),
  penalty: optional(
    object(
      {
        value: number(),
        relative: optional(number("Ridge's α over the mean eigenvalue")),
        df: optional(number("Ridge's effective degrees of freedom, or the lasso's non-zero weights")),
        byFold: list(number()),
      },
      "Chosen for the decoder that is fitted to all samples",
    ),
  ),
  baselines: list(
    object({
      name: oneOf(["map", "global", "covariates"]),
      ...estimate,
      difference: number("The decoder's value less this one"),
      differenceCi: interval(),
    }),
  ),
  global: object({
    given: object(estimate, "The decoder's performance once the global signal is removed from its scores"),
    r: optional(number("For a score: its correlation with the global signal in all samples, given the covariates")),
    explains: flag("The global signal alone does about as well, and little is left without it"),
    weightBalance: optional(number("Σw / Σ|w|")),
  }),
  path: list(
    object({ penalty: number(), training: number(), test: number(), shuffled: number() }),
    "First repeat only",
  ),
  learning: list(object({ samples: number(), value }), "Performance by training size"),
  regions: optional(
    object({
      equalFeatures: number("The features drawn from each region for the comparison at equal size"),
      subsamples: number("How many times they were drawn"),
      rows: list(
        object({
          name: text(),
          features: number(),
          dimension: number("(tr K)² / ‖K‖² of the training samples, averaged over folds"),
          ...estimate,
          p: nullable(number()),
          pFwe: nullable(number("Corrected by the maximum over regions")),
          equal: optional(object({ dot: number(), cosine: number() }, "Mean performance at equal size")),
        }),
      ),
    }),
  ),
  searchlight: optional(
    object({
      model: oneOf(["map", "mean", "svm"]),
      typicalSize: number(),
      mean: number("Over all centres"),
      peak: object({
        ...place,
        feature: number(),
        value: number("Circular: the best of many"),
        pFwe: nullable(number()),
      }),
      threshold: nullable(number("What a sphere must exceed for a family-wise p of .05")),
      significant: number("Centres with family-wise p ≤ .05"),
    }),
  ),
  dropped: dropped(),
  ids: list(text(), "The samples analysed"),
  points: object(
    { observed: list(number()), predicted: list(number()), pooled: optional(points) },
    "In the order of ids. Held-out predictions are averaged over repeats; a class is the one chosen most often",
  ),
};

export type DecodeSettings = Settings<typeof decodeOptions> & {
  folds: string;
  repeats: number;
  permutations: number;
  scheme: Scheme;
};

export type DecodeResult = InferFields<typeof fields> & Envelope<DecodeSettings>;
