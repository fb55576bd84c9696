// Reliability within one session. It cannot see what changes from day to day, so it tends to exceed test-retest.
import { squaresOf } from "../../../stats/linear.js";
import { FEWEST_PEOPLE, intraclassIfDefined, upperF } from "../icc.js";
import type { Estimate } from "../result.js";
import { type Cell, effectOf, hasRepeats, type Session, trialErrorOf } from "./cells.js";

/** The reliability of the sum of equally good parts: Cronbach's alpha, which for two halves is Flanagan and Rulon's. */
export function reliabilityOfSum(parts: readonly ArrayLike<number>[]): Estimate | undefined {
  const icc = intraclassIfDefined(parts)?.ofMean;
  return icc && { r: icc.consistency, ci: icc.consistencyCi };
}

export function splitHalfOf(session: Session): Estimate | undefined {
  const half = (cell: Cell, parity: number) => cell.map((trials) => trials.filter((_, i) => i % 2 === parity));
  const usable = session.filter(hasRepeats);
  return reliabilityOfSum([0, 1].map((parity) => usable.map((cell) => effectOf(half(cell, parity)))));
}

/** One less the share of trial noise in the variance of people's effects: what random splits give on average. */
export function internalConsistencyOf(session: Session): Estimate | undefined {
  const usable = session.filter(hasRepeats);
  const peopleDf = usable.length - 1;
  const { variance: error, df: errorDf } = trialErrorOf(usable);
  const share = (error * peopleDf) / squaresOf(usable.map(effectOf));
  if (usable.length < FEWEST_PEOPLE || !(share > 0 && share < Infinity)) return undefined;
  const left = (factor: number) => Math.max(-1, 1 - share * factor);
  return { r: left(1), ci: [left(upperF(peopleDf, errorDf)), left(1 / upperF(errorDf, peopleDf))] };
}
