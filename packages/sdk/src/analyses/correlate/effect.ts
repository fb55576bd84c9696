// All that is said of one score.

import type { RunContext } from "../../context.js";
import type { Model } from "../../design/model.js";
import { apart } from "../../engine/keeping.js";
import { whileWorkersRun } from "../../engine/stage.js";
import type { Rows } from "../../engine/tiles.js";
import { upperBound } from "../../stats/intervals.js";
import { unitResidual } from "../../stats/linear.js";
import { errorOf } from "./effect-size.js";
import { type Findings, findingsOf } from "./findings.js";
import { type Estimates, estimate } from "./held-out/estimates.js";
import type { Inference } from "./inference/infer.js";
import { featuresUpTo, strongestOf } from "./inference/scans.js";
import { statisticAt } from "./inference/test.js";
import { influentialPeople } from "./influence.js";
import type { Prepared } from "./prepare.js";
import { type Extras, remediesOf } from "./remedies.js";
import type { Effect } from "./result.js";
import { meanSignal, type SignalTest, testSignal } from "./signal.js";

/** The global signal is a check, which needs no p finer than .001. */
const MOST_GLOBAL_DRAWS = 999;

export interface Analysed {
  effect: Effect;
  model: Model;
  inference: Inference;
  findings: Findings;
  /** Absent in an F test, whose features have no sign to be summed with. */
  estimates?: Estimates;
}

function describeModel({ study }: Prepared, rows: Rows, model: Model, peak: number): Effect["model"] {
  const several = model.test === "f";
  return {
    test: model.test === "one-sample" && study.paired ? "paired" : model.test,
    statistic: model.varianceGroups ? (several ? "welch-f" : "welch-v") : several ? "f" : "t",
    groups: model.groups,
    covariates: model.covariateNames,
    df: model.df,
    terms: model.probes.length,
    varianceInflation: model.varianceInflation,
    influential: influentialPeople(meanSignal(rows, [peak]), model, study.ids),
  };
}

function describeCorrections(
  { test, settings: { alpha } }: Prepared,
  model: Model,
  { p, critical }: Inference,
): Effect["corrections"] {
  return test.methods.flatMap((method) => {
    const values = p[method];
    if (!values) return [];
    const survivors = featuresUpTo(values, alpha).length;
    const smallestP = featuresUpTo(values, 1 - Number.EPSILON).reduce((least, at) => Math.min(least, values[at]), 1);
    const needed = critical[method];
    return [
      { method, survivors, smallestP, critical: method === "maxt" && needed ? statisticAt(needed, model) : needed },
    ];
  });
}

function disattenuate(heldOut: Effect["heldOut"], ceiling: number | undefined): Effect["heldOut"] {
  if (!heldOut || !ceiling) return heldOut;
  const [r, low, high] = [heldOut.r, ...heldOut.ci].map((value) => value / ceiling);
  return {
    ...heldOut,
    disattenuated: { r, ci: [low, high], beyondOne: [r, low, high].some((each) => Math.abs(each) > 1) },
  };
}

/** The global signal explains an effect that was there, when it relates to the score and takes over half of the r. */
function describeGlobal({ study, settings }: Prepared, global: SignalTest, estimates: Estimates) {
  const { heldOut, heldOutGivenGlobal: heldOutGiven } = estimates;
  const isThere = ({ p, ci }: { p: number | null; ci: number[] }) =>
    p === null ? ci[0] * ci[1] > 0 : p <= settings.alpha;
  const halved = heldOut && heldOutGiven && heldOut.r > 0 && isThere(heldOut) && heldOutGiven.r < heldOut.r / 2;
  return {
    measure: study.binary ? ("volume" as const) : ("mean" as const),
    ...global,
    heldOutGiven,
    explains: Boolean(halved) && isThere(global),
  };
}

export async function analyseScore(
  prepared: Prepared,
  rows: Rows,
  model: Model,
  /** The estimates need only r, so a shard does its part of them although it cannot have the tests. */
  map: { r: Float32Array; shuffledRows: Rows; tested(): Inference },
  extras: Extras,
  context: RunContext,
): Promise<Analysed> {
  const { study, test, settings, rule, folds, structure } = prepared;
  const hasSign = model.test !== "f";
  // The global signal says nothing new when it is the only feature, or is among the covariates.
  const hasGlobal = hasSign && rows[0].length > 1 && unitResidual(study.globalSignal, model.basis) !== undefined;
  const globalSignal = hasGlobal && model.test !== "one-sample" ? study.globalSignal : undefined;
  const selection = { rows, model, rule, tail: test.tail, folds: [...folds, []], neighbours: test.neighbours };
  const options = {
    shuffler: test.shuffler,
    draws: settings.heldOutPermutations,
    r: map.r,
    shuffledRows: map.shuffledRows,
    globalSignal,
  };
  const draws = settings.enumerated ? test.draws : Math.min(test.draws, MOST_GLOBAL_DRAWS);
  const testGlobal = (context: RunContext) =>
    testSignal(study.globalSignal, model, { ...test, tail: 0, draws }, settings, context);
  const describe = async () => ({
    findings: await findingsOf(prepared, rows, model, map.tested(), extras.atlas),
    corrections: describeCorrections(prepared, model, map.tested()),
  });
  const [estimated, testedGlobal, described] = await Promise.all([
    hasSign ? apart("estimates", context, (context) => estimate(selection, options, context)) : undefined,
    hasGlobal ? apart("global", context, testGlobal) : undefined,
    whileWorkersRun(() => apart("findings", context, describe)),
  ]);
  const estimates = estimated?.();
  const global = testedGlobal?.();
  const { findings, corrections } = described();
  const inference = map.tested();

  const strongest = Math.min(Math.abs(inference.r[strongestOf(inference.r, 0)]), 1);
  const effect: Effect = {
    score: model.name,
    model: describeModel(prepared, rows, model, inference.peak),
    peak: findings.peak,
    corrections,
    clusters: findings.clusters,
    ...(estimates && {
      peakBound: upperBound(strongest, errorOf(model, structure)),
      circular: estimates.circular,
      shuffled: estimates.shuffled,
      heldOut: disattenuate(estimates.heldOut, prepared.ceiling),
      ...(global && { global: describeGlobal(prepared, global, estimates) }),
    }),
    ...(await remediesOf(prepared, model, estimates?.region, extras, context)),
  };
  return { effect, model, inference, findings, estimates };
}
