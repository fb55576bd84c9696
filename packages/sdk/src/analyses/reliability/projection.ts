// Reliability against the number of trials. Trial noise is taken to shrink as one over their number.
import { randomAt } from "../../resampling/random.js";
import { meanSquaresOf, steppedUp } from "./icc.js";
import { centralEstimate } from "./model/posterior.js";
import type { Estimate, Measure } from "./result.js";

type Projection = NonNullable<Measure["projection"]>;

const DRAWS = 4000;
const LENGTHS = [0.25, 0.5, 1, 2, 4, 8, 16];

const trialCounts = (trials: number): number[] => [
  ...new Set(LENGTHS.map((factor) => Math.max(2, Math.round(factor * trials)))),
];

function needs({ r, ci }: Estimate): Pick<Projection, "trialsNeeded" | "trialsNeededRange"> {
  const whole = (trials: number) => (Number.isFinite(trials) ? Math.max(2, Math.ceil(trials)) : null);
  return { trialsNeeded: whole(r), trialsNeededRange: [whole(ci[0]), whole(ci[1])] };
}

/** Three sets of normal draws. They only integrate, so every region shares them and they do not follow --seed. */
let normals: Float64Array[] | undefined;

/** What a variance could be, given its estimate: that over a scaled chi-square, by Wilson and Hilferty's cube. */
function varianceDraws(estimate: number, df: number, set: number): Float64Array {
  normals ??= [0, 1, 2].map((index) => new Float64Array(DRAWS).map(randomAt(0, "projection", index).normal));
  const spread = 2 / (9 * df);
  return normals[set].map((z) => estimate / Math.max(1e-3, 1 - spread + z * Math.sqrt(spread)) ** 3);
}

/**
 * The consistency ICC of plain means. Their variance has three parts, none below zero: what lasts, what changes
 * between sessions, and trial noise. The intervals draw each mean square from what its estimate allows. The
 * hierarchical model is not used: its priors pull towards zero, and its intervals of this curve miss too often.
 */
export function projectIcc(
  sessions: readonly number[][],
  trialError: { variance: number; df: number },
  trials: number,
  goal: number,
): Projection {
  const { person, error } = meanSquaresOf(sessions);
  const peopleDf = sessions[0].length - 1;
  const people = varianceDraws(person, peopleDf, 0);
  const errors = varianceDraws(error, peopleDf * (sessions.length - 1), 1);
  const noises = varianceDraws(trialError.variance, trialError.df, 2);
  const estimateOf = (from: (lasting: number, changing: number, ofOneTrial: number) => number): Estimate => {
    const at = (person: number, error: number, noise: number) =>
      from(Math.max(0, person - error) / sessions.length, Math.max(0, error - noise), noise * trials);
    const { ci } = centralEstimate(people.map((each, draw) => at(each, errors[draw], noises[draw])));
    return { r: at(person, error, trialError.variance), ci };
  };
  const curve = trialCounts(trials).map((count) => ({
    trials: count,
    ...estimateOf((lasting, changing, noise) => lasting / (lasting + changing + noise / count)),
  }));
  const needed = estimateOf((lasting, changing, noise) => noise / Math.max(0, lasting / goal - lasting - changing));
  return { of: "icc", curve, goal, ...needs(needed) };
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
