// Where a model's map passes correction: over people for a group, and over conditions for one person.

import { groupPositions } from "../../../collections.js";
import type { RunContext } from "../../../context.js";
import { valuesOf } from "../../../engine/rows.js";
import { sharedArray } from "../../../memory.js";
import { permutationP } from "../../../resampling/p-value.js";
import { meanOf } from "../../../stats/linear.js";
import { type Atlas, labelAt } from "../../../study/atlas.js";
import { type Connectivity, neighboursOf } from "../../../study/neighbours.js";
import { placeOf } from "../../../study/place.js";
import type { MapSet, Study } from "../../../study/study.js";
import type { Peak } from "../../correlate/result.js";
import { meanPairs } from "../rdm.js";
import type { RsaSettings, SearchlightModel } from "../result.js";

export interface Findings {
  model: SearchlightModel;
  /** `r` and `passed`, and the statistics and p values of any test. */
  layers: MapSet["layers"];
}

/** A 16-bit product that comes this close to the observed one ties with it. */
const TIE = 1e-4;

const count = (passed: Float32Array) => passed.reduce((sum, value) => sum + value, 0);

function peakAt({ space }: Study, r: Float32Array, feature: number, pFwe: number | null, atlas?: Atlas) {
  return { ...placeOf(space, feature), feature, r: r[feature], pFwe, label: atlas && labelAt(atlas, feature) };
}

/**
 * The people's maps are a study of their own, whose mean `correlate` tests. With `shuffled`, each person's map of a
 * shuffled model, it tests the differences: by chance either of the two is as likely to be the higher.
 */
export async function overPeople(
  name: string,
  study: Study,
  shuffled: Float32Array[] | undefined,
  settings: RsaSettings,
  atlas: Atlas | undefined,
  context: RunContext,
): Promise<Findings> {
  const { correlate } = await import("../../correlate/correlate.js");
  const { correct, permutations, alpha, clusterP, neighbours, seed } = settings;
  const test = {
    oneSample: true,
    tail: "positive",
    heldOut: false,
    correct,
    permutations,
    alpha,
    clusterP,
    neighbours,
    seed,
  } as const;
  const rows = shuffled?.map((chance, person) => {
    const leads = sharedArray(Float32Array, chance.length);
    const own = valuesOf(study.rows[person]);
    leads.set(chance.map((value, feature) => own[feature] - value));
    return leads;
  });
  const tested = rows ? { ...study, rows, globalSignal: Float64Array.from(rows, meanOf) } : study;
  const { result, maps } = await correlate(tested, test, context);
  const { r: _, mean: meanTested, ...layers } = maps.layers;
  const mean = rows ? meanPairs(study.rows as Float32Array[]) : meanTested;
  const peakOf = ({ feature, pFwe, corrected }: Peak) => ({
    ...peakAt(study, mean, feature, pFwe, atlas),
    corrected: corrected && !rows ? { r: corrected.slope, ci: corrected.slopeCi } : undefined,
  });
  const clusters = result.clusters.map(({ id, size, pFwe, survives, peak }) => ({
    id,
    size,
    pFwe,
    survives,
    peak: peakOf(peak),
  }));
  const model = { name, meanR: meanOf(mean), peak: peakOf(result.peak), survivors: count(layers.passed), clusters };
  return { model: { ...model, againstShuffle: Boolean(rows) }, layers: { r: mean, ...layers } };
}

async function clustersOf(
  study: Study,
  r: Float32Array,
  passed: Float32Array,
  { neighbours }: RsaSettings,
): Promise<number[][]> {
  if (!passed.includes(1)) return [];
  const { labelClusters } = await import("../../correlate/inference/spatial.js");
  const graph = neighboursOf(study.space, Number(neighbours) as Connectivity);
  const { labels } = await labelClusters(
    passed.map((value) => value / 2),
    graph,
    1,
    0,
    1,
  );
  const features = [...passed.keys()].filter((feature) => passed[feature]).sort((a, b) => r[b] - r[a] || a - b);
  return groupPositions(features.map((feature) => labels[feature])).map((places) => places.map((at) => features[at]));
}

/** `maxima` are the shuffled models' best fits, by the measure that `map` holds. Without them nothing is tested. */
export async function overConditions(
  name: string,
  study: Study,
  test: { map: Float32Array; maxima: Float32Array } | undefined,
  settings: RsaSettings,
  atlas?: Atlas,
): Promise<Findings> {
  const r = meanPairs(study.rows as Float32Array[]);
  const sorted = test?.maxima.slice().sort();
  const p = sorted && new Float64Array(test?.map ?? r).map((value) => permutationP(sorted, value - TIE));
  const passed = p ? r.map((_, feature) => Number(p[feature] <= settings.alpha)) : new Float32Array(r.length);
  const peakOf = (feature: number) => peakAt(study, r, feature, p?.[feature] ?? null, atlas);
  const clusters = (await clustersOf(study, r, passed, settings)).map(({ 0: top, length }, at) => ({
    id: at + 1,
    size: length,
    pFwe: p?.[top] ?? null,
    survives: true,
    peak: peakOf(top),
  }));
  let top = 0;
  for (let feature = 1; feature < r.length; feature++) if (r[feature] > r[top]) top = feature;
  const model = { name, meanR: meanOf(r), peak: peakOf(top), survivors: count(passed), clusters };
  return { model, layers: { r, passed, ...(p && { p_maxt: new Float32Array(p) }) } };
}
