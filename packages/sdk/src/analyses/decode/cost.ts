import { combine } from "../../cost/demand.js";
import { sphereSize } from "../../cost/spheres.js";
import { studyDemand } from "../../cost/study.js";
import type { Sources } from "../../registry/analysis.js";
import type { Settings } from "../../registry/options.js";
import type { decodeAnalysis } from "./descriptor.js";
import { PASSES, usualDraws } from "./problem.js";

type Described = typeof decodeAnalysis;

/** A multiply-add in floats takes as long as this many of the fastest. */
const FLOAT_WORK = 2.5;
const HELD_PER_FEATURE = 100;

export async function demandOf(sources: Sources<Described["inputs"]>, settings: Settings<Described["options"]>) {
  const study = await studyDemand(sources, settings);
  const { people: samples, features, survey } = study;
  const { model, select, searchlight, curves } = settings;
  const top = select ? Math.min(features, Number(select.replace(/\D/g, "")) || features) : 0;
  const draws = settings.permutations ?? usualDraws(model, top > 0);
  const folds = Number(settings.folds) || 5;
  const preparing = samples * (top || features) * (samples / 2 + 30) + 25 * samples ** 3;
  const fitting = samples ** 2 * PASSES[model] + (model === "lasso" ? 600 * samples * (top || features) : 0);
  const split = preparing + (draws + 1) * (fitting + (top && preparing + 2 * samples * features));
  // Small jobs are repeated by default until they take a second or two.
  const whole = settings.repeats
    ? settings.repeats * folds * split
    : Math.max(folds * split, Math.min(5e10, 100 * split));
  const extras = preparing * (1 + (curves ? 4 : 0) + (sources.atlas?.length ? 2 * folds : 0));
  const spheres = searchlight ? features * folds * (draws + 1) * samples * sphereSize(survey, searchlight) : 0;
  const gathered = top || model === "lasso" ? 4 * samples * (top || features) : 0;
  return combine(study, {
    work: FLOAT_WORK * (whole + extras + spheres * (settings.searchlightModel === "svm" || model === "svm" ? 20 : 1)),
    held: HELD_PER_FEATURE * features + 8 * samples ** 2 + 2 * samples * draws,
    perThread: 1.3 * (study.perThread ?? 0) + 56 * samples ** 2 + 32 * samples * draws + 40 * features + gathered,
  });
}
