import { countOf, formatCount, formatR } from "../../wording.js";
import type { EffectPlan } from "./from-effect.js";

/** "80%", "4.6%", "0.03%": never rounded to nothing or to certainty. */
export function formatPercent(share: number): string {
  const percent = 100 * share;
  if (percent > 99.95 && percent < 100) return ">99.9%";
  if (percent > 0 && percent < 0.005) return "<0.01%";
  return `${Number(percent.toFixed(percent < 1 ? 2 : percent < 10 || percent > 99 ? 1 : 0))}%`;
}

/** ".05", ".001", "9.0e-7". */
export const formatAlpha = (alpha: number): string =>
  alpha < 1e-4 ? Number(alpha.toPrecision(2)).toExponential() : String(Number(alpha.toPrecision(2))).replace(/^0/, "");

export const formatSize = (n: number | null): string => (n === null ? "unbounded" : formatCount(n));

export const formatInterval = ([low, high]: readonly [number, number]): string => `${formatR(low)} to ${formatR(high)}`;

function sizeSentence(goal: string, n: number | null, [fewest, most]: [number | null, number | null]): string {
  if (n === null) {
    const best =
      fewest === null ? "" : `; at the top of its interval it would take ${countOf(fewest, "person", "people")}`;
    return `${goal}, the sample size is unbounded, because the estimated effect is about zero or below${best}.`;
  }
  const range =
    most === null
      ? `at best ${formatSize(fewest)}; no upper bound, because the effect may be zero`
      : `range ${formatSize(fewest)} to ${formatCount(most)}`;
  return `${goal}, plan on ${countOf(n, "person", "people")} (${range}).`;
}

/** One sentence for each sample size that the plan has. */
export function describeEffectPlan({ nFrozen, nFrozenRange, nSearch, nSearchRange, power }: EffectPlan): string[] {
  const chance = `at ${formatPercent(power)} power`;
  return [
    nFrozenRange && sizeSentence(`To confirm the frozen region with one test ${chance}`, nFrozen ?? null, nFrozenRange),
    nSearchRange &&
      sizeSentence(`To find the top result again by the same search ${chance}`, nSearch ?? null, nSearchRange),
  ].filter((sentence) => sentence !== undefined);
}
