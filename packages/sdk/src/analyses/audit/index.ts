import type { RunContext } from "../../context.js";
import type { Outcome } from "../../registry/result.js";
import type { AuditOptions } from "./audit.js";
import type { AuditResult } from "./result.js";

export type { AuditOptions, AuditResult };

/**
 * Sets a published correlation, or a list of `claims`, against its reliability ceiling and against noise.
 *
 * @example
 * const { result } = await audit({ r: 0.88, n: 16, voxels: 40_000, p: 0.005, reliability: [0.8, 0.7] });
 */
export async function audit(options: AuditOptions, context?: RunContext): Promise<Outcome<AuditResult>> {
  return (await import("./audit.js")).audit(options, context);
}
