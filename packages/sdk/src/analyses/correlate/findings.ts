// The cluster table.

import { groupPositions } from "../../collections.js";
import type { Model } from "../../design/model.js";
import type { Rows } from "../../engine/tiles.js";
import { InputError } from "../../errors.js";
import { type Atlas, labelAt, regionsOf } from "../../study/atlas.js";
import { type Connectivity, neighboursOf } from "../../study/neighbours.js";
import { distanceMm, measureOf, placeOf } from "../../study/place.js";
import type { Neighbours, Space } from "../../study/study.js";
import { corrector } from "./corrected/corrected.js";
import type { Inference } from "./inference/infer.js";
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
function neighboursIfKnown({ study, test, settings }: Prepared, wanted: Float32Array): Neighbours | undefined {
  try {
    return test.neighbours ?? neighboursOf(study.space, Number(settings.neighbours) as Connectivity, wanted);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function surviving(statistic: Float32Array, passed: Float32Array): Float32Array {
  const kept = new Float32Array(statistic.length);
  for (let feature = 0; feature < kept.length; feature++) if (passed[feature]) kept[feature] = statistic[feature];
  return kept;
}

function membersOf(labels: Int32Array, statistic: Float32Array): number[][] {
  const features: number[] = [];
  for (let feature = 0; feature < labels.length; feature++) if (labels[feature]) features.push(feature);
  features.sort((a, b) => Math.abs(statistic[b]) - Math.abs(statistic[a]) || a - b);
  return groupPositions(features.map((feature) => labels[feature])).map((places) =>
    places.map((place) => features[place]),
  );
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
    r: Math.max(-1, Math.min(1, r[feature])),
    t: statisticAt(statistic[feature], model),
    pFwe: p.maxt?.[feature] ?? null,
    ...placeOf(study.space, feature),
    feature,
    label: atlas && labelAt(atlas, feature),
    corrected: correct?.([feature]),
  });
  const peak = peakAt(inference.peak);
  const defining = p[settings.findingsBy];
  const passed = new Float32Array(statistic.length);
  for (let i = 0; defining && i < passed.length; i++) if (defining[i] <= settings.alpha) passed[i] = 1;
  if (!formed && !passed.includes(1)) return { peak, clusters: [], members: [], passed };

  const neighbours = neighboursIfKnown(prepared, passed);
  const labelled =
    formed ?? (neighbours && (await labelClusters(surviving(statistic, passed), neighbours, test.tail, 0, 1)));
  const labels = labelled?.labels ?? Int32Array.from(passed, (passes, feature) => passes * (feature + 1));
  const extentOf = (features: number[]) => labelled?.extents[labels[features[0]] - 1] ?? 1;
  const smallest = (values: Float64Array, features: number[]) =>
    features.reduce((least, each) => Math.min(least, values[each]), 1);
  const ranked = membersOf(labels, statistic)
    .map((features) => ({ features, p: defining ? smallest(defining, features) : null }))
    .sort((a, b) => (a.p ?? 1) - (b.p ?? 1) || extentOf(b.features) - extentOf(a.features));

  const clusters = ranked.map(
    ({ features, p: definingP }, index): Cluster => ({
      id: index + 1,
      sign: statistic[features[0]] < 0 ? -1 : 1,
      size: features.length,
      ...measureOf(study.space, features),
      ...(formed && { mass: formed.masses[labels[features[0]] - 1] }),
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
