import { blurCovariance } from "../../stats/gaussian.js";
import { meanOf } from "../../stats/linear.js";
import { voxelAt } from "../../study/grid.js";
import { noiseTaps } from "../clustsim/smooth-noise.js";
import type { CorrelateOutcome } from "../correlate/correlate.js";
import type { Truth } from "./result.js";
import { PLANTED, type World } from "./world.js";

/** Voxels that are summed into one signal. Without `signs`, each counts +1. */
export interface Region {
  features: ArrayLike<number>;
  signs?: ArrayLike<number>;
}

/** The variance of the noise in a region's sum. The blur is separable, so two voxels' covariance is a product. */
function noiseVariance({ grid, elements, fwhmInVoxels }: World, { features, signs }: Region): number {
  const taps = noiseTaps(fwhmInVoxels);
  const atLag = Float64Array.from({ length: Math.max(...grid.shape) }, (_, lag) => blurCovariance(taps, lag));
  const reach = 2 * (taps.length - 1);
  const voxels = Array.from(features, (feature, at) => {
    const [i, j, k] = voxelAt(grid, elements[feature]);
    return { i, j, k, sign: signs?.[at] ?? 1 };
  }).sort((a, b) => a.k - b.k);
  let variance = voxels.length;
  voxels.forEach((a, first) => {
    for (let second = first + 1; second < voxels.length && voxels[second].k - a.k <= reach; second++) {
      const b = voxels[second];
      variance += 2 * a.sign * b.sign * atLag[Math.abs(a.i - b.i)] * atLag[Math.abs(a.j - b.j)] * atLag[b.k - a.k];
    }
  });
  return variance;
}

/** The correlation of a region's signal with the score, given age and sex, in the whole population. */
export function populationR(world: World, region: Region): number {
  const { features, signs } = region;
  let loading = 0;
  for (let at = 0; at < features.length; at++) loading += (signs?.[at] ?? 1) * world.loadings[features[at]];
  return loading && (world.r * loading) / Math.sqrt(loading * loading + noiseVariance(world, region));
}

/** What each of an analysis's estimates stands for. Its features must be the world's voxels, as under its mask. */
export function truthOf(world: World, { result, maps, regions }: CorrelateOutcome): Truth {
  const rOf = (region: Region) => populationR(world, region);
  const { loadings } = world;
  const voxels = Array.from(loadings.keys());
  const planted = voxels.filter((voxel) => loadings[voxel] > 0);
  const centre = planted.reduce((best, voxel) => (loadings[voxel] > loadings[best] ? voxel : best));
  const { mm, radiusMm } = PLANTED;
  return {
    planted: { r: world.r, mm, radiusMm, features: planted.length, bestVoxelR: rOf({ features: [centre] }) },
    peak: rOf({ features: [result.peak.feature] }),
    circular: regions && rOf(regions.circular),
    heldOut: regions && meanOf(regions.folds().map(rOf)),
    clusters: result.clusters.map(({ id }) => ({
      id,
      r: rOf({ features: voxels.filter((voxel) => maps.layers.clusters[voxel] === id) }),
    })),
  };
}
