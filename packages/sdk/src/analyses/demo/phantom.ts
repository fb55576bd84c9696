// A brain-shaped solid made of ellipsoids, about the size and place of the MNI brain. It is no one's anatomy.
import type { Grid, Vector3 } from "../../formats/layout.js";
import { transform, voxelAt } from "../../study/grid.js";

type Ellipsoid = [centre: Vector3, radii: Vector3];

/** The right half; the left is its mirror image. */
const TISSUE: Ellipsoid[] = [
  [
    [20, -24, 24],
    [46, 72, 48],
  ], // hemisphere
  [
    [18, 28, 14],
    [34, 40, 34],
  ], // frontal lobe
  [
    [16, -74, 6],
    [28, 28, 26],
  ], // occipital lobe
  [
    [44, -18, -14],
    [22, 42, 22],
  ], // temporal lobe
  [
    [20, -60, -34],
    [30, 24, 19],
  ], // cerebellum
  [
    [0, -26, -26],
    [12, 13, 28],
  ], // brain stem
];
const VENTRICLE: Ellipsoid = [
  [11, -12, 16],
  [6, 28, 8],
];
const LOW: Vector3 = [-68, -104, -56];
const HIGH: Vector3 = [68, 72, 76];

/** 1 at the centre, 0 on the surface and negative outside. */
const depthIn = ([centre, radii]: Ellipsoid, [x, y, z]: Vector3): number =>
  1 -
  Math.sqrt(
    ((Math.abs(x) - centre[0]) / radii[0]) ** 2 + ((y - centre[1]) / radii[1]) ** 2 + ((z - centre[2]) / radii[2]) ** 2,
  );

export interface Phantom {
  grid: Grid;
  /** The grid element of each voxel in the brain, ascending. */
  elements: Int32Array;
  /** Each voxel's place in mm. */
  places: Vector3[];
  /** From 0 to 1, highest in a shell that stands for the cortex. */
  cortex: Float32Array;
}

export function makePhantom(voxelMm: number): Phantom {
  const shape = LOW.map((low, axis) => Math.floor((HIGH[axis] - low) / voxelMm) + 1) as Vector3;
  const rows = LOW.map((low, axis) => [...[0, 1, 2].map((column) => (column === axis ? voxelMm : 0)), low]);
  const grid: Grid = { shape, affine: [...rows, [0, 0, 0, 1]], oriented: true };
  const [elements, places, cortex]: [number[], Vector3[], number[]] = [[], [], []];
  for (let element = 0; element < shape[0] * shape[1] * shape[2]; element++) {
    const place = transform(grid.affine, voxelAt(grid, element));
    const depth = TISSUE.reduce((deepest, part) => Math.max(deepest, depthIn(part, place)), 0);
    if (depth === 0 || depthIn(VENTRICLE, place) > 0) continue;
    elements.push(element);
    places.push(place);
    cortex.push(Math.max(0, 1 - depth / 0.35));
  }
  return { grid, elements: Int32Array.from(elements), places, cortex: Float32Array.from(cortex) };
}
