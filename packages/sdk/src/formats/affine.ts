import type { Vector3 } from "./layout.js";

export type Affine = number[][];

const AXES = [0, 1, 2];

/** From the twelve entries of the top three rows. Adding zero turns −0 into 0. */
export const affineFrom = (entry: (row: number, column: number) => number): Affine => [
  ...AXES.map((row) => [0, 1, 2, 3].map((column) => entry(row, column) + 0)),
  [0, 0, 0, 1],
];

/** The affine with these steps that puts `voxel` at the point `mm`. */
export const affineThrough = (
  step: (row: number, column: number) => number,
  voxel: readonly number[],
  mm: readonly number[] = [0, 0, 0],
): Affine =>
  affineFrom((row, column) =>
    column < 3 ? step(row, column) : mm[row] - AXES.reduce((sum, axis) => sum + step(row, axis) * voxel[axis], 0),
  );

/** What nibabel assumes of a file with no orientation: x runs right to left, and the origin is central. */
export const assumedAffine = (
  shape: Vector3,
  sizes: readonly number[],
  origin = shape.map((side) => (side - 1) / 2),
): Affine => affineThrough((row, column) => (row !== column ? 0 : row === 0 ? -sizes[0] : sizes[row]), origin);

export const mirrorX = (affine: Affine): Affine => affineFrom((row, column) => affine[row][column] * (row ? 1 : -1));

/** Negative when the voxel axes are left-handed. */
export const determinant = ([a, b, c]: Affine): number =>
  a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) + a[2] * (b[0] * c[1] - b[1] * c[0]);

export const voxelSizes = (affine: Affine): Vector3 =>
  AXES.map((axis) => Math.hypot(affine[0][axis], affine[1][axis], affine[2][axis])) as Vector3;

/** Finite, and gives every voxel a place of its own. */
export function isUsable(affine: Affine): boolean {
  const [x, y, z] = voxelSizes(affine);
  return affine.flat().every(Number.isFinite) && Math.abs(determinant(affine)) > 1e-6 * x * y * z;
}
