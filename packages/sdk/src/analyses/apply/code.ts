import type { RunContext } from "../../context.js";
import { neededColumns } from "../../design/terms.js";
import { InputError } from "../../errors.js";
import type { Sources } from "../../registry/analysis.js";
import { missingOption, pickSettings, type Settings } from "../../registry/options.js";
import { loadStudy } from "../../study/load.js";
import { apply, designFor } from "./apply.js";
import { type applyAnalysis, applyOptions } from "./descriptor.js";
import { loadCohort, readModel } from "./read-model.js";
import { readWeightMap } from "./weight-map.js";

export { present } from "./present.js";
export { fields } from "./result.js";

type Described = typeof applyAnalysis;

export async function run(
  sources: Sources<Described["inputs"]>,
  settings: Settings<Described["options"]>,
  context: RunContext,
) {
  const { weights = [], model: folder = [] } = sources;
  if (Boolean(weights.length) === Boolean(folder.length)) {
    if (!weights.length) throw missingOption("model", "The --out folder of correlate or decode, or else --weights");
    const problem = "--model and --weights each say how to score the maps.";
    throw new InputError("conflicting-options", { culprit: "--weights", problem, fix: "Give one of them." });
  }
  if (weights.length) {
    if (settings.score === undefined)
      throw missingOption("score", "The column to set the pattern's expression against");
    const needs = neededColumns({ ...settings, score: [settings.score] });
    const study = await loadStudy(sources, { ...settings, needs }, context);
    return apply(await readWeightMap(weights, study, settings), study, pickSettings(applyOptions, settings), context);
  }
  const model = await readModel(folder);
  const needs = neededColumns(designFor(model, settings));
  const cohort = await loadCohort(model, sources, { ...settings, needs }, context);
  return apply(model, cohort, pickSettings(applyOptions, settings), context);
}
