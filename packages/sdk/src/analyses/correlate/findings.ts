// The cluster table.

import { groupPositions } from "../../collections.js";
import type { Model } from "../../design/model.js";
import type { Rows } from "../../engine/tiles.js";
import { InputError } from "../../errors.js";
import { clampedR } from "../../stats/linear.js";
import { type Atlas, labelAt, regionsOf } from "../../study/atlas.js";
import { type Connectivity, neighboursOf } from "../../study/neighbours.js";
import { distanceMm, measureOf, placeOf } from "../../study/place.js";
import type { Neighbours, Space } from "../../study/study.js";
import { corrector } from "./corrected/corrected.js";
import type { Inference } from "./inference/infer.js";
import { featuresUpTo } from "./inference/scans.js";
import { labelClusters } from "./inference/spatial.js";
import { statisticAt } from "./inference/test.js";
import type { Prepared } from "./prepare.js";
import type { Cluster, Peak } from "./result.js";
import { meanSignal, signalR } from "./signal.js";

const MOST_SUB_PEAKS = 3;
const SUB_PEAK_GAP_MM = 8;

export interface Findings {
  /** The strongest feature, whether or not it survives. */
  peak: Peak;
  clusters: Cluster[];
  /** The features of each cluster, the strongest first. */
  members: number[][];
  /** 1 where the correction that defines the findings is passed. */
  passed: Float32Array;
}

/** Where features have no known neighbours, each one that survives is a finding of its own. */
function neighboursIfKnown({ study, test, settings }: Prepared, among: number[]): Neighbours | undefined {
  try {
    return test.neighbours ?? neighboursOf(study.space, Number(settings.neighbours) as Connectivity, among);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** A map that is zero but for these features. */
function sparseMap(length: number, features: number[], valueAt: (feature: number) => number): Float32Array {
  const map = new Float32Array(length);
  for (const feature of features) map[feature] = valueAt(feature);
  return map;
}

/** Each group's features, the strongest first. */
function groupsOf(features: number[], labelOf: (feature: number) => number, statistic: Float32Array): number[][] {
  features.sort((a, b) => Math.abs(statistic[b]) - Math.abs(statistic[a]) || a - b);
  return groupPositions(features.map(labelOf)).map((places) => places.map((place) => features[place]));
}

/** Local maxima after the peak, kept apart from it and from each other. */
function subPeaksOf(members: number[], statistic: Float32Array, space: Space, neighbours?: Neighbours): number[] {
  if (!neighbours || neighbours.nodes) return [];
  const { start, links } = neighbours;
  const peaks = [members[0]];
  for (const feature of members) {
    if (peaks.length > MOST_SUB_PEAKS) break;
    const sign = Math.sign(statistic[feature]);
    const around = links.subarray(start[feature], start[feature + 1]);
    if (around.some((other) => sign * statistic[other] > sign * statistic[feature])) continue;
    if (peaks.every((other) => (distanceMm(space, other, feature) ?? 0) >= SUB_PEAK_GAP_MM)) peaks.push(feature);
  }
  return peaks.slice(1);
}

export async function findingsOf(
  prepared: Prepared,
  rows: Rows,
  model: Model,
  inference: Inference,
  atlas?: Atlas,
): Promise<Findings> {
  const { study, test, settings, structure } = prepared;
  const { r, statistic, formed, p } = inference;
  // A multiple correlation has no sign, and its null is not centred on zero, so it cannot be shrunk in this way.
  const correct = model.test === "f" ? undefined : corrector(rows, model, structure, inference);
  const peakAt = (feature: number): Peak => ({
    r: clampedR(r[feature]),
    t: statisticAt(statistic[feature], model),
    pFwe: p.maxt?.[feature] ?? null,
    ...placeOf(study.space, feature),
    feature,
    label: atlas && labelAt(atlas, feature),
    corrected: correct?.([feature]),
  });
  const peak = peakAt(inference.peak);
  const defining = p[settings.findingsBy];
  const survivors = defining ? featuresUpTo(defining, settings.alpha) : [];
  const passed = sparseMap(statistic.length, survivors, () => 1);
  if (!formed && !survivors.length) return { peak, clusters: [], members: [], passed };

  const neighbours = neighboursIfKnown(prepared, survivors);
  const surviving = () => sparseMap(statistic.length, survivors, (feature) => statistic[feature]);
  const labelled = formed ?? (neighbours && (await labelClusters(surviving(), neighbours, test.tail, 0, 1)));
  const labelOf = (feature: number) => labelled?.labels[feature] ?? feature;
  const extentOf = (features: number[]) => labelled?.extents[labelOf(features[0]) - 1] ?? 1;
  const smallest = (values: Float64Array, features: number[]) =>
    features.reduce((least, each) => Math.min(least, values[each]), 1);
  const ranked = groupsOf([...(labelled?.members ?? survivors)], labelOf, statistic)
    .map((features) => ({ features, p: defining ? smallest(defining, features) : null }))
    .sort((a, b) => (a.p ?? 1) - (b.p ?? 1) || extentOf(b.features) - extentOf(a.features));

  const clusters = ranked.map(
    ({ features, p: definingP }, index): Cluster => ({
      id: index + 1,
      sign: statistic[features[0]] < 0 ? -1 : 1,
      size: features.length,
      ...measureOf(study.space, features),
      ...(formed && { mass: formed.masses[labelOf(features[0]) - 1] }),
      pFwe: settings.findingsBy === "fdr" ? (p.maxt?.[features[0]] ?? null) : definingP,
      p: Object.fromEntries(
        test.methods.flatMap((method) => (p[method] ? [[method, smallest(p[method], features)]] : [])),
      ),
      survives: passed[features[0]] === 1,
      peak: peakAt(features[0]),
      subPeaks: subPeaksOf(features, statistic, study.space, neighbours).map(peakAt),
      regions: atlas ? regionsOf(atlas, features) : [],
      circular: { r: signalR(meanSignal(rows, features), model) },
      corrected: correct?.(features),
    }),
  );
  return { peak, clusters, members: ranked.map(({ features }) => features), passed };
}
