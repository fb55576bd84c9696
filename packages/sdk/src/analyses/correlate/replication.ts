import { twoSidedP } from "../../stats/distributions.js";
import { type EffectPlan, planFromEffect } from "../plan/from-effect.js";
import type { Analysed } from "./effect.js";
import type { CorrelateSettings } from "./result.js";

/** The uncorrected p that the search demanded of a feature: by max-t, or by Bonferroni where nothing was drawn. */
function searchAlpha({ inference, model }: Analysed, { alpha, tail }: CorrelateSettings, features: number): number {
  const { maxt } = inference.critical;
  return maxt === undefined ? alpha / features : twoSidedP(maxt, model.df) / (tail === "both" ? 1 : 2);
}

/** The people needed to confirm the frozen region, and to find the peak again by the same search. */
export function replicationPlan(
  score: Analysed,
  settings: CorrelateSettings,
  features: number,
): EffectPlan | undefined {
  const { effect, model } = score;
  const { heldOut, peak } = effect;
  if (model.test === "f" || model.test === "one-sample" || !(heldOut || peak.corrected)) return undefined;
  return planFromEffect({
    heldOut,
    corrected: peak.corrected && { ...peak.corrected, sign: Math.sign(peak.r) },
    searchAlpha: searchAlpha(score, settings, features),
    covariates: model.covariateNames.length,
    tail: settings.tail,
  });
}
