// All that is said of one score.
import type { RunContext } from "../../context.js";
import type { Model } from "../../design/model.js";
import type { Rows } from "../../engine/tiles.js";
import { upperBound } from "../../stats/intervals.js";
import { unitResidual } from "../../stats/linear.js";
import { errorOf } from "./effect-size.js";
import { type Findings, findingsOf } from "./findings.js";
import { type Estimates, estimate } from "./held-out/estimates.js";
import type { Inference } from "./inference/infer.js";
import { statisticAt, strengthOf } from "./inference/test.js";
import { influentialPeople } from "./influence.js";
import type { Prepared } from "./prepare.js";
import { type Extras, remediesOf } from "./remedies.js";
import type { Effect } from "./result.js";
import { meanSignal, testSignal } from "./signal.js";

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
  { test, settings }: Prepared,
  model: Model,
  { p, critical }: Inference,
): Effect["corrections"] {
  return test.methods.flatMap((method) => {
    const values = p[method];
    if (!values) return [];
    let [survivors, smallestP] = [0, 1];
    for (const value of values) {
      if (value <= settings.alpha) survivors++;
      if (value < smallestP) smallestP = value;
    }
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
async function describeGlobal(prepared: Prepared, model: Model, estimates: Estimates, context: RunContext) {
  const { study, test, settings } = prepared;
  const { heldOut, heldOutGivenGlobal: heldOutGiven } = estimates;
  const global = await testSignal(study.globalSignal, model, { ...test, tail: 0 }, settings, context);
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
  inference: Inference,
  extras: Extras,
  context: RunContext,
): Promise<Analysed> {
  const { study, test, settings, rule, folds, structure } = prepared;
  const findings = await findingsOf(prepared, rows, model, inference, extras.atlas);
  const effect: Effect = {
    score: model.name,
    model: describeModel(prepared, rows, model, inference.peak),
    peak: findings.peak,
    corrections: describeCorrections(prepared, model, inference),
    clusters: findings.clusters,
  };
  if (model.test === "f") {
    Object.assign(effect, await remediesOf(prepared, model, undefined, extras, context));
    return { effect, model, inference, findings };
  }

  // The global signal says nothing new when it is the only feature, or is among the covariates.
  const hasGlobal = rows[0].length > 1 && unitResidual(study.globalSignal, model.basis) !== undefined;
  const globalSignal = hasGlobal && model.test !== "one-sample" ? study.globalSignal : undefined;
  const estimates = await estimate(
    { rows, model, rule, tail: test.tail, folds: [...folds, []], neighbours: test.neighbours },
    { shuffler: test.shuffler, draws: settings.heldOutPermutations, r: inference.r, globalSignal },
    context,
  );
  const strongest = inference.r.reduce((most, r) => Math.max(most, strengthOf(r, 0)), 0);
  effect.peakBound = upperBound(Math.min(strongest, 1), errorOf(model, structure));
  effect.circular = estimates.circular;
  effect.shuffled = estimates.shuffled;
  effect.heldOut = disattenuate(estimates.heldOut, prepared.ceiling);
  if (hasGlobal) effect.global = await describeGlobal(prepared, model, estimates, context);
  Object.assign(effect, await remediesOf(prepared, model, estimates.region, extras, context));
  return { effect, model, inference, findings, estimates };
}
