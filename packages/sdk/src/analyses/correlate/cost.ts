import { combine, type Demand } from "../../cost/demand.js";
import { alongside, studyDemand, tileBytes } from "../../cost/study.js";
import type { Sources } from "../../registry/analysis.js";
import type { Options, Settings } from "../../registry/options.js";
import type { correlateAnalysis, correlateOptions } from "./descriptor.js";
import { mayCross } from "./inference/may-cross.js";

type Described = typeof correlateAnalysis;

/** Maps of r, t and p for one score, and the files made from them. */
const HELD_PER_FEATURE = 120;
const WORK_PER_VALUE = { observing: 20, fold: 14, pilot: 200, crossedDraw: 0.15, shuffledFold: 0.2, ranking: 2500 };
const WORK_PER_TFCE_FEATURE = 1500;
const NEIGHBOURS_PER_FEATURE = 4;

/** Everything after the reading. */
export function testsDemand(
  people: number,
  features: number,
  options: Options<typeof correlateOptions>,
  binary = false,
): Demand {
  const { permutations = 0, correct = [], heldOut = true, repeats = 20, neighbours = "6", clusterP = 0.001 } = options;
  const scores = Math.max(1, [options.score ?? []].flat().length);
  const columns = 1 + [options.covariates ?? []].flat().length;
  const methods = [correct].flat();
  const values = people * features;
  const folds = heldOut ? repeats * (Number(options.folds) || 5) : 0;
  const draws = options.heldOutPermutations ?? (heldOut ? Math.min(999, permutations) : 0);
  const wholeMaps = methods.includes("tfce") ? features : 0;
  const hits = methods.includes("cluster") || methods.includes("mass") ? clusterP * features : 0;
  const graph = wholeMaps || hits ? features * (40 + NEIGHBOURS_PER_FEATURE * Number(neighbours)) : 0;
  // Only the pilot can tell whether lesions are too alike for crossing to pay, so they are costed without it.
  const crosses = !binary && mayCross(features, people, permutations, methods);
  const perValue =
    WORK_PER_VALUE.observing * (columns + 9) +
    WORK_PER_VALUE.fold * folds +
    (crosses ? WORK_PER_VALUE.pilot + WORK_PER_VALUE.crossedDraw * permutations : permutations) +
    draws * (1 + WORK_PER_VALUE.shuffledFold * folds);
  // The tiles of thousands of people no longer fit a core's cache.
  const slowing = 1 + 0.4 * Math.min(1, people / 5000);
  const work = slowing * values * perValue + permutations * (200 * people + WORK_PER_TFCE_FEATURE * wholeMaps);
  const ranked = options.method === "rank" ? 4 * values : 0;
  return {
    work: scores * work + WORK_PER_VALUE.ranking * (ranked / 4),
    serialWork: scores * 50_000 * features,
    values: ranked,
    held:
      scores * features * (HELD_PER_FEATURE + folds / 4) +
      graph +
      40 * people * folds +
      (binary ? values / 10 + 100 * features : 0),
    // The folds keep two more copies of the tile's residuals.
    perThread:
      1.7 * tileBytes(people, features) +
      2 * graph +
      40 * wholeMaps +
      folds * (features / 4 + 8 * people * (2 * columns + 6)),
    batches: Math.max(permutations * (2 * people + 4 * wholeMaps + 24 * hits), draws * (folds + 4) * 5 * people),
  };
}

export async function demandOf(sources: Sources<Described["inputs"]>, settings: Settings<Described["options"]>) {
  const study = await studyDemand(sources, settings);
  const tests = testsDemand(study.people, study.features, settings, study.survey.binary);
  return combine(study, alongside(study.survey, settings, sources.retest, sources.localiser, sources.otherRuns), tests);
}
