import type { Kernel } from "../../engine/kernel.js";
import type { Vector3 } from "../../formats/layout.js";
import type { Random } from "../../resampling/random.js";
import { blurCovariance, gaussianTaps } from "../../stats/gaussian.js";

/** Taps beyond this many standard deviations hold under a ten-thousandth of the variance. */
const REACH = 3.2;

/** The blur along one axis, scaled so that white noise keeps its variance. */
export function noiseTaps(fwhmInVoxels: number): Float32Array {
  const taps = gaussianTaps(fwhmInVoxels, REACH);
  const spread = Math.sqrt(blurCovariance(taps));
  return taps.map((tap) => tap / spread);
}

export const paddedShape = (shape: Vector3, fwhmInVoxels: Vector3): number[] =>
  shape.map((size, axis) => size + 2 * (noiseTaps(fwhmInVoxels[axis]).length - 1));

export interface SmoothNoise {
  /** Where each field is left in kernel memory, x fastest. */
  pointer: number;
  /** Makes a new field. The view is overwritten by the next, and void once more memory is reserved. */
  draw(random: Random): Float32Array;
}

/** Gaussian noise of variance 1 on a box. It is blurred on a larger box, so the edges are like the middle. */
export function smoothNoise(kernel: Kernel, shape: Vector3, fwhmInVoxels: Vector3): SmoothNoise {
  const taps = fwhmInVoxels.map(noiseTaps);
  const [px, py, pz] = paddedShape(shape, fwhmInVoxels);
  const voxels = shape[0] * shape[1] * shape[2];
  const white = kernel.reserve(4 * (px * py * pz + 1));
  const scratch = kernel.reserve(8 * px * py);
  const pointer = kernel.reserve(4 * voxels + 64);
  const radii = taps.map(({ length }) => length - 1);
  const plan = kernel.put(Int32Array, [...shape, ...radii, ...taps.map((each) => kernel.put(Float32Array, each))]);
  return {
    pointer,
    draw(random) {
      kernel.fillNormal(white, px * py * pz, random.bits(), random.bits());
      kernel.blurMiddle(white, pointer, scratch, plan);
      return kernel.view(Float32Array, pointer, voxels);
    },
  };
}
