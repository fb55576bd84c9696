import type { Vector3 } from "../../formats/layout.js";
import { transform } from "../../study/grid.js";
import { capitalised } from "../../wording.js";
import type { Backdrop } from "./backdrop.js";
import { outranks, type PaintOptions, type Picture, type Plate, type Point, paint, peaksIn } from "./picture.js";
import type { Volume } from "./volume.js";

export type Plane = "sagittal" | "coronal" | "axial";

/** The axes of a position that run rightwards, upwards and through each plane. The person's left is on the left. */
export const PLANE_AXES: Record<Plane, Vector3> = { sagittal: [1, 2, 0], coronal: [0, 2, 1], axial: [0, 1, 2] };

/** Voxels of margin, so that an outline at the edge is not cut off. */
const MARGIN = 1;

/** The width and height of a plane's view. */
export function extentMm({ low, high, sizesMm }: Volume, plane: Plane): [number, number] {
  const [across, up] = PLANE_AXES[plane].map((axis) => (high[axis] - low[axis] + 1 + 2 * MARGIN) * sizesMm[axis]);
  return [across, up];
}

/** The finest pixel at which these planes, side by side, fit in a box of pixels. */
export function pixelMmToFit(volume: Volume, planes: readonly Plane[], width: number, height: number): number {
  const extents = planes.map((plane) => extentMm(volume, plane));
  return Math.max(extents.reduce((sum, [mm]) => sum + mm, 0) / width, ...extents.map(([, mm]) => mm / height));
}

/** Ties a view's pixels to positions. */
function frameOf(volume: Volume, plane: Plane, pixelMm: number) {
  const [across, up, through] = PLANE_AXES[plane];
  const [width, height] = extentMm(volume, plane).map((mm) => Math.max(1, Math.floor(mm / pixelMm + 1e-6)));
  const [left, top] = [volume.low[across] - MARGIN - 0.5, volume.high[up] + MARGIN + 0.5];
  const columns = volume.high[across] - volume.low[across] + 1 + 2 * MARGIN;
  const rows = volume.high[up] - volume.low[up] + 1 + 2 * MARGIN;
  const pointOf = (position: Vector3): Point => ({
    x: ((position[across] - left) * width) / columns,
    y: ((top - position[up]) * height) / rows,
  });
  const sides: Picture["sides"] = !volume.grid.oriented ? undefined : plane === "sagittal" ? ["P", "A"] : ["L", "R"];
  return { across, up, through, width, height, left, top, columns, rows, pointOf, sides };
}

type Frame = ReturnType<typeof frameOf>;

/** The cell that each pixel shows. A pixel that covers several keeps any that passed. */
function cellsShown({ figure }: Volume, { width, height, columns, rows }: Frame, cells: Int32Array): Int32Array {
  const cellAt = new Int32Array(width * height);
  for (let y = 0, last = -1; y < height; y++) {
    const start = columns * Math.floor(((y + 0.5) * rows) / height);
    if (start === last) cellAt.copyWithin(y * width, (y - 1) * width, y * width);
    else for (let x = 0; x < width; x++) cellAt[y * width + x] = start + ((x + 0.5) * columns) / width;
    last = start;
  }
  for (let cell = 0; cell < cells.length && (width < columns || height < rows); cell++) {
    if (cells[cell] < 0 || !figure.passed[cells[cell]]) continue;
    const x = Math.floor((((cell % columns) + 0.5) * width) / columns);
    const at = x + width * Math.floor(((Math.floor(cell / columns) + 0.5) * height) / rows);
    if (outranks(figure, cells[cell], cells[cellAt[at]])) cellAt[at] = cell;
  }
  return cellAt;
}

/** Spreads one feature and one grey for each voxel of the plane over the pixels. */
function spread(volume: Volume, frame: Frame, cells: Int32Array, cellGreys: Int32Array): Plate {
  const features = cellsShown(volume, frame, cells);
  const greys = new Int16Array(features.length);
  for (let at = 0; at < features.length; at++) {
    greys[at] = cellGreys[features[at]];
    features[at] = cells[features[at]];
  }
  return { width: frame.width, height: frame.height, features, greys };
}

/** The feature at each voxel of one slice, in rows from the top. */
function cellsAt(volume: Volume, { across, up, left, top, columns, rows }: Frame, position: Vector3): Int32Array {
  const at = [...position];
  return new Int32Array(columns * rows).map((_, cell) => {
    at[across] = left + 0.5 + (cell % columns);
    at[up] = top - 0.5 - Math.floor(cell / columns);
    return volume.featureAt(at[0], at[1], at[2]);
  });
}

