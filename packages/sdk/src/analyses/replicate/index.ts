import type { RunContext } from "../../context.js";
import type { Study } from "../../study/study.js";
import type { ReplicateOptions, ReplicateOutcome } from "./replicate.js";

export type { ReplicateResult } from "./result.js";
export type { ReplicateOptions, ReplicateOutcome };

/**
 * Estimates the share of a study's significant features that would be significant again in new people.
 *
 * @example
 * const { result } = await replicate(study, { score: "anxiety", sizes: [50, 100, 200] });
 * for (const { n, power, apparentPower } of result.curves) console.log(n, power, apparentPower);
 */
export async function replicate(
  study: Study,
  options: ReplicateOptions,
  context?: RunContext,
): Promise<ReplicateOutcome> {
  return (await import("./replicate.js")).replicate(study, options, context);
}
