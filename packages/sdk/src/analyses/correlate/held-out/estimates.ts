import type { RunContext } from "../../../context.js";
import { apart } from "../../../engine/keeping.js";
import { rowsAt } from "../../../engine/tile-writer.js";
import type { Rows } from "../../../engine/tiles.js";
import { permutationP } from "../../../resampling/p-value.js";
import type { Shuffler } from "../../../resampling/shuffles.js";
import { heldOutInterval } from "../../../stats/held-out/interval.js";
import { type Interval, quantileOf } from "../../../stats/intervals.js";
import { meanOf, type Vector } from "../../../stats/linear.js";
import { adjustedScore, cohensD } from "../effect-size.js";
import { featuresFrom, strongestOf } from "../inference/scans.js";
import { cutAt, strengthOf, TIE_IN_R } from "../inference/test.js";
import type { Effect } from "../result.js";
import { type Measured, type ObservedFold, observeFolds, type Region, regionOf } from "./observed-folds.js";
import { addSums, pooledR, type Selection } from "./selection.js";
import { shuffleFolds } from "./shuffled-folds.js";

/** Draws that differ from the real scores only by rounding tie with them. */
const TIE = 1e-6;

export interface Estimates extends Pick<Effect, "circular" | "shuffled" | "heldOut"> {
  heldOutGivenGlobal?: { r: number; ci: Interval };
  /** Picked from everyone. */
  region: Region;
  foldRegions(): Region[];
  /** The share of folds that picked each feature. */
  chosen?: Float32Array;
}

export interface EstimateOptions {
  shuffler: Shuffler;
  draws: number;
  /** The whole sample's r map. */
  r: Float32Array;
  /** For the null draws: the rows, with identical features merged if the rule allows. */
  shuffledRows: Rows;
  globalSignal?: Vector;
}

/** Each person's held-out region score, averaged over the repeats. */
function personScores({ folds, model }: Selection, observed: ObservedFold[]): number[] {
  const repeats = folds.reduce((sum, tested) => sum + tested.length, 0) / model.people;
  const scores = new Array<number>(model.people).fill(0);
  for (const [fold, { said }] of observed.entries()) {
    for (const [place, person] of folds[fold].entries()) scores[person] += said[place] / repeats;
  }
  return scores;
}

/** With no folds, the r map already tells which few features a p rule could pick, and the rest need no sweep. */
function contenders({ folds, rule, tail, model }: Selection, r: Float32Array): number[] | undefined {
  if (folds.length > 1 || rule.kind !== "p") return undefined;
  const least = Math.min(cutAt(rule.p, tail, model.df), strengthOf(r[strongestOf(r, tail)], tail)) - TIE_IN_R;
  const features = featuresFrom(r, tail, least);
  return features.length < r.length / 20 ? features : undefined;
}

/** The circular, shuffled and held-out estimates under one selection rule. */
export async function estimate(
  selection: Selection,
  options: EstimateOptions,
  context: RunContext,
): Promise<Estimates> {
  const { model } = selection;
  const { shuffler, draws, globalSignal } = options;
  const few = contenders(selection, options.r);
  const rows = few ? rowsAt(selection.rows, few, context) : selection.rows;
  const real = await apart("folds", context, (context) => observeFolds({ ...selection, rows }, globalSignal, context));
  const shuffled = { ...selection, rows: options.shuffledRows };
  const nulls = draws ? await shuffleFolds(shuffled, shuffler, draws, context) : undefined;
  const observed = real();
  const [whole, folds] = [observed[observed.length - 1], observed.slice(0, -1)];
  const region = regionOf(whole);
  if (few) region.features = region.features.map((place) => few[place]);
  const score = adjustedScore(model);

  const estimates: Estimates = {
    region,
    foldRegions: () => folds.map(regionOf),
    circular: {
      r: pooledR(whole.sums),
      ...cohensD(model, pooledR(whole.sums)),
      meanR: meanOf(Array.from(region.features, (feature) => Math.abs(options.r[feature]))),
      features: whole.size,
      fallback: whole.fallback,
      points: { brain: whole.said, score },
    },
  };
  if (nulls) {
    const sorted = nulls.circular.slice(1).sort();
    const ci: Interval = [quantileOf(sorted, 0.025), quantileOf(sorted, 0.975)];
    estimates.shuffled = { r: meanOf(sorted), ci, ...cohensD(model, meanOf(sorted)), draws };
  }
  if (!folds.length) return estimates;

  const pool = (measured: Measured[], covariates: number) => {
    const r = pooledR(addSums(measured.length, (fold) => measured[fold].sums));
    const effect = model.test === "one-sample" ? "mean" : model.test === "two-group" ? "groups" : "correlation";
    return { r, ci: heldOutInterval(r, measured, { units: shuffler.structure.units, covariates, effect }) };
  };
  const { r, ci } = pool(folds, model.covariateNames.length);
  estimates.heldOut = {
    r,
    ci,
    p: nulls ? permutationP(nulls.heldOut.slice(1).sort(), nulls.heldOut[0] - TIE) : null,
    ...cohensD(model, r, ci),
    featuresPerFold: folds.map(({ size }) => size),
    fallbackShare: meanOf(folds.map(({ fallback }) => Number(fallback))),
    trainingShare: 1 - meanOf(folds.map(({ people }) => people.length)) / model.people,
    points: { brain: personScores(selection, folds), score },
  };
  const chosen = new Float32Array(options.r.length);
  for (const fold of folds) for (const feature of regionOf(fold).features) chosen[feature]++;
  for (let i = 0; i < chosen.length; i++) chosen[i] /= folds.length;
  estimates.chosen = chosen;
  if (globalSignal) {
    const given = folds.map((fold) => fold.givenGlobal ?? fold);
    estimates.heldOutGivenGlobal = pool(given, model.covariateNames.length + 1);
  }
  return estimates;
}
