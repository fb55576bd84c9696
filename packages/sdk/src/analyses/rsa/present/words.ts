import type { Interval } from "../../../stats/intervals.js";
import { formatP, formatR, span, withSpan } from "../../../wording.js";
import type { Dimension, ModelFit, RsaResult } from "../result.js";

export const METHOD_NAMES = {
  pearson: "Pearson's correlation",
  spearman: "Spearman's correlation",
  kendall: "Kendall's τa",
  cosine: "their cosine",
};
export const DISTANCE_NAMES = {
  correlation: "correlation distance",
  euclidean: "Euclidean distance",
  squared: "squared Euclidean distance per feature",
  crossnobis: "crossnobis distance",
};
const SYMBOLS = { pearson: "r", spearman: "Spearman r", kendall: "τa", cosine: "cosine" };

export const symbolOf = ({ settings }: RsaResult): string => SYMBOLS[settings.method];
export const populationOf = ({ subjects }: RsaResult): string =>
  subjects > 1 ? "people and conditions" : "conditions";
export const spanCell = (ci?: Interval | null): string | undefined => (ci ? span(ci) : undefined);

export const bestFirst = <T extends { r: number }>(models: readonly T[]): T[] => models.toSorted((a, b) => b.r - a.r);

export const assumedBy = ({ dimensions }: Dimension): string =>
  dimensions > 1 ? `${dimensions} equal dimensions` : "one dimension";

export function fitSentence(result: RsaResult, { name, r, ci, p, pFwe }: ModelFit): string {
  const details = [
    ci && `95% CI ${span(ci)} over ${populationOf(result)}`,
    p !== null && `${pFwe ? "corrected " : ""}Mantel p ${formatP(pFwe ?? p)}`,
  ].filter(Boolean);
  return `${result.subjects > 1 ? "mean " : ""}${symbolOf(result)} = ${formatR(r)} with ${name}${details.length ? ` (${details.join("; ")})` : ""}`;
}

export function dimensionSentence({ dimension, withheld }: ModelFit): string {
  if (!dimension) return `No dimension correlation is implied: ${withheld}.`;
  const { r, ci, formula, closedForm } = dimension;
  const opening = `That implies a correlation of ${withSpan(r, ci)} between the underlying dimensions`;
  if (closedForm) {
    return `${opening} if the distances are squared, or ${withSpan(closedForm.r, closedForm.ci)} if they are Euclidean on ${assumedBy(dimension)}.`;
  }
  return formula === "root" ? `${opening}.` : `${opening}, assuming ${assumedBy(dimension)}.`;
}