function sampleBackdrop(volume: Volume, backdrop: Backdrop, frame: Frame, position: Vector3, greys: Int16Array): void {
  const { axes, signs } = volume;
  const { across, up, width, height, columns, rows } = frame;
  const voxel = Float64Array.from(volume.voxelOf(position));
  for (let y = 0, at = 0; y < height; y++) {
    voxel[axes[up]] = signs[up] * (frame.top - ((y + 0.5) * rows) / height);
    for (let x = 0; x < width; x++, at++) {
      voxel[axes[across]] = signs[across] * (frame.left + ((x + 0.5) * columns) / width);
      greys[at] = backdrop.greyAt(voxel[0], voxel[1], voxel[2]);
    }
  }
}

/** Millimetres only where the whole slice has one coordinate and the file records the sides. */
function titleOf({ grid, axes, voxelOf }: Volume, through: number, position: Vector3): string {
  const voxel = voxelOf(position);
  const oblique = [0, 1, 2].some((axis) => axis !== axes[through] && Math.abs(grid.affine[through][axis]) > 1e-3);
  if (!grid.oriented || oblique) return `${"ijk"[axes[through]]} = ${voxel[axes[through]]}`;
  return `${"xyz"[through]} = ${Math.round(transform(grid.affine, voxel)[through])}`.replace("-", "−");
}

/** The slice through a position. `cursor` is where that position falls. */
export function sliceOf(
  volume: Volume,
  plane: Plane,
  position: Vector3,
  pixelMm: number,
  options?: PaintOptions,
): Picture & { cursor: Point } {
  const { figure, backdrop } = volume;
  const frame = frameOf(volume, plane, pixelMm);
  const { through } = frame;
  const cells = cellsAt(volume, frame, position);
  const plate = spread(
    volume,
    frame,
    cells,
    cells.map((feature) => (feature < 0 ? -1 : volume.greyOf(feature))),
  );
  if (backdrop) sampleBackdrop(volume, backdrop, frame, position, plate.greys);
  const locate = (feature: number) => {
    const found = volume.positionOf(feature);
    return found && found[through] === position[through] ? frame.pointOf(found) : undefined;
  };
  return {
    ...paint(figure, volume.scale, plate, options),
    title: titleOf(volume, through, position),
    sides: frame.sides,
    peaks: peaksIn(figure, locate),
    locate,
    cursor: frame.pointOf(position),
  };
}

const RIM_GREY = 165;

function darkenRim({ width, features, greys }: Plate): void {
  const isShown = (at: number) => at >= 0 && at < features.length && features[at] >= 0;
  for (let at = 0; at < features.length; at++) {
    if (features[at] < 0) continue;
    if (!(isShown(at - 1) && isShown(at + 1) && isShown(at - width) && isShown(at + width))) greys[at] = RIM_GREY;
  }
}

/** A glass brain: the strongest value along each line of sight, over a grey that deepens with thickness. */
export function glassOf(volume: Volume, plane: Plane, pixelMm: number, options?: PaintOptions): Picture {
  const { figure } = volume;
  const frame = frameOf(volume, plane, pixelMm);
  const cells = new Int32Array(frame.columns * frame.rows).fill(-1);
  const depths = new Int32Array(cells.length);
  const { across, up, columns } = frame;
  const [left, top] = [Math.ceil(frame.left), Math.floor(frame.top)];
  volume.eachVoxel((feature, position) => {
    const cell = position[across] - left + columns * (top - position[up]);
    depths[cell]++;
    if (outranks(figure, feature, cells[cell])) cells[cell] = feature;
  });
  const deepest = depths.reduce((most, depth) => Math.max(most, depth), 1);
  const plate = spread(
    volume,
    frame,
    cells,
    depths.map((depth) => (depth ? 243 - (20 * depth) / deepest : -1)),
  );
  if (options?.outline) darkenRim(plate);
  const locate = (feature: number) => {
    const found = volume.positionOf(feature);
    return found && frame.pointOf(found);
  };
  return {
    // The largest of many null values is not small, so a projection needs more fading than a slice.
    ...paint(figure, volume.scale, plate, { ...options, steepness: 2.5 }),
    title: capitalised(plane),
    sides: frame.sides,
    peaks: peaksIn(figure, locate),
    locate,
  };
}
