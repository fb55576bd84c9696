// Carries the uncertainty of reliabilities into what is derived from them, by drawing from every interval at once.

import { randomAt } from "../../../resampling/random.js";
import { normalUpperQuantile } from "../../../stats/distributions.js";
import { type Interval, quantileOf } from "../../../stats/intervals.js";
import { clampedR } from "../../../stats/linear.js";
import { fisherZ } from "../../../stats/sample-r.js";
import { type Estimate, type FoundEffect, planFromEffect } from "../../plan/from-effect.js";
import type { Carried, Known } from "./schema.js";

const DRAWS = 10_000;

/** Values as an interval allows them: normal in Fisher's z, with a spread of its own on each side. */
function drawsOf({ r, ci = [r, r] }: Pick<Known, "r" | "ci">, purpose: string): Float64Array {
  // The draws only integrate, so they do not follow --seed.
  const random = randomAt(0, purpose, 0);
  const [centre, low, high] = [r, ...ci].map(fisherZ);
  const limit = normalUpperQuantile(0.025);
  return new Float64Array(DRAWS).map(() => {
    const z = random.normal() / limit;
    return Math.tanh(centre + z * (z > 0 ? high - centre : centre - low));
  });
}

/** No correlation passes ±1, so neither do the limits, unless the estimate itself does. */
function estimateOf(r: number, draws: Float64Array): Estimate {
  const sorted = draws.toSorted();
  const [low, high] = [0.025, 0.975].map((share) => clampedR(quantileOf(sorted, share)));
  return { r, ci: [Math.min(low, r), Math.max(high, r)] };
}

export interface Derived {
  ceiling: Estimate;
  disattenuated?: Estimate;
  /** The held-out r with the brain measure averaged over two sessions. */
  twoSessions?: Estimate;
}

/** Undefined when a reliability is zero or below: then nothing can be divided by it. */
export function derive(score: Known | undefined, brain: Known | undefined, heldOut?: Estimate): Derived | undefined {
  const [ofScore, ofBrain] = [score ?? { r: 1 }, brain ?? { r: 1 }];
  if (!(ofScore.r > 0 && ofBrain.r > 0)) return undefined;
  const [scores, brains] = [drawsOf(ofScore, "score"), drawsOf(ofBrain, "brain")].map((draws) =>
    draws.map((r) => Math.max(0, r)),
  );
  const ceilings = scores.map((r, draw) => Math.sqrt(r * brains[draw]));
  const ceiling = estimateOf(Math.sqrt(ofScore.r * ofBrain.r), ceilings);
  if (!heldOut) return { ceiling };

  const effects = drawsOf(heldOut, "effect");
  const doubled = (r: number, reliability: number) => r * Math.sqrt(2 / (1 + reliability));
  return {
    ceiling,
    disattenuated: estimateOf(
      heldOut.r / ceiling.r,
      effects.map((r, draw) => r / ceilings[draw]),
    ),
    twoSessions:
      brain &&
      estimateOf(
        doubled(heldOut.r, brain.r),
        effects.map((r, draw) => doubled(r, brains[draw])),
      ),
  };
}

/** Sample sizes are found for correlations below 1. */
const LARGEST_R = 0.99;

export function plansOf(
  { disattenuated, twoSessions }: Derived,
  test: Pick<FoundEffect, "covariates" | "tail">,
): Carried["plan"] {
  const size = ({ r, ci }: Estimate) => {
    const [capped, low, high] = [r, ...ci].map((value) => Math.min(value, LARGEST_R));
    const { nFrozen = null, nFrozenRange = [null, null] } = planFromEffect({
      ...test,
      heldOut: { r: capped, ci: [low, high] as Interval },
    });
    return { n: nFrozen, range: nFrozenRange };
  };
  return disattenuated && { twoSessions: twoSessions && size(twoSessions), errorFree: size(disattenuated) };
}
