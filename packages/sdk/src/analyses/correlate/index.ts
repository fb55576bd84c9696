import type { RunContext } from "../../context.js";
import type { Study } from "../../study/study.js";
import type { CorrelateOptions, CorrelateOutcome } from "./correlate.js";

export type { CorrelateOptions, CorrelateOutcome } from "./correlate.js";
export type { CorrelateResult } from "./result.js";

/**
 * Finds where the maps correlate with a score, and estimates how large the effect really is.
 *
 * @example
 * const study = await loadStudy({ maps, table }, { needs: ["anxiety", "age"] });
 * const { result } = await correlate(study, { score: "anxiety", covariates: ["age"] });
 * console.log(result.circular?.r, result.heldOut?.r, result.heldOut?.ci);
 */
export async function correlate(
  study: Study,
  options: CorrelateOptions,
  context?: RunContext,
): Promise<CorrelateOutcome> {
  return (await import("./correlate.js")).correlate(study, options, context);
}
