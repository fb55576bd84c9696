import type { Grid, Vector3 } from "../../formats/layout.js";
import { voxelAt, voxelSizesMm } from "../../study/grid.js";
import { partsOf } from "../../study/parts.js";
import type { BrainFigure } from "../presentation.js";
import { type Backdrop, type Background, backdropOf, windowOf } from "./backdrop.js";
import { type ColourScale, colourScale } from "./colour-scale.js";

/**
 * A figure's voxels, turned to the nearest RAS orientation. A *position* counts whole voxels towards right, front
 * and top, so adding 1 to a coordinate moves one slice whatever order the file is stored in.
 */
export interface Volume {
  figure: BrainFigure;
  scale: ColourScale;
  grid: Grid;
  /** The positions that the views span, both ends included. */
  low: Vector3;
  high: Vector3;
  sizesMm: Vector3;
  /** The file's axis behind each axis of a position, and whether it runs the same way (1) or not (−1). */
  axes: Vector3;
  signs: Vector3;
  /** Set when the given background is drawn. */
  backdrop?: Backdrop;
  /** Undefined for the surface vertices of a CIFTI file. */
  positionOf(feature: number): Vector3 | undefined;
  /** −1 where nothing was analysed. */
  featureAt(x: number, y: number, z: number): number;
  /** Visits every analysed voxel. The position's array is reused. */
  eachVoxel(visit: (feature: number, position: ArrayLike<number>) => void): void;
  /** The file's own voxel indices. */
  voxelOf(position: Vector3): Vector3;
  /** The grey that stands for the study's mean at a feature. */
  greyOf(feature: number): number;
}

const AXIS_ORDERS: Vector3[] = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 0, 2],
  [1, 2, 0],
  [2, 0, 1],
  [2, 1, 0],
];

const each = (value: (axis: number) => number): Vector3 => [value(0), value(1), value(2)];

function nearestAxes(grid: Grid): Vector3 {
  const sizes = voxelSizesMm(grid);
  const fit = (order: Vector3) => order.reduce((sum, a, row) => sum + Math.abs(grid.affine[row][a]) / sizes[a], 0);
  return AXIS_ORDERS.reduce((best, order) => (fit(order) > fit(best) ? order : best));
}

/** The mean stays pale, since a contrast's mean is no anatomy and must not compete with the colours. */
function meanGreys({ mean }: BrainFigure): Volume["greyOf"] {
  const [low, high] = mean ? windowOf(mean, 0.02, 0.98) : [0, 0];
  if (!mean || !(high > low)) return () => 228;
  return (feature) => 208 + 36 * Math.max(0, Math.min(1, (mean[feature] - low) / (high - low) || 0));
}

/** Undefined when the figure has no voxels. */
export function volumeOf(figure: BrainFigure, background?: Background): Volume | undefined {
  const parts = partsOf(figure.space).filter((part) => part.grid && part.end > part.first);
  const grid = parts[0]?.grid;
  if (!grid) return undefined;
  const axes = nearestAxes(grid);
  const signs = each((axis) => (grid.affine[axis][axes[axis]] < 0 ? -1 : 1));
  const [nx, ny, nz] = grid.shape;
  const features = new Int32Array(nx * ny * nz);
  const used = grid.shape.map((size) => new Uint8Array(size));
  for (const { first, end, siteOf } of parts) {
    for (let feature = first; feature < end; feature++) {
      const element = siteOf(feature);
      features[element] = feature + 1;
      used[0][element % nx] = used[1][((element / nx) | 0) % ny] = used[2][(element / (nx * ny)) | 0] = 1;
    }
  }
  const turned = (voxel: Vector3) => each((axis) => signs[axis] * voxel[axes[axis]] + 0);
  const ends = [each((axis) => used[axis].indexOf(1)), each((axis) => used[axis].lastIndexOf(1))];
  const placed = background && backdropOf(background, grid);
  const overlaps =
    placed &&
    ends[0].every((first, axis) => {
      const reach = placed.corners.map((corner) => corner[axis]);
      return Math.min(...reach) <= ends[1][axis] + 0.5 && Math.max(...reach) >= first - 0.5;
    });
  const backdrop = overlaps ? placed : undefined;
  const corners = [...ends, ...(backdrop?.corners ?? [])].map(turned);
  const [limits, strides] = [each((axis) => grid.shape[axes[axis]]), each((axis) => [1, nx, nx * ny][axes[axis]])];
  return {
    figure,
    scale: colourScale(figure),
    grid,
    low: each((axis) => Math.round(Math.min(...corners.map((corner) => corner[axis])))),
    high: each((axis) => Math.round(Math.max(...corners.map((corner) => corner[axis])))),
    sizesMm: each((axis) => voxelSizesMm(grid)[axes[axis]]),
    axes,
    signs,
    backdrop,
    positionOf(feature) {
      const part = parts.find(({ first, end }) => feature >= first && feature < end);
      return part && turned(voxelAt(grid, part.siteOf(feature)));
    },
    featureAt(x, y, z) {
      const i = x * signs[0];
      const j = y * signs[1];
      const k = z * signs[2];
      if (i < 0 || j < 0 || k < 0 || i >= limits[0] || j >= limits[1] || k >= limits[2]) return -1;
      return features[i * strides[0] + j * strides[1] + k * strides[2]] - 1;
    },
    eachVoxel(visit) {
      const position = new Int32Array(3);
      // The axis of a position that each of the file's axes moves.
      const [a, b, c] = each((axis) => axes.indexOf(axis));
      const [first, last] = ends;
      for (let k = first[2]; k <= last[2]; k++) {
        position[c] = signs[c] * k;
        for (let j = first[1]; j <= last[1]; j++) {
          position[b] = signs[b] * j;
          for (let i = first[0], start = nx * (j + ny * k); i <= last[0]; i++) {
            if (!features[start + i]) continue;
            position[a] = signs[a] * i;
            visit(features[start + i] - 1, position);
          }
        }
      }
    },
    voxelOf: (position) => each((axis) => signs[axes.indexOf(axis)] * position[axes.indexOf(axis)] + 0),
    greyOf: meanGreys(figure),
  };
}
