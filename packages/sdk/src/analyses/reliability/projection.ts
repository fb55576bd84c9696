// Reliability against the number of trials. Trial noise is taken to shrink as one over their number.
import { steppedUp } from "./icc.js";
import { centralEstimate } from "./model/posterior.js";
import type { Sample } from "./model/sample.js";
import type { Estimate, Measure } from "./result.js";

type Projection = NonNullable<Measure["projection"]>;

const LENGTHS = [0.25, 0.5, 1, 2, 4, 8, 16];

const trialCounts = (trials: number): number[] => [
  ...new Set(LENGTHS.map((factor) => Math.max(2, Math.round(factor * trials)))),
];

function needs({ r, ci }: Estimate): Pick<Projection, "trialsNeeded" | "trialsNeededRange"> {
  const whole = (trials: number) => (Number.isFinite(trials) ? Math.max(2, Math.ceil(trials)) : null);
  return { trialsNeeded: whole(r), trialsNeededRange: [whole(ci[0]), whole(ci[1])] };
}

/**
 * The consistency ICC that plain means would have, for each draw of the model. `error` is the variance that `trials`
 * leave in an effect, on the model's scale. It is measured rather than modelled: plain means discount no outliers.
 */
export function projectIcc(sample: Sample, error: number, trials: number, goal: number): Projection {
  const [first, second] = [sample.of("firstSpread"), sample.of("secondSpread")];
  const shared = sample.of("r").map((r, draw) => r * first[draw] * second[draw]);
  const variance = first.map((spread, draw) => (spread ** 2 + second[draw] ** 2) / 2);
  const noise = error * trials;
  const iccAt = (count: number) => centralEstimate(shared.map((part, draw) => part / (variance[draw] + noise / count)));
  const needed = shared.map((part, draw) => noise / Math.max(0, part / goal - variance[draw]));
  const curve = trialCounts(trials).map((count) => ({ trials: count, ...iccAt(count) }));
  return { of: "icc", curve, goal, ...needs(centralEstimate(needed)) };
}

/** Spearman and Brown's prophecy, for one session. */
export function projectConsistency({ r, ci }: Estimate, trials: number, goal: number): Projection {
  const at = (count: number) => {
    const step = (value: number) => steppedUp(Math.max(0, value), count / trials);
    return { trials: count, r: step(r), ci: [step(ci[0]), step(ci[1])] as Estimate["ci"] };
  };
  const needed = (value: number) => (trials * goal * (1 - value)) / ((1 - goal) * Math.max(0, value));
  const counts = needs({ r: needed(r), ci: [needed(ci[1]), needed(ci[0])] });
  return { of: "internalConsistency", curve: trialCounts(trials).map(at), goal, ...counts };
}
