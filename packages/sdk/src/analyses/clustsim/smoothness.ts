import { withKernel } from "../../engine/local.js";
import { InputError } from "../../errors.js";
import type { Vector3 } from "../../formats/layout.js";
import { bisect } from "../../stats/bisect.js";
import { blurCovariance } from "../../stats/gaussian.js";
import { countOf } from "../../wording.js";
import { volumeOf } from "./search-volume.js";
import { noiseTaps } from "./smooth-noise.js";

const FEWEST_MAPS = 6;
const WIDEST_IN_VOXELS = 100;

/** The blur whose sampled kernel gives neighbours this correlation, so that simulated noise has it too. */
function fwhmOfCorrelation(r: number): number {
  if (!(r > 0)) return 0;
  return bisect((fwhm) => blurCovariance(noiseTaps(fwhm), 1) < r, 0, WIDEST_IN_VOXELS, 1e-4).low;
}

export interface Smoothness {
  fwhmInVoxels: Vector3;
  /** 1 at the voxels of the mask that have values and vary. */
  usable: Uint8Array;
  maps: number;
}

/** From the correlation between neighbouring voxels across maps, which ignores each voxel's mean and variance. */
export function estimateSmoothness(
  shape: Vector3,
  volumes: AsyncIterable<ArrayLike<number>> | Iterable<ArrayLike<number>>,
  mask?: ArrayLike<number>,
): Promise<Smoothness> {
  const count = volumeOf(shape);
  const strides = [1, shape[0], shape[0] * shape[1]];
  return withKernel(async (kernel) => {
    const volume = kernel.reserve(4 * (count + strides[2] + 2));
    const ones = kernel.put(Float32Array, new Float32Array(count + 1).fill(1));
    const partners = [ones, volume, ...strides.map((stride) => volume + 4 * stride)];
    const totals = partners.map(() => kernel.reserve(8 * (count + 1)));
    let maps = 0;
    for await (const values of volumes) {
      kernel.view(Float32Array, volume, count).set(values);
      for (const [i, partner] of partners.entries()) kernel.addProducts(volume, partner, count, totals[i]);
      maps++;
    }
    if (maps < FEWEST_MAPS) {
      throw new InputError("too-few-maps", {
        culprit: "--residuals",
        problem: `--residuals holds ${countOf(maps, "map")}: too few to estimate the smoothness.`,
        fix: `Give at least ${FEWEST_MAPS}, or give --fwhm.`,
      });
    }

    const [sums, squares, ...lagged] = totals.map((pointer) => kernel.view(Float64Array, pointer, count));
    const spreads = squares.map((square, voxel) => {
      const left = square - sums[voxel] ** 2 / maps;
      return left > 1e-12 * square && (!mask || mask[voxel]) ? Math.sqrt(left) : 0;
    });
    const fwhmInVoxels = strides.map((stride, axis) => {
      let [total, pairs] = [0, 0];
      for (let voxel = 0; voxel + stride < count; voxel++) {
        const scale = spreads[voxel] * spreads[voxel + stride];
        if (!scale || Math.floor(voxel / stride) % shape[axis] === shape[axis] - 1) continue;
        const r = (lagged[axis][voxel] - (sums[voxel] * sums[voxel + stride]) / maps) / scale;
        // Olkin and Pratt's correction: a sample correlation falls short of the true one.
        total += r * (1 + (1 - r * r) / (2 * (maps - 3)));
        pairs++;
      }
      return fwhmOfCorrelation(total / pairs);
    }) as Vector3;
    return { fwhmInVoxels, usable: Uint8Array.from(spreads, (spread) => Number(spread > 0)), maps };
  });
}
