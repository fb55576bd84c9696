import type { RunContext } from "../../context.js";
import { neededColumns } from "../../design/terms.js";
import type { Sources } from "../../registry/analysis.js";
import { pickSettings, type Settings } from "../../registry/options.js";
import { apply, designFor } from "./apply.js";
import { type applyAnalysis, applyOptions } from "./descriptor.js";
import { loadCohort, readModel } from "./read-model.js";

export { present } from "./present.js";
export { fields } from "./result.js";

type Described = typeof applyAnalysis;

export async function run(
  sources: Sources<Described["inputs"]>,
  settings: Settings<Described["options"]>,
  context: RunContext,
) {
  const model = await readModel(sources.model ?? []);
  const needs = neededColumns(designFor(model, settings));
  const cohort = await loadCohort(model, sources, { ...settings, needs }, context);
  return apply(model, cohort, pickSettings(applyOptions, settings), context);
}
