import type { Model } from "../../design/model.js";
import { dot, leverages, residualOf, type Vector } from "../../stats/linear.js";
import type { Effect } from "./result.js";

const MOST_LISTED = 5;

/** The people who most move the fit at one feature: Cook's distance above the customary 4 / n. */
export function influentialPeople(signal: Vector, model: Model, ids: string[]): Effect["model"]["influential"] {
  const { basis, probes, people, df } = model;
  const adjusted = residualOf(signal, basis);
  const errors = residualOf(adjusted, probes);
  const [adjustedSquares, errorSquares] = [dot(adjusted, adjusted), dot(errors, errors)];
  const [covariateLeverage, leverage] = [leverages(basis, people), leverages([...basis, ...probes], people)];

  // Leaving one person out takes a known amount off each sum, so nothing is refitted.
  const rWithout = (i: number) => {
    const left = 1 - covariateLeverage[i];
    const unexplained =
      (errorSquares - errors[i] ** 2 / (1 - leverage[i])) / (adjustedSquares - adjusted[i] ** 2 / left);
    const slope = dot(adjusted, probes[0]) - (adjusted[i] * probes[0][i]) / left;
    const r = Math.sqrt(Math.min(1, Math.max(0, 1 - unexplained))) || 0;
    return probes.length > 1 ? r : Math.sign(slope) * r;
  };
  return ids
    .map((id, i) => {
      const cooksD = (errors[i] ** 2 * leverage[i] * df) / ((people - df) * errorSquares * (1 - leverage[i]) ** 2);
      return { id, i, cooksD: leverage[i] < 1 - 1e-9 && errorSquares > 1e-12 * adjustedSquares ? cooksD : 0 };
    })
    .filter(({ cooksD }) => cooksD > 4 / people)
    .sort((a, b) => b.cooksD - a.cooksD)
    .slice(0, MOST_LISTED)
    .map(({ id, i, cooksD }) => ({ id, cooksD, rWithout: rWithout(i) }));
}
