import type { RunContext } from "../../context.js";
import type { Outcome } from "../../registry/result.js";
import type { Study } from "../../study/study.js";
import type { DecodeOptions } from "./decode.js";
import type { DecodeResult } from "./result.js";

export type { DecodeOptions, DecodeResult };

/**
 * Predicts a score or a category from whole patterns, by nested cross-validation.
 *
 * @example
 * const study = await loadStudy({ maps, table }, { needs: ["anxiety"] });
 * const { result } = await decode(study, { target: "anxiety" });
 * console.log(result.heldOut.r, result.heldOut.ci, result.baselines);
 */
export async function decode(
  study: Study,
  options: DecodeOptions,
  context?: RunContext,
): Promise<Outcome<DecodeResult>> {
  return (await import("./decode.js")).decode(study, options, context);
}
