import { countOf, decimal, formatCount, formatP, formatR, span } from "../../../wording.js";
import { parseRule } from "../held-out/rule.js";
import type { CorrelateResult, Effect } from "../result.js";

export type Interval = [number, number];
export type Method = Effect["corrections"][number]["method"];

/** An effect size as r, and as Cohen's d where the test has one. */
export interface Estimate {
  r: number;
  ci?: Interval;
  d?: number;
  dCi?: Interval;
}

/** One score's findings within the whole result. */
export interface Scored {
  result: CorrelateResult;
  effect: Effect;
  /** Ends the names of its layers, tables and figures: nothing for the first score, then "_2", "_3". */
  suffix: string;
}

export const scoresOf = (result: CorrelateResult): Scored[] =>
  [result, ...result.otherScores].map((effect, at) => ({ result, effect, suffix: at ? `_${at + 1}` : "" }));

/** The correction behind the cluster table and the map. */
export const definingCorrection = ({ result, effect }: Scored) =>
  effect.corrections.find(({ method }) => method === result.settings.findingsBy);

export const CORRECTION_NAMES: Record<Method, string> = {
  maxt: "the maximum statistic",
  cluster: "cluster extent",
  mass: "cluster mass",
  tfce: "TFCE",
  fdr: "the false discovery rate",
};

export const STATISTIC_NAMES = { t: "t", "welch-v": "Welch's v", f: "F", "welch-f": "F*" };

export const plural = ({ featureKind }: CorrelateResult): string =>
  featureKind === "vertex" ? "vertices" : `${featureKind}s`;
export const featureCount = (result: CorrelateResult, count: number): string =>
  countOf(count, result.featureKind, plural(result));

/** A threshold as it was given: .05, .001, 1e-7. */
export const level = (p: number): string => String(p).replace(/^0\./, ".");

export const symbolOf = ({ model }: Effect): string => (model.test === "f" ? "R" : "r");

/** "r = .12", or "d = 0.25" where there is one. */
export const sizeOf = (effect: Effect, { r, d }: Estimate): string =>
  d === undefined ? `${symbolOf(effect)} = ${formatR(r)}` : `d = ${decimal(d)}`;

/** "r = .12 (95% CI −.39 to .49, p = .25)". */
export function sizeWithInterval(effect: Effect, estimate: Estimate, p?: number | null): string {
  const { ci, d, dCi } = estimate;
  const range = d === undefined ? ci && span(ci) : dCi && span(dCi, decimal);
  const details = [range && `95% CI ${range}`, p != null && `p ${formatP(p)}`].filter(Boolean);
  return sizeOf(effect, estimate) + (details.length ? ` (${details.join(", ")})` : "");
}

/** What is tested, as a noun phrase without its article. */
export function relationOf({ score, model }: Effect): string {
  switch (model.test) {
    case "correlation":
      return `correlation with ${score}`;
    case "two-group":
      return `difference between ${model.groups ? `${model.groups[1]} and ${model.groups[0]}` : `the ${score} groups`}`;
    case "one-sample":
      return "departure from zero";
    case "paired":
      return "paired difference";
    case "f":
      return `effect of ${score}`;
  }
}

export const boundOf = ({ featureKind }: CorrelateResult, bound: number): string =>
  `with 95% confidence, no ${featureKind} has a true |r| above ${formatR(Math.ceil(100 * bound) / 100)}`;

/** A category is one term, however many columns ("site = north") it takes. */
export const covariatesOf = ({ covariates }: Pick<Effect["model"], "covariates">): string[] => [
  ...new Set(covariates.map((column) => column.replace(/ = [^:]*/g, ""))),
];

export const flipsSigns = (result: CorrelateResult): boolean => result.settings.scheme === "sign-flip";

/** What a null draw is made from. */
export const nullData = ({ result, effect }: Scored): string =>
  flipsSigns(result) ? "random sign flips" : effect.model.test === "two-group" ? "shuffled groups" : "shuffled scores";

export const globalName = ({ measure }: NonNullable<Effect["global"]>): string =>
  measure === "volume" ? "lesion volume" : "each map's global mean";

/** What the rule of `--select` keeps. `kept` is how many that turned out to be. */
export function ruleOf(result: CorrelateResult, kept?: number): string {
  const rule = parseRule(result.settings.select, result.settings.clusterP);
  if (rule.kind === "top") {
    const count = kept ?? rule.count;
    return `the strongest ${count === 1 ? result.featureKind : featureCount(result, count)}`;
  }
  const features = kept === undefined ? plural(result) : `the ${featureCount(result, kept)}`;
  const clustered = rule.kind === "cluster" ? ` in clusters of at least ${formatCount(rule.extent)}` : "";
  return `${features} with uncorrected p < ${level(rule.p)}${clustered}`;
}

/** The person whose leaving would change the peak most. */
export function mostInfluential({ model: { influential }, peak }: Effect) {
  const change = ({ rWithout }: (typeof influential)[number]) => Math.abs(rWithout - peak.r);
  return influential.toSorted((a, b) => change(b) - change(a)).at(0);
}
