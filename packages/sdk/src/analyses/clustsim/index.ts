import type { RunContext } from "../../context.js";
import type { Outcome } from "../../registry/result.js";
import type { ClustsimOptions } from "./clustsim.js";
import type { ClustsimResult } from "./result.js";

export type { ClustsimOptions, ClustsimResult };

/**
 * How often smooth Gaussian noise passes a cluster threshold.
 *
 * @example
 * const { result } = await clustsim({ grid: [64, 64, 19], voxel: 3, fwhm: 8, p: 0.005, k: 10 });
 */
export async function clustsim(options: ClustsimOptions, context?: RunContext): Promise<Outcome<ClustsimResult>> {
  return (await import("./clustsim.js")).clustsim(options, context);
}
