import type { RunContext } from "../../../context.js";
import type { Model } from "../../../design/model.js";
import { eachApart } from "../../../engine/keeping.js";
import { whileWorkersRun } from "../../../engine/stage.js";
import type { Rows } from "../../../engine/tiles.js";
import { criticalValue, permutationP } from "../../../resampling/p-value.js";
import { normalUpperQuantile } from "../../../stats/distributions.js";
import { qValues } from "./fdr.js";
import { drawNulls } from "./null-draws.js";
import { acrossScores, farP, type NullDraws } from "./null-summary.js";
import type { Observed } from "./observe.js";
import { featuresFrom, strongestOf } from "./scans.js";
import { enhance, type Labelled, labelClusters } from "./spatial.js";
import {
  formingCut,
  formsClusters,
  heightDf,
  type Method,
  strengthOf,
  type Tail,
  type Test,
  TIE_IN_R,
} from "./test.js";

/** What the tests say of one score's map. */
export interface Inference extends Observed {
  /** The strongest feature. */
  peak: number;
  /** Corrected p per feature. Max-t comes with any draws; the rest when asked for. */
  p: Partial<Record<Method, Float64Array>>;
  /** What must be exceeded at alpha; for max-t, on the scale of r. */
  critical: Partial<Record<Method, number>>;
  /** Clusters at the forming threshold. */
  formed?: Labelled;
  tfce?: Float32Array;
  /** How much wider than in theory the null's far tail is, as with siblings or a skewed score. At least 1. */
  nullSpread: number;
}

// Sums over rounded null maps tie with the observed ones when they come within these shares of them.
const TIE_SHARES = { cluster: 1e-9, mass: 5e-4, tfce: 5e-4 };

async function addSpatial(inference: Inference, model: Model, test: Test): Promise<void> {
  const { neighbours, tail } = test;
  if (!neighbours) return;
  if (formsClusters(test)) {
    inference.formed = await labelClusters(
      inference.statistic,
      neighbours,
      tail,
      formingCut(test, model),
      heightDf(model),
    );
  }
  if (test.methods.includes("tfce"))
    inference.tfce = await enhance(inference.statistic, neighbours, tail, heightDf(model));
}

/** Most of a map is weaker than every draw, and has p = 1. */
function pOfMap(map: ArrayLike<number>, tail: Tail, sortedNull: Float64Array, share: number, gap: number) {
  const p = new Float64Array(map.length).fill(1);
  for (const i of featuresFrom(map, tail, sortedNull[0])) {
    p[i] = permutationP(sortedNull, strengthOf(map[i], tail) * (1 - share) - gap);
  }
  return p;
}

function spreadOver({ labels, members }: Labelled, ofClusters: Float64Array): Float64Array {
  const p = new Float64Array(labels.length).fill(1);
  for (const feature of members) p[feature] = ofClusters[labels[feature] - 1];
  return p;
}

function addFamilywise(inference: Inference, nulls: NullDraws, tail: Tail, alpha: number): void {
  const { statistic, formed, tfce, p, critical } = inference;
  const pOf = (method: keyof typeof TIE_SHARES, values: ArrayLike<number>) =>
    pOfMap(values, 0, nulls[method], TIE_SHARES[method], 0);
  p.maxt = pOfMap(statistic, tail, nulls.maxt, 0, TIE_IN_R);
  if (formed) {
    p.cluster = spreadOver(formed, pOf("cluster", formed.extents));
    p.mass = spreadOver(formed, pOf("mass", formed.masses));
  }
  if (tfce) p.tfce = pOf("tfce", tfce);
  for (const method of Object.keys(p) as Method[]) critical[method] = criticalValue(nulls[method], alpha);
}

function spreadOf({ farCount, maxt }: NullDraws, features: number, { tail }: Test): number {
  const zAt = (p: number) => normalUpperQuantile(tail ? p : p / 2);
  return Math.max(1, zAt(farP(features)) / zAt(Math.min(0.1, farCount / maxt.length / features)));
}

/** Tests every score's map under one correction, all methods from one set of draws. */
export async function infer(
  rows: Rows,
  models: Model[],
  maps: Observed[],
  test: Test,
  alpha: number,
  context: RunContext,
) {
  const inferences: Inference[] = [];
  const draws: NullDraws[] = [];
  await eachApart(models, context, async (model, context, index) => {
    const observed = maps[index];
    const inference = {
      ...observed,
      peak: strongestOf(observed.statistic, test.tail),
      p: {},
      critical: {},
      nullSpread: 1,
    };
    inferences.push(inference);
    const strongest = strengthOf(observed.statistic[inference.peak], test.tail);
    const [drawn] = await Promise.all([
      test.draws ? drawNulls(rows, model, test, strongest, context) : undefined,
      test.neighbours && whileWorkersRun(() => addSpatial(inference, model, test)),
    ]);
    if (!drawn) return;
    inference.nullSpread = spreadOf(drawn, rows[0].length, test);
    draws.push(drawn);
  });
  if (!test.draws) return { inferences };

  const nulls = acrossScores(draws);
  for (const inference of inferences) addFamilywise(inference, nulls, test.tail, alpha);
  if (test.methods.includes("fdr")) {
    const statistics = maps.map(({ statistic }) => statistic);
    for (const [index, q] of qValues(statistics, test.tail, nulls.fdr, test.draws).entries())
      inferences[index].p.fdr = q;
  }
  return { inferences, nulls };
}
