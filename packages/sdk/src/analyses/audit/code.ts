import type { RunContext } from "../../context.js";
import type { Sources } from "../../registry/analysis.js";
import { pickSettings, type Settings } from "../../registry/options.js";
import { audit } from "./audit.js";
import { type auditFlags, type auditInputs, auditOptions } from "./descriptor.js";

export { present } from "./present.js";
export { fields } from "./result.js";

export async function run(
  { claims: [file] = [] }: Sources<typeof auditInputs>,
  settings: Settings<typeof auditFlags>,
  context: RunContext,
) {
  const table = file && (await (await import("./read-claims.js")).readClaims(file, settings));
  const outcome = await audit({ ...pickSettings(auditOptions, settings), claims: table?.claims }, context);
  outcome.result.warnings.push(...(table?.warnings ?? []));
  return outcome;
}
