import type { RunContext } from "../../../context.js";
import { regionSums } from "../../../engine/features.js";
import { withKernel } from "../../../engine/local.js";
import { type Outcome, startResult } from "../../../registry/result.js";
import { histogramOf } from "../../../stats/histogram.js";
import { quantileOf } from "../../../stats/intervals.js";
import { meanOf } from "../../../stats/linear.js";
import { medianOf, medianOfSorted } from "../../../stats/sorted.js";
import type { FeatureGroup } from "../../../study/atlas.js";
import { featureKind } from "../../../study/place.js";
import type { MapSet, Space, Study } from "../../../study/study.js";
import { writeFeatures } from "../../../study/write.js";
import { countOfFeatures } from "../../../wording.js";
import { intraclassIfDefined } from "../icc.js";
import { effectsArtefact, regionsArtefact } from "../outputs.js";
import type { ReliabilityResult } from "../result.js";
import { alignSessions, refuseCopies } from "./align.js";
import { featureIcc } from "./feature-icc.js";

export interface MapsOptions {
  /** The regions to average, given the features that both sessions have. */
  regionsOn?(space: Space): FeatureGroup[] | Promise<FeatureGroup[]>;
}

export interface MapsOutcome extends Outcome<ReliabilityResult> {
  maps: MapSet;
}

export async function reliabilityOfMaps(
  test: Study,
  retest: Study,
  { regionsOn }: MapsOptions = {},
  { signal }: RunContext = {},
): Promise<MapsOutcome> {
  const finish = startResult("reliability");
  const { ids, space, sessions: maps, dropped, warnings } = alignSessions(test, retest);
  refuseCopies(maps[0].rows, maps[1].rows);
  const groups = (await regionsOn?.(space)) ?? [];
  signal?.throwIfAborted();
  const layers = await withKernel((kernel) => featureIcc(kernel, maps));
  const { consistency, agreement, oneWay, low, high } = layers;

  const ofParcel = new Float32Array(consistency.length).fill(Number.NaN);
  const sums = maps.map(({ rows, positions }) =>
    regionSums(
      rows,
      groups.map(({ features }) => ({ features: Int32Array.from(features, (feature) => positions[feature]) })),
    ),
  );
  const measured = groups.map(({ name, features }, group) => {
    const effects = sums.map((session) => session[group].map((sum) => sum / features.length));
    const icc = intraclassIfDefined(effects);
    for (let i = 0; i < features.length; i++) ofParcel[features[i]] = icc?.consistency ?? Number.NaN;
    const featureMedian = medianOf(Float64Array.from(features, (feature) => consistency[feature]));
    return { measure: { name, subjects: ids.length, icc, features: features.length, featureMedian }, effects };
  });
  const regions = measured.map(({ measure }) => measure);
  const sessions = ["test", "retest"];
  const sorted = new Float64Array(consistency).sort();
  const kind = featureKind(space);
  const files = {
    consistency,
    agreement,
    consistency_low: low,
    consistency_high: high,
    ...(regions.length && { regions: ofParcel }),
  };
  return {
    result: {
      source: "maps",
      name: countOfFeatures(sorted.length, kind),
      subjects: ids.length,
      sessions,
      features: sorted.length,
      icc: { consistency: medianOfSorted(sorted), agreement: medianOf(agreement), oneWay: medianOf(oneWay) },
      maps: {
        featureKind: kind,
        mean: { consistency: meanOf(consistency), agreement: meanOf(agreement), oneWay: meanOf(oneWay) },
        quartiles: [quantileOf(sorted, 0.25), quantileOf(sorted, 0.75)],
        aboveZero: low.reduce((count, limit) => count + Number(limit > 0), 0) / low.length,
        histogram: histogramOf(sorted),
      },
      regions: regions.length ? regions : undefined,
      dropped,
      ...finish({}, warnings),
    },
    maps: { space, layers: { consistency, agreement, low, high } },
    artefacts: [
      ...Object.entries(files).flatMap(([stem, values]) =>
        writeFeatures({ space, write: test.write }, `icc_${stem}`, values),
      ),
      ...(regions.length ? [regionsArtefact(regions), effectsArtefact(ids, sessions, measured)] : []),
    ],
  };
}
