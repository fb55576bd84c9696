import { InputError } from "../errors.js";

/** The largest population correlation that two measures with these reliabilities can show. */
export function reliabilityCeiling(reliabilities: readonly number[]): number {
  const impossible = reliabilities.find((value) => !(value > 0 && value <= 1));
  if (impossible !== undefined) {
    throw new InputError("bad-reliability", {
      culprit: "--reliability",
      problem: `--reliability cannot be ${impossible}.`,
      fix: "Give values above 0 and at most 1, such as 0.8,0.7.",
    });
  }
  return Math.sqrt(reliabilities.reduce((product, value) => product * value, 1));
}

/** Spearman and Brown's reliability of a measure made `factor` times as long. */
export const lengthened = (reliability: number, factor: number): number =>
  Math.min(1, (factor * reliability) / (1 + (factor - 1) * reliability));
