import { determinant, voxelSizes } from "../formats/affine.js";
import type { Grid, Vector3 } from "../formats/layout.js";

export const voxelAt = ({ shape: [nx, ny] }: Grid, element: number): Vector3 => [
  element % nx,
  Math.floor(element / nx) % ny,
  Math.floor(element / (nx * ny)),
];

export const transform = (affine: number[][], [i, j, k]: Vector3): Vector3 =>
  [0, 1, 2].map((row) => affine[row][0] * i + affine[row][1] * j + affine[row][2] * k + affine[row][3]) as Vector3;

export const voxelSizesMm = ({ affine }: Grid): Vector3 => voxelSizes(affine);

const cofactor = (m: number[][], row: number, column: number): number =>
  m[(row + 1) % 3][(column + 1) % 3] * m[(row + 2) % 3][(column + 2) % 3] -
  m[(row + 1) % 3][(column + 2) % 3] * m[(row + 2) % 3][(column + 1) % 3];

export const voxelVolumeMm3 = ({ affine }: Grid): number => Math.abs(determinant(affine));

/** Three rows that take voxel indices of `from` to voxel indices of `to`, through millimetres. */
export function voxelsBetween(from: Grid, to: Grid): number[][] {
  const scale = determinant(to.affine);
  const source = (row: number, column: number) => from.affine[row][column] - (column === 3 ? to.affine[row][3] : 0);
  return [0, 1, 2].map((row) =>
    [0, 1, 2, 3].map(
      (column) => [0, 1, 2].reduce((sum, k) => sum + cofactor(to.affine, k, row) * source(k, column), 0) / scale,
    ),
  );
}

export const distanceBetween = (a: Vector3, b: Vector3): number => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
