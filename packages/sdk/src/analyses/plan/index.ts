import type { Outcome } from "../../registry/result.js";
import type { PlanOptions } from "./plan.js";
import type { PlanResult } from "./result.js";

export type { PlanOptions, PlanResult };

/**
 * The people that a test of one correlation needs, or the power of `n` people.
 *
 * @example
 * const { result } = await plan({ r: 0.3, reliability: [0.8, 0.7] }); // result.n is 153
 */
export async function plan(options: PlanOptions): Promise<Outcome<PlanResult>> {
  return (await import("./plan.js")).plan(options);
}
