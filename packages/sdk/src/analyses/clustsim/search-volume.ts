import { InputError } from "../../errors.js";
import type { Grid, Vector3 } from "../../formats/layout.js";
import { voxelAt } from "../../study/grid.js";
import { firstIntegers } from "../../study/rows.js";
import type { Space } from "../../study/study.js";
import { formatCount } from "../../wording.js";

export const MOST_VOXELS = 4_000_000;
export const MOST_BOX_VOXELS = 40_000_000;

export const volumeOf = (shape: readonly number[]): number => shape.reduce((product, size) => product * size, 1);

export function checkVolume(voxels: number, most: number, culprit: string, what: string, fix: string): void {
  if (voxels <= most) return;
  const problem = `${what} has ${formatCount(voxels)} voxels, and the limit is ${formatCount(most)}.`;
  throw new InputError("too-large", { culprit, problem, fix });
}

const boxGrid = (shape: Vector3): Grid => ({
  shape,
  affine: [0, 1, 2, 3].map((row) => [0, 1, 2, 3].map((column) => Number(row === column))),
  oriented: false,
});

/** The searched voxels, on the smallest box that holds them. */
export function searchVolume(shape: Vector3, mask?: ArrayLike<number>): { shape: Vector3; space: Space } {
  const onBox = (box: Vector3, elements: Int32Array) => ({
    shape: box,
    space: { layout: { kind: "volume", grid: boxGrid(box) }, elements } as const,
  });
  const coarser = "Use larger voxels or a smaller search volume.";
  if (!mask) {
    checkVolume(volumeOf(shape), MOST_VOXELS, "--grid", "The grid", coarser);
    return onBox(shape, firstIntegers(volumeOf(shape)));
  }
  if (mask.length !== volumeOf(shape)) {
    const problem = `The mask has ${formatCount(mask.length)} values for a grid of ${shape.join(" × ")}.`;
    throw new InputError("grid-mismatch", { culprit: "--mask", problem, fix: "Give one value per voxel." });
  }
  const inside = firstIntegers(mask.length).filter((element) => Boolean(mask[element]));
  if (!inside.length) {
    const fix = "Give a mask that is non-zero where the search ran.";
    throw new InputError("empty-mask", { culprit: "--mask", problem: "There is no voxel to search.", fix });
  }
  checkVolume(inside.length, MOST_VOXELS, "--mask", "The mask", coarser);

  const grid = boxGrid(shape);
  const [low, high] = [[...shape], [0, 0, 0]];
  for (const element of inside) {
    const voxel = voxelAt(grid, element);
    for (let axis = 0; axis < 3; axis++) {
      low[axis] = Math.min(low[axis], voxel[axis]);
      high[axis] = Math.max(high[axis], voxel[axis]);
    }
  }
  const box = high.map((last, axis) => last - low[axis] + 1) as Vector3;
  const cropped = inside.map((element) => {
    const [i, j, k] = voxelAt(grid, element);
    return i - low[0] + box[0] * (j - low[1] + box[1] * (k - low[2]));
  });
  return onBox(box, cropped);
}
