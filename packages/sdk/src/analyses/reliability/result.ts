import type { Settings } from "../../registry/options.js";
import type { Envelope } from "../../registry/result.js";
import {
  flag,
  type Infer,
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
} from "../../registry/schema.js";
import { dropped, featureKind } from "../common-fields.js";
import { preparation } from "../extract/result.js";
import type { reliabilityOptions } from "./descriptor.js";

const estimate = (description: string) => object({ r: number(), ci: interval() }, description);
const histogram = object({ edges: list(number()), counts: list(number()) });

const forms = {
  consistency: number("ICC(3,1): do people keep their order and spacing? A shift shared by all does not count"),
  agreement: number("ICC(2,1): do the values themselves repeat?"),
  oneWay: number("ICC(1,1): for sessions that have no common order"),
};
const limits = { consistencyCi: interval(), agreementCi: interval(), oneWayCi: interval() };

const icc = object(
  {
    ...forms,
    consistencyCi: optional(limits.consistencyCi),
    agreementCi: optional(limits.agreementCi),
    oneWayCi: optional(limits.oneWayCi),
    ofMean: optional(object({ ...forms, ...limits }, "The same for the mean over the sessions")),
  },
  "The reliability of one session's score as collected. Of maps or several regions: the median, with no interval",
);

const posterior = {
  r: nullable(number("Posterior median; null if the chains did not converge")),
  ci: nullable(interval("Central 95% posterior interval")),
  rhat: number("Rank-normalised split R-hat of r"),
  ess: number("Bulk effective sample size of r"),
  worst: object({ rhat: number(), ess: number() }, "Over every reported parameter and the tails of r"),
  converged: flag("The worst R-hat is at most 1.01 and the worst effective sample size at least 400"),
  determined: flag("It converged, and the interval is at most 1 wide"),
  draws: number("Kept in each chain"),
  subjects: number("People with trials in any session"),
  noise: oneOf(["student", "normal"]),
  equalNoise: flag(),
  df: optional(number("Degrees of freedom of the Student noise")),
  noiseRatio: optional(number("The SD of single trials over the SD of people's true values")),
  histogram: optional(histogram),
};

const measure = {
  name: text("The measured column or region"),
  subjects: number("People with a value in every session"),
  icc: optional(icc),
  hierarchical: optional(object(posterior, "The test-retest correlation that unlimited trials would give")),
  splitHalf: optional(estimate("Odd against even trials or items of the first session, stepped up to full length")),
  internalConsistency: optional(
    estimate("The share of the first session's variance that is not trial noise; Cronbach's alpha for items"),
  ),
  trials: optional(number("Mean trials per person and session")),
  projection: optional(
    object({
      of: oneOf(["icc", "internalConsistency"]),
      curve: list(object({ trials: number(), r: number(), ci: interval() })),
      goal: number(),
      trialsNeeded: nullable(number("Trials per session that reach the goal; null if no number does")),
      trialsNeededRange: pair(nullable(number()), "Its 95% interval"),
    }),
  ),
  score: optional(
    object({
      name: text(),
      subjects: number(),
      observed: estimate("The correlation of the score with each person's plain effect over all sessions"),
      hierarchical: optional(object(posterior, "The same with trial noise removed")),
      points: optional(object({ measure: list(number()), score: list(number()) })),
    }),
  ),
  points: optional(list(list(number()), "For each session, the value of everyone who has all sessions")),
  features: optional(number("In a region of maps")),
  featureMedian: optional(number("The median consistency ICC of those features, each on its own")),
};

export const fields = {
  source: oneOf(["trials", "scores", "items", "maps", "patterns"]),
  ...measure,
  sessions: list(text(), "The model takes the first two"),
  contrast: optional(pair(text(), "The effect is the first less the second")),
  regions: optional(list(object(measure), "Each of several measured columns, or the mean of each parcel")),
  maps: optional(
    object({
      featureKind,
      mean: object(forms, "Over the features"),
      quartiles: interval("Of the consistency ICC"),
      aboveZero: number("Share of features whose consistency ICC has its 95% interval above zero"),
      histogram,
    }),
  ),
  comparison: optional(
    object({
      mean: list(object(measure), "Each parcel, with trials scored by their mean"),
      lda: list(
        object(measure),
        "The same parcels, with trials scored by a discriminant from the session's other runs",
      ),
      preparation: optional(object(preparation, "How scans became trial patterns")),
    }),
  ),
  dropped: dropped(),
};

export type Measure = InferFields<typeof measure>;
export type Posterior = InferFields<typeof posterior>;
export type Estimate = Infer<ReturnType<typeof estimate>>;
export type Forms = InferFields<typeof forms>;
export type FormsWithLimits = Forms & InferFields<typeof limits>;
export type ReliabilitySettings = Partial<Settings<typeof reliabilityOptions>>;

/** With maps come layers per feature: `consistency`, `agreement`, and `low` and `high`, the limits of the first. */
export type ReliabilityResult = InferFields<typeof fields> & Envelope<ReliabilitySettings>;
