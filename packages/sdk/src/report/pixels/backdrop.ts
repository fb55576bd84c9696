import type { Grid, Vector3 } from "../../formats/layout.js";
import { transform, voxelsBetween } from "../../study/grid.js";

/** An anatomical image on its own grid, in 256 greys. */
export interface Background {
  name: string;
  grid: Grid;
  greys: Uint8Array;
}

/** The values at two quantiles of a thinned sample of the finite, non-zero ones. */
export function windowOf(values: ArrayLike<number>, lower: number, upper: number): [number, number] {
  const sample: number[] = [];
  // An odd stride does not keep landing in one column of a grid.
  const stride = Math.floor(values.length / 20_000) | 1;
  for (let i = 0; i < values.length; i += stride) if (values[i] && Number.isFinite(values[i])) sample.push(values[i]);
  const sorted = Float64Array.from(sample).sort();
  return [sorted[Math.floor(lower * sorted.length)] ?? 0, sorted[Math.floor(upper * (sorted.length - 1))] ?? 0];
}

export function backgroundOf(name: string, grid: Grid, values: ArrayLike<number>): Background {
  const [darkest, white] = windowOf(values, 0.01, 0.995);
  const black = Math.min(0, darkest);
  // A mask has one value, which should be grey and not white.
  const gain = (darkest === white ? 150 : 255) / (white - black || 1);
  const greys = new Uint8ClampedArray(values.length);
  for (let i = 0; i < values.length; i++) greys[i] = values[i] ? (values[i] - black) * gain : 0;
  return { name, grid, greys: new Uint8Array(greys.buffer) };
}

/** A background as seen from the voxels of a study. */
export interface Backdrop {
  /** Interpolated at fractional voxel indices of the study; 0 outside the image. */
  greyAt(i: number, j: number, k: number): number;
  /** The corners, in the study's voxels, of a box around all that is not black. */
  corners: Vector3[];
}

function cornersOf({ grid: { shape }, greys }: Background): Vector3[] {
  let [low, high] = [[...shape], [0, 0, 0]];
  for (let k = 0, at = 0; k < shape[2]; k++) {
    for (let j = 0; j < shape[1]; j++, at += shape[0]) {
      let [first, last] = [0, shape[0] - 1];
      while (first <= last && greys[at + first] < 40) first++;
      if (first > last) continue;
      while (greys[at + last] < 40) last--;
      low = [Math.min(low[0], first), Math.min(low[1], j), Math.min(low[2], k)];
      high = [Math.max(high[0], last), Math.max(high[1], j), k];
    }
  }
  return Array.from({ length: 8 }, (_, bits) => [0, 1, 2].map((a) => ((bits >> a) & 1 ? high : low)[a]) as Vector3);
}

/** Undefined when only one of the two records its sides, since the picture could then be mirrored. */
export function backdropOf(background: Background, grid: Grid): Backdrop | undefined {
  if (background.grid.oriented !== grid.oriented) return undefined;
  const { greys } = background;
  const [nx, ny, nz] = background.grid.shape;
  const [a, b, c] = voxelsBetween(grid, background.grid);
  const back = voxelsBetween(background.grid, grid);
  const mix = (at: number, step: number, share: number) => greys[at] + (greys[at + step] - greys[at]) * share;
  return {
    corners: cornersOf(background).map((corner) => transform(back, corner)),
    greyAt(i, j, k) {
      const x = a[0] * i + a[1] * j + a[2] * k + a[3];
      const y = b[0] * i + b[1] * j + b[2] * k + b[3];
      const z = c[0] * i + c[1] * j + c[2] * k + c[3];
      if (!(x >= -0.5 && y >= -0.5 && z >= -0.5 && x < nx - 0.5 && y < ny - 0.5 && z < nz - 0.5)) return 0;
      // Truncation and a zero step hold the edge value over the outer half voxel.
      const [x0, y0, z0] = [x | 0, y | 0, z | 0];
      const dx = x > 0 && x0 + 1 < nx ? 1 : 0;
      const dy = y > 0 && y0 + 1 < ny ? nx : 0;
      const dz = z > 0 && z0 + 1 < nz ? nx * ny : 0;
      const at = x0 + nx * (y0 + ny * z0);
      const near = mix(at, dx, x - x0) * (1 - y + y0) + mix(at + dy, dx, x - x0) * (y - y0);
      const far = mix(at + dz, dx, x - x0) * (1 - y + y0) + mix(at + dy + dz, dx, x - x0) * (y - y0);
      return near + (far - near) * (z - z0);
    },
  };
}
