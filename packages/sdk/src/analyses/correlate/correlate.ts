import type { RunContext } from "../../context.js";
import { apart, eachApart, undivided } from "../../engine/keeping.js";
import { threadCount } from "../../engine/stage.js";
import { type Options, resolveOptions } from "../../registry/options.js";
import { type Outcome, startResult } from "../../registry/result.js";
import { drawsIn } from "../../resampling/crossed.js";
import { histogramOf } from "../../stats/histogram.js";
import { featureKind } from "../../study/place.js";
import type { MapSet, Study } from "../../study/study.js";
import { correlateOptions } from "./descriptor.js";
import { distinctFeatures } from "./distinct.js";
import { analyseScore } from "./effect.js";
import { freeze } from "./frozen-model.js";
import type { Region } from "./held-out/observed-folds.js";
import { crossingFor } from "./inference/crossed-draws.js";
import { infer } from "./inference/infer.js";
import { observe } from "./inference/observe.js";
import { artefactsOf, mapsOf } from "./outputs.js";
import { prepare } from "./prepare.js";
import { rowsFor } from "./ranks.js";
import { type MeasuredReliabilities, startReliability } from "./reliability/measured.js";
import type { Extras } from "./remedies.js";
import { replicationPlan } from "./replication.js";
import type { CorrelateResult } from "./result.js";

export type CorrelateOptions = Options<typeof correlateOptions> & Extras & MeasuredReliabilities;

export interface CorrelateOutcome extends Outcome<CorrelateResult> {
  maps: MapSet;
  /** For the first score: the region picked from everyone, and each fold's. A region's score is its signed sum. */
  regions?: { circular: Region; folds(): Region[] };
}

export async function correlate(
  given: Study,
  options: CorrelateOptions,
  context: RunContext = {},
): Promise<CorrelateOutcome> {
  const finish = startResult("correlate", { threads: threadCount(context) });
  const { atlas, roi, localiser, otherRuns, retest, scoreReliability, brainReliability, ...plain } = options;
  const extras = { atlas, roi, localiser, otherRuns };
  const prepared = prepare(given, resolveOptions(correlateOptions, plain));
  const addReliability = startReliability(prepared, { retest, scoreReliability, brainReliability });
  const { study, models, structure, test, settings } = prepared;
  const rows = await rowsFor(study, settings, context);
  const observed = await eachApart(models, undivided(context), (model, context) => observe(rows, model, context));
  // Other corrections and rules count features, or join them in space.
  const testMerges = test.draws > 0 && test.methods.every((method) => method === "maxt");
  const foldsMerge = settings.heldOutPermutations > 0 && prepared.rule.kind === "p";
  const distinct = testMerges || foldsMerge ? distinctFeatures(rows) : rows;
  const [testedRows, shuffledRows] = [testMerges, foldsMerge].map((merges) => (merges ? distinct : rows));
  const crossing = await crossingFor(testedRows, models, test, undivided(context));
  if (crossing) Object.assign(settings, { crossedDraws: drawsIn(crossing) - 1, crossedSide: crossing.side });
  const tested = await apart("tests", context, (context) =>
    infer(testedRows, models, observed, { ...test, crossing }, settings.alpha, context),
  );
  const scores = await eachApart(models, context, (model, context, index) => {
    const map = { r: observed[index].r, shuffledRows, tested: () => tested().inferences[index] };
    return analyseScore(prepared, rows, model, map, extras, context);
  });
  const { nulls } = tested();
  for (const [index, cluster] of scores.flatMap(({ effect }) => effect.clusters).entries()) cluster.id = index + 1;

  const [first, ...others] = scores;
  const measured = await addReliability?.(first, context);
  const maps = mapsOf(study, scores, test.methods);
  const result: CorrelateResult = {
    subjects: study.ids.length,
    features: rows[0].length,
    featureKind: featureKind(study.space),
    families: settings.family === undefined ? undefined : structure.units.length,
    sites: settings.site === undefined ? undefined : new Set(structure.sites).size,
    dropped: study.dropped,
    ...first.effect,
    otherScores: others.map(({ effect }) => effect),
    ceiling: prepared.ceiling,
    ...measured?.changes,
    plan: replicationPlan(first, settings, rows[0].length),
    nullMaxima: nulls && histogramOf(nulls.maxt),
    ids: study.ids,
    ...finish(
      settings,
      [study, prepared, localiser, otherRuns, measured].flatMap((each) => each?.warnings ?? []),
    ),
  };
  const { estimates } = first;
  return {
    result,
    maps,
    artefacts: [...artefactsOf(study, scores, maps), ...freeze(study, first, settings)],
    regions: estimates && { circular: estimates.region, folds: estimates.foldRegions },
  };
}
