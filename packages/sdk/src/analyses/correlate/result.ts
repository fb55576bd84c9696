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
  pair,
  text,
  triple,
} from "../../registry/schema.js";
import { dropped, featureKind } from "../common-fields.js";
import { effectPlanSchema } from "../plan/from-effect.js";
import type { correlateOptions } from "./descriptor.js";
import { carriedSchema } from "./reliability/schema.js";

export const place = {
  mm: optional(triple("RAS+ millimetres; absent when the files do not record left and right")),
  voxel: optional(triple("Voxel indices from 0")),
  structure: optional(text()),
  vertex: optional(number()),
  nodes: optional(pair(text())),
  name: optional(text()),
  index: optional(number("Position in a list or a vector of edges, from 0")),
};

const cohensD = {
  d: optional(number("Cohen's d, for one-sample, paired and two-group tests")),
  dCi: optional(interval()),
};

const corrected = object(
  {
    r: number(),
    ci: interval(),
    ...cohensD,
    slope: number("Map units per unit of the score, or the mean or the difference of means"),
    slopeCi: interval(),
  },
  "The population effect at this place, given that it was reported: the winner's curse is removed",
);

const peak = object({
  ...place,
  feature: number("Position among the analysed features, from 0"),
  r: number("Partial correlation, or multiple correlation in an F test. Inflated by the search"),
  t: number("The test statistic that model.statistic names"),
  pFwe: nullable(number("Corrected by the maximum statistic; null without permutations")),
  label: optional(text("Its region in the atlas")),
  corrected: optional(corrected),
});

const cluster = object({
  id: number("As in the label image; unique across scores"),
  sign: number("1 or -1"),
  size: number("Features"),
  volumeMm3: optional(number()),
  areaMm2: optional(number()),
  mass: optional(number("Sum of the statistic above the cluster-forming threshold")),
  pFwe: nullable(number("By settings.findingsBy; its peak's by max-t when that is FDR")),
  p: object(
    {
      maxt: optional(number()),
      cluster: optional(number()),
      mass: optional(number()),
      tfce: optional(number()),
      fdr: optional(number()),
    },
    "Its smallest corrected p (or q) under each correction",
  ),
  survives: flag("Passes settings.findingsBy at alpha"),
  peak,
  subPeaks: list(peak),
  regions: list(object({ name: text(), share: number("Share of the cluster in this region") })),
  circular: object({ r: number() }, "The r of its mean signal in the people who chose it"),
  corrected: optional(corrected),
});

const correction = object({
  method: oneOf(["maxt", "cluster", "mass", "tfce", "fdr"]),
  survivors: number("Features that pass at alpha"),
  smallestP: number(),
  critical: optional(number("The statistic, extent, mass or TFCE score that alpha requires")),
});

export const trainingSchema = object(
  {
    subjects: number(),
    select: text("The rule that picked the region, or the decoder's model"),
    circularR: optional(number("Absent for a decoder of classes")),
    heldOutR: optional(number()),
  },
  "The analysis that froze the region",
);

export const points = object(
  { brain: list(number()), score: list(number()) },
  "One point per person, in the order of ids",
);

const independent = {
  r: number(),
  ci: optional(interval("95% interval; absent in an F test")),
  p: nullable(number("By permutation, in the direction of settings.tail")),
  ...cohensD,
};

