// The rivals of the corrected r. Each takes a finding and returns its estimate, signed as the finding is.
import { type Study, valuesOf } from "@truer/sdk";
import { strongestOf } from "../../../packages/sdk/src/analyses/correlate/inference/scans.js";
import { labelClusters } from "../../../packages/sdk/src/analyses/correlate/inference/spatial.js";
import { meanSignal } from "../../../packages/sdk/src/analyses/correlate/signal.js";
import type { Random } from "../../../packages/sdk/src/resampling/random.js";
import { criticalR, normalUpperTail } from "../../../packages/sdk/src/stats/distributions.js";
import { centred, dot, lengthOf, meanOf } from "../../../packages/sdk/src/stats/linear.js";
import type { Neighbours } from "../../../packages/sdk/src/study/study.js";

export type Kind = "peak" | "cluster";

export interface Sample {
  rows: Study["rows"];
  score: number[];
}

const BOOTSTRAPS = 10;

const subset = ({ rows, score }: Sample, people: number[]): Sample => ({
  rows: people.map((person) => rows[person]),
  score: people.map((person) => score[person]),
});

function rMap({ rows, score }: Sample): Float32Array {
  const y = centred(Float64Array.from(score));
  const [sums, squares, products] = [0, 1, 2].map(() => new Float64Array(rows[0].length));
  for (let person = 0; person < rows.length; person++) {
    const [row, weight] = [valuesOf(rows[person]), y[person]];
    for (let v = 0; v < row.length; v++) {
      sums[v] += row[v];
      squares[v] += row[v] * row[v];
      products[v] += row[v] * weight;
    }
  }
  const length = lengthOf(y);
  return new Float32Array(
    products.map((product, v) => product / length / Math.sqrt(squares[v] - sums[v] ** 2 / rows.length)),
  );
}

function regionR({ rows, score }: Sample, features: number[]): number {
  const [x, y] = [meanSignal(rows, features), Float64Array.from(score)].map(centred);
  return dot(x, y) / lengthOf(x) / lengthOf(y);
}

/** The peak and the largest cluster at p < .001, as a search of this sample would report them. */
async function search(sample: Sample, neighbours: Neighbours) {
  const r = rMap(sample);
  const peak = [strongestOf(r, 0)];
  const { labels, extents } = await labelClusters(r, neighbours, 0, criticalR(0.001, sample.rows.length - 2), 1);
  const largest = extents.indexOf(Math.max(...extents)) + 1;
  const cluster = largest ? [...labels.keys()].filter((v) => labels[v] === largest) : peak;
  return { r, labels, peak, cluster };
}

/** Picks in one half and measures in the other. */
export async function splitHalf(sample: Sample, neighbours: Neighbours): Promise<Record<Kind, number>> {
  const [first, second] = [0, 1].map((half) =>
    subset(
      sample,
      [...sample.rows.keys()].filter((person) => person % 2 === half),
    ),
  );
  const found = await search(first, neighbours);
  const measure = (features: number[]) => Math.sign(found.r[features[0]]) * regionR(second, features);
  return { peak: measure(found.peak), cluster: measure(found.cluster) };
}

/** Davenport and Nichols (2020): by how much a resample's finding exceeds the sample's value at the same place. */
export async function bootstrapBias(
  sample: Sample,
  neighbours: Neighbours,
  random: Random,
): Promise<Record<Kind, number>> {
  const excess = { peak: [] as number[], cluster: [] as number[] };
  for (let draw = 0; draw < BOOTSTRAPS; draw++) {
    const resample = subset(
      sample,
      sample.score.map(() => random.below(sample.score.length)),
    );
    const found = await search(resample, neighbours);
    for (const kind of ["peak", "cluster"] as const) {
      const features = found[kind];
      excess[kind].push(Math.sign(found.r[features[0]]) * (regionR(resample, features) - regionR(sample, features)));
    }
  }
  return { peak: meanOf(excess.peak), cluster: meanOf(excess.cluster) };
}

/**
 * The share of the peak's z that conditional inference keeps: its median-unbiased estimate given that it beat
 * everything outside its own cluster, and no less than zero.
 */
export async function conditionalShare(sample: Sample, neighbours: Neighbours): Promise<number> {
  const { r, labels, peak } = await search(sample, neighbours);
  const toZ = (value: number) => Math.atanh(Math.abs(value)) * Math.sqrt(sample.rows.length - 3);
  const isOutside = (v: number) => v !== peak[0] && !(labels[v] && labels[v] === labels[peak[0]]);
  const [z, rival] = [
    toZ(r[peak[0]]),
    toZ(r.reduce((most, value, v) => (isOutside(v) ? Math.max(most, Math.abs(value)) : most), 0)),
  ];
  let [low, high] = [0, z];
  for (let step = 0; step < 30; step++) {
    const middle = (low + high) / 2;
    if (normalUpperTail(z - middle) < normalUpperTail(rival - middle) / 2) low = middle;
    else high = middle;
  }
  return low / z;
}
