import type { Vector3 } from "../../formats/layout.js";
import { transform } from "../../study/grid.js";
import { capitalised } from "../../wording.js";
import type { Backdrop } from "./backdrop.js";
import {
  outranks,
  type PaintOptions,
  type Picture,
  type Plate,
  type Point,
  paint,
  peaksIn,
  repeatRow,
} from "./picture.js";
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

/** Spreads a feature and a grey for each voxel of the plane over the pixels. A pixel that covers several keeps any that passed. */
function spread(
  { figure }: Volume,
  { width, height, columns, rows }: Frame,
  cells: Int32Array,
  cellGreys: Int32Array,
): Plate {
  const [features, greys] = [new Int32Array(width * height), new Int16Array(width * height)];
  const isCrowded = width < columns || height < rows;
  const columnAt = new Int32Array(width).map((_, x) => ((x + 0.5) * columns) / width);
  const rowAt = new Int32Array(height).map((_, y) => ((y + 0.5) * rows) / height);
  const repeats = new Uint8Array(height).map((_, y) => Number(!isCrowded && y > 0 && rowAt[y] === rowAt[y - 1]));
  for (let y = 0; y < height; y++) {
    if (repeats[y]) {
      repeatRow(features, y, width);
      repeatRow(greys, y, width);
      continue;
    }
    for (let x = 0, start = columns * rowAt[y]; x < width; x++) {
      features[y * width + x] = cells[start + columnAt[x]];
      greys[y * width + x] = cellGreys[start + columnAt[x]];
    }
  }
  for (let cell = 0; isCrowded && cell < cells.length; cell++) {
    if (cells[cell] < 0 || !figure.passed[cells[cell]]) continue;
    const x = Math.floor((((cell % columns) + 0.5) * width) / columns);
    const at = x + width * Math.floor(((Math.floor(cell / columns) + 0.5) * height) / rows);
    if (outranks(figure, cells[cell], features[at])) [features[at], greys[at]] = [cells[cell], cellGreys[cell]];
  }
  return { width, height, features, greys, repeats };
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

function sampleBackdrop(volume: Volume, backdrop: Backdrop, frame: Frame, position: Vector3, plate: Plate): void {
  plate.repeats = undefined;
  const { axes, signs } = volume;
  const { across, up, width, height, columns, rows } = frame;
  const voxel = Float64Array.from(volume.voxelOf(position));
  for (let y = 0, at = 0; y < height; y++) {
    voxel[axes[up]] = signs[up] * (frame.top - ((y + 0.5) * rows) / height);
    for (let x = 0; x < width; x++, at++) {
      voxel[axes[across]] = signs[across] * (frame.left + ((x + 0.5) * columns) / width);
      plate.greys[at] = backdrop.greyAt(voxel[0], voxel[1], voxel[2]);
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
  if (backdrop) sampleBackdrop(volume, backdrop, frame, position, plate);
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

function darkenRim(plate: Plate): void {
  const { width, height, features, greys } = plate;
  const isShown = (at: number) => at >= 0 && at < features.length && features[at] >= 0;
  // A row's rim depends on both of its neighbours.
  plate.repeats = plate.repeats?.map((same, y, all) => (same && all[y - 1] && y + 1 < height ? all[y + 1] : 0));
  for (let y = 0; y < height; y++) {
    if (plate.repeats?.[y]) repeatRow(greys, y, width);
    else
      for (let at = y * width; at < (y + 1) * width; at++) {
        if (features[at] < 0) continue;
        if (!(isShown(at - 1) && isShown(at + 1) && isShown(at - width) && isShown(at + width))) greys[at] = RIM_GREY;
      }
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
