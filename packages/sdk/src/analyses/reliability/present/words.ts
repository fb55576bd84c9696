import { formatCount, formatR, pluralOf, span, withSpan } from "../../../wording.js";
import type { Measure, Posterior, ReliabilityResult } from "../result.js";

type Limits = readonly [number, number] | null | undefined;

/** ".54 (95% CI .32 to .71)". */
export const withInterval = (r: number, ci: Limits, kind = "CI"): string =>
  ci ? `${formatR(r)} (95% ${kind} ${span(ci)})` : formatR(r);

export const posteriorCell = (posterior?: Posterior): string =>
  posterior && !posterior.converged ? "not converged" : withSpan(posterior?.r, posterior?.ci);

/** What was measured, as a noun phrase. */
export function measureName({ contrast, source, name, regions, settings }: ReliabilityResult): string {
  const of = regions ? "" : ` ${contrast ? "in " : ""}${name}`;
  // Bare numbers would read as a sum.
  const column = contrast?.some((level) => /^\d/.test(level)) ? `${settings.condition ?? "condition"} ` : "";
  if (contrast) return `the effect${of} (${contrast.map((level) => column + level).join(" − ")})`;
  return source === "trials" ? `the mean${of}` : name;
}

export const trialsEach = ({ trials }: Pick<Measure, "trials">): string => formatCount(Math.round(trials ?? 0));

export const featuresName = ({ maps }: ReliabilityResult): string => pluralOf(maps?.featureKind ?? "feature");

/** Ends a sentence about a model's correlation. A vague posterior is given by its interval alone. */
export function verdictOf({ r, ci, determined }: Posterior): string {
  if (r === null || !ci) return "cannot be given, because the model's chains did not converge";
  if (!determined) return `is not determined by these data: anything from ${span(ci)} fits`;
  return `is ${withInterval(r, ci, "interval")}`;
}

export function needSentence({ projection }: Measure): string | undefined {
  if (!projection) return undefined;
  const { of, goal, trialsNeeded, trialsNeededRange } = projection;
  const [fewest, most] = trialsNeededRange;
  const aim = `${of === "icc" ? "An ICC" : "An internal consistency"} of ${formatR(goal)}`;
  if (trialsNeeded === null) {
    const best = fewest === null ? "" : ` (at best it would take ${formatCount(fewest)} per session)`;
    return `${aim} is ${fewest === null ? "" : "probably "}out of reach with any number of trials${best}.`;
  }
  const range =
    most === null
      ? `at best ${formatCount(fewest ?? trialsNeeded)}; possibly no number is enough`
      : `range ${formatCount(fewest ?? trialsNeeded)} to ${formatCount(most)}`;
  return `${aim} would take about ${formatCount(trialsNeeded)} trials per session (${range}).`;
}
