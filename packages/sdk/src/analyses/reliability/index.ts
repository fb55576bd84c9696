import type { RunContext } from "../../context.js";
import type { Outcome } from "../../registry/result.js";
import type { Study } from "../../study/study.js";
import type { Intraclass } from "./icc.js";
import type { MapsOptions, MapsOutcome } from "./maps/from-maps.js";
import type { PatternOptions, TrialPatterns } from "./patterns/from-arrays.js";
import type { ReliabilityResult } from "./result.js";
import type { ReliabilityOptions, Trials } from "./trials/from-trials.js";

export type {
  Intraclass,
  MapsOptions,
  MapsOutcome,
  PatternOptions,
  ReliabilityOptions,
  ReliabilityResult,
  TrialPatterns,
  Trials,
};

/**
 * The ICC, the hierarchical model and the reliability within a session, for each region of a set of trials.
 *
 *     const regions = [{ name: "rt", values: rt }];
 *     const { result } = await reliability({ subject, session, condition, regions }, { contrast: ["hard", "easy"] });
 */
export async function reliability(
  trials: Trials,
  options?: ReliabilityOptions,
  context?: RunContext,
): Promise<Outcome<ReliabilityResult>> {
  return (await import("./trials/from-trials.js")).reliability(trials, options, context);
}

/** The ICC of every feature and region, in the people and features that the two studies share. */
export async function reliabilityOfMaps(
  test: Study,
  retest: Study,
  options?: MapsOptions,
  context?: RunContext,
): Promise<MapsOutcome> {
  return (await import("./maps/from-maps.js")).reliabilityOfMaps(test, retest, options, context);
}

/** Each parcel's reliability as a mean and as a cross-validated LDA score, by the ICC and by the hierarchical model. */
export async function reliabilityOfPatterns(
  trials: TrialPatterns,
  options?: PatternOptions,
  context?: RunContext,
): Promise<Outcome<ReliabilityResult>> {
  return (await import("./patterns/from-arrays.js")).reliabilityOfPatterns(trials, options, context);
}

/** Every form of the ICC, from one array of people's values per session. People with a NaN are left out. */
export async function intraclass(sessions: readonly ArrayLike<number>[]): Promise<Intraclass> {
  return (await import("./icc.js")).intraclass(sessions);
}