/** What is found for one score. */
const effect = {
  score: text("The tested term; the word mean in a one-sample or paired test"),
  model: object({
    test: oneOf(["correlation", "two-group", "one-sample", "paired", "f"]),
    statistic: oneOf(["t", "welch-v", "f", "welch-f"]),
    groups: optional(list(text(), "Levels of a tested category; positive means higher in the second")),
    covariates: list(text(), "Every column of the design that is adjusted for"),
    df: number("Residual degrees of freedom"),
    terms: number("Columns tested together"),
    varianceInflation: number("Of the tested term, by the covariates"),
    influential: list(object({ id: text(), cooksD: number(), rWithout: number("The peak's r without this person") })),
  }),
  peak,
  peakBound: optional(number("95% upper bound on the strongest true |r| of any feature")),
  corrections: list(correction),
  clusters: list(cluster),
  circular: optional(
    object(
      {
        r: number("Of the selected features' signed mean, in the people who chose them"),
        d: cohensD.d,
        meanR: number("The mean |r| of the selected features"),
        features: number(),
        fallback: flag("Nothing passed the rule, so the single best feature was taken"),
        points,
      },
      "What the usual procedure reports. Biased upwards",
    ),
  ),
  shuffled: optional(
    object(
      { r: number("Mean over the draws"), ci: interval("Middle 95% of the draws"), d: cohensD.d, draws: number() },
      "The circular r that shuffled scores give under the same rule",
    ),
  ),
  heldOut: optional(
    object(
      {
        r: number(),
        ci: interval(),
        p: nullable(number("One-sided, rerunning the selection; not corrected for several scores")),
        ...cohensD,
        featuresPerFold: list(number()),
        fallbackShare: number("Share of folds where nothing passed the rule"),
        trainingShare: number("Share of the people that a region was picked from"),
        disattenuated: optional(
          object({ r: number(), ci: interval(), beyondOne: flag() }, "Assumes the given or measured reliabilities"),
        ),
        points,
      },
      "The correlation in new people of a region picked by the rule from the training share of this sample",
    ),
  ),
  global: optional(
    object({
      measure: oneOf(["mean", "volume"]),
      r: number("Of each map's global mean, or its lesion volume"),
      ci: interval(),
      p: nullable(number("Two-sided, by permutation")),
      heldOutGiven: optional(object({ r: number(), ci: interval() }, "The held-out r, adjusted for the global signal")),
      explains: flag("The global signal accounts for the held-out effect"),
    }),
  ),
  roi: optional(
    object({ name: text(), features: number(), ...independent }, "The mean signal of a region chosen beforehand"),
  ),
  localiser: optional(
    object(
      { features: number("Taken from each person"), ...independent },
      "The mean of each person's own top features",
    ),
  ),
  otherRuns: optional(
    object(
      { r: number(), features: number(), d: cohensD.d },
      "The circular region measured on other runs of the same people. Partly circular: only the scan noise is new",
    ),
  ),
};

export const fields = {
  subjects: number(),
  features: number(),
  featureKind,
  ids: list(text(), "The people analysed"),
  families: optional(number()),
  sites: optional(number()),
  dropped: dropped(),
  ...effect,
  otherScores: list(object(effect), "The same for each score after the first"),
  reliability: optional(carriedSchema),
  ceiling: optional(number("The largest population r that the given reliabilities allow")),
  plan: optional(effectPlanSchema),
  nullMaxima: optional(
    object({ edges: list(number()), counts: list(number()) }, "Histogram of the largest |r| in each draw"),
  ),
};

export type CorrelateSettings = Settings<typeof correlateOptions> & {
  folds: string;
  heldOutPermutations: number;
  /** Of the study, where features had to be non-zero in some number of people. */
  minPeople?: number;
  /** How null draws were made. */
  scheme: "smith" | "sign-flip";
  /** Where the map's test took crossed draws: how many it needed for the precision of `permutations` independent ones. */
  crossedDraws?: number;
  /** The rearrangements of each half in one of their blocks; 16 if absent. */
  crossedSide?: number;
  /** Every sign flip was used, so `permutations` is their number less one. */
  enumerated: boolean;
  /** The correction that defines the cluster table: cluster or mass when asked for, otherwise the first. */
  findingsBy: Settings<typeof correlateOptions>["correct"][number];
  /**
   * The held-out test's statistic, for real and shuffled scores alike, leaves out features whose whole-sample r is more
   * than this many standard errors short of what being picked in a fold implies. 0 when nothing is left out.
   */
  heldOutScreen: number;
};

export type Effect = InferFields<typeof effect>;
export type Peak = Effect["peak"];
export type Cluster = Effect["clusters"][number];
export type Corrected = NonNullable<Peak["corrected"]>;

/**
 * Beside it come map layers, per feature: `r`, `t`, `clusters` (label numbers), `passed` (1 where
 * `findingsBy` is passed), `mean`, `chosen` (share of folds) and one of corrected p per method, such as `p_maxt`.
 * Layers of later scores end in `_2`, `_3` and so on.
 */
export type CorrelateResult = InferFields<typeof fields> & Envelope<CorrelateSettings>;
