import type { RunContext } from "../../context.js";
import type { Outcome } from "../../registry/result.js";
import type { Study } from "../../study/study.js";
import type { ReportedOptions } from "./dimension/reported.js";
import type { Rdm } from "./rdm.js";
import type { RsaResult } from "./result.js";
import type { RsaOptions } from "./rsa.js";

export type { ModelInput } from "./models.js";
export type { Rdm, ReportedOptions, RsaOptions, RsaResult };

/**
 * Compares dissimilarity matrices with models. `data` is a matrix for each person, or a study with a row for each
 * pattern, whose table names its condition and may name its run and its person.
 *
 * @example
 * const { result } = await rsa([{ name: "sub-01", values: rows }], { models: [{ name: "size", ratings }] });
 * console.log(result.models[0].r, result.models[0].ci, result.models[0].dimension);
 */
export async function rsa(
  data: Study | readonly Rdm[],
  options?: RsaOptions,
  context?: RunContext,
): Promise<Outcome<RsaResult>> {
  return (await import("./rsa.js")).rsa(data, options, context);
}

/** The dimension correlation that a reported RDM correlation `r` among `n` conditions implies, with its interval. */
export async function impliedDimension(options: ReportedOptions, context?: RunContext): Promise<Outcome<RsaResult>> {
  return (await import("./dimension/reported.js")).impliedDimension(options, context);
}
