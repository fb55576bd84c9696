// The four ways to a parcel's reliability.
import type { Measure } from "../result.js";

export const SCORES = { mean: "Parcel mean", lda: "LDA score" } as const;
export type ScoreName = keyof typeof SCORES;
export const SCORE_NAMES = Object.keys(SCORES) as ScoreName[];

export interface Way {
  /** As in the names of files, columns and layers. */
  id: string;
  score: ScoreName;
  by: "icc" | "model";
  label: string;
}

const WAYS = (["icc", "model"] as const).flatMap((by) =>
  SCORE_NAMES.map(
    (score): Way => ({ id: `${score}_${by}`, score, by, label: `${SCORES[score]}, ${by === "icc" ? "ICC" : "model"}` }),
  ),
);

export const waysFor = (hierarchical?: boolean): Way[] => WAYS.filter(({ by }) => by === "icc" || hierarchical);

export function estimateOf({ icc, hierarchical }: Measure, by: Way["by"]) {
  const [r, ci] = by === "icc" ? [icc?.consistency, icc?.consistencyCi] : [hierarchical?.r, hierarchical?.ci];
  return r != null && ci ? { r, ci } : undefined;
}
