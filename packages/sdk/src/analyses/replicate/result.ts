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
} from "../../registry/schema.js";
import { dropped, featureKind } from "../common-fields.js";
import type { replicateOptions } from "./descriptor.js";

/** A share is null where nothing can be counted, never 0. */
const share = (description: string) => nullable(number(description));

const deconvolved = {
  n: number(),
  power: share("Share of the study's significant features that would be significant in n new people"),
  powerCi: nullable(interval()),
  noisePower: share("The 95th percentile of that estimate when the score is shuffled"),
};

const point = {
  ...deconvolved,
  apparentPower: share("The same share among resamples of the study. Biased upwards"),
  apparentOnNoise: number("What apparentPower is on pure noise"),
  falseNegative: share("1 - apparentPower"),
  falsePositive: share("Share of the other features that a resample finds significant"),
  signError: share("Share of all resampled correlations whose sign differs from the study's"),
  inflation: share("Share of repeated findings whose resampled |r| is over 1.5 times the study's"),
  inflationTwice: share("The same, over twice"),
  inflationThrice: share("The same, over three times"),
  replication: share("Of findings in a resample of one half, the share found in a resample of the other"),
  splitReplication: share("Of findings in n people, the share found in n others. Unbiased, and needs no model"),
  spread: share("SD of a feature's r over the resamples, averaged over features"),
  meanSquare: share("Mean of the squared resampled r"),
  biased: flag("n is over a tenth of the study, where resampling overstates power at any threshold"),
  extrapolated: flag("n is over twice the study, where power has not been validated"),
};

const threshold = {
  alpha: number(),
  thresholdR: number("The |r| that is significant in the whole study"),
  significant: number("Features that pass it"),
  sameSize: object(deconvolved, "A replication as large as the study"),
  twiceSize: object(deconvolved, "One twice as large"),
  curves: list(object(point)),
};

export const fields = {
  subjects: number(),
  features: number(),
  featureKind,
  families: optional(number()),
  sites: optional(number()),
  dropped: dropped(),
  designEffect: number("How much families widen the null variance of z; every test allows for it"),
  lead: oneOf(["power", "splitReplication"], "The figure to go by: with few features, deconvolution is too rough"),
  ...threshold,
  otherThresholds: list(object(threshold), "The same for each alpha after the first"),
};

export type ReplicateSettings = Settings<typeof replicateOptions> & { sizes: number[]; scheme: "nested" };
export type Deconvolved = InferFields<typeof deconvolved>;
export type CurvePoint = InferFields<typeof point>;
export type ThresholdResult = InferFields<typeof threshold>;
export type ReplicateResult = InferFields<typeof fields> & Envelope<ReplicateSettings>;
