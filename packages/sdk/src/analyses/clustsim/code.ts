import type { RunContext } from "../../context.js";
import type { Sources } from "../../registry/analysis.js";
import { pickSettings, type Settings } from "../../registry/options.js";
import { clustsim } from "./clustsim.js";
import { type clustsimFlags, type clustsimInputs, clustsimOptions } from "./descriptor.js";

export { present } from "./present.js";
export { fields } from "./result.js";

export async function run(
  sources: Sources<typeof clustsimInputs>,
  settings: Settings<typeof clustsimFlags>,
  context: RunContext,
) {
  const options = pickSettings(clustsimOptions, settings);
  if (!sources.mask?.length && !sources.residuals?.length) return clustsim(options, context);
  const { residualMaps, ...measured } = await (await import("./read-volumes.js")).readVolumes(
    sources,
    settings,
    context,
  );
  const outcome = await clustsim({ ...options, ...measured }, context);
  outcome.result.settings.residualMaps = residualMaps;
  return outcome;
}
