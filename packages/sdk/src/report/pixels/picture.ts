import type { BrainFigure } from "../presentation.js";
import type { ColourScale } from "./colour-scale.js";

export interface Pixels {
  width: number;
  height: number;
  /** Rows from the top. Alpha is 0 where there is nothing to show, and otherwise 255. */
  rgba: Uint8ClampedArray;
}

export interface Point {
  x: number;
  y: number;
}

/** One view of a brain figure, in square pixels. */
export interface Picture extends Pixels {
  /** Such as "z = 12" or "Left, lateral". */
  title: string;
  /** Letters for the left and the right edge. Absent unless the files record the sides. */
  sides?: [string, string];
  /** The cluster peaks that lie in this view. */
  peaks: (Point & { id: number })[];
  /** The feature shown at each pixel, or −1. */
  features: Int32Array;
  /** Where a feature falls, if this view shows it. */
  locate(feature: number): Point | undefined;
}

/** A view before it is coloured. */
export interface Plate {
  width: number;
  height: number;
  features: Int32Array;
  /** The grey behind each pixel, or −1 for none. */
  greys: Int16Array;
  /** How brightly each pixel is lit, from 0 to 1. */
  light?: Float32Array;
  /** 1 for each row that is known to equal the one above. A voxel spans many rows, so most do. */
  repeats?: Uint8Array;
}

export interface PaintOptions {
  /** Pixels of dark line around what passed correction. */
  outline?: number;
}

export const blankPlate = (width: number, height: number): Plate => ({
  width,
  height,
  features: new Int32Array(width * height).fill(-1),
  greys: new Int16Array(width * height).fill(-1),
});

/** Copies the row above row `y` into it. */
export function repeatRow(values: Int32Array | Int16Array | Uint8Array, y: number, width: number): void {
  values.copyWithin(y * width, (y - 1) * width, y * width);
}

const OUTLINE_GREY = 24;

/** Darkens the pixels within `reach` of those that passed, along rows and columns. */
function drawOutline({ width, greys, light }: Plate, rgba: Uint8ClampedArray, passes: Uint8Array, reach: number): void {
  const darken = (at: number) => {
    if (passes[at] || (light && greys[at] < 0)) return;
    rgba[4 * at] = rgba[4 * at + 1] = rgba[4 * at + 2] = OUTLINE_GREY;
    rgba[4 * at + 3] = 255;
  };
  for (let at = passes.indexOf(1); at >= 0; at = passes.indexOf(1, at + 1)) {
    const x = at % width;
    for (let step = 1; step <= reach; step++) {
      if (x >= step) darken(at - step);
      if (x + step < width) darken(at + step);
      if (at >= step * width) darken(at - step * width);
      if (at + step * width < passes.length) darken(at + step * width);
    }
  }
}

/** Lays the colours over the greys. `steepness` fades weak values that did not pass more quickly. */
export function paint(
  { values, passed }: BrainFigure,
  scale: ColourScale,
  plate: Plate,
  { outline = 0, steepness = 0 }: PaintOptions & { steepness?: number } = {},
): Pixels & Pick<Picture, "features"> {
  const { width, height, features, greys, light, repeats } = plate;
  const rgba = new Uint8ClampedArray(4 * width * height);
  const pixels = new Int32Array(rgba.buffer);
  const passes = new Uint8Array(width * height);
  let [last, opacity, colour] = [-1, 0, scale.colourOf(0)];
  for (let y = 0; y < height; y++) {
    if (repeats?.[y]) {
      repeatRow(pixels, y, width);
      repeatRow(passes, y, width);
      continue;
    }
    for (let at = y * width; at < (y + 1) * width; at++) {
      const feature = features[at];
      const grey = greys[at];
      if (grey < 0) continue;
      if (feature >= 0 && passed[feature]) passes[at] = 1;
      if (feature !== last) {
        last = feature;
        const value = feature < 0 ? 0 : values[feature] || 0;
        const fading = steepness ? Math.min(1, Math.abs(value / scale.high)) ** steepness : 1;
        colour = scale.colourOf(value);
        opacity = passes[at] ? 1 : scale.opacityOf(value, false) * fading;
      } else if (!light && at > 0 && greys[at - 1] === grey) {
        pixels[at] = pixels[at - 1];
        continue;
      }
      const lit = light ? light[at] : 1;
      for (let c = 0; c < 3; c++) rgba[4 * at + c] = lit * (grey + (colour[c] - grey) * opacity);
      rgba[4 * at + 3] = 255;
    }
  }
  if (outline) drawOutline(plate, rgba, passes, outline);
  return { width, height, rgba, features };
}

export const peaksIn = ({ peaks }: BrainFigure, locate: Picture["locate"]): Picture["peaks"] =>
  peaks.flatMap(({ id, feature }) => {
    const point = locate(feature);
    return point ? [{ id, ...point }] : [];
  });

/** Of two features that share a pixel, the one to show: what passed, and then the stronger. */
export const outranks = ({ values, passed }: BrainFigure, feature: number, other: number): boolean =>
  other < 0 ||
  (!passed[feature] === !passed[other] ? Math.abs(values[feature]) > Math.abs(values[other]) : !!passed[feature]);

/** The feature to show first: the first cluster's peak, or else the strongest. */
export function focusOf(figure: BrainFigure): number {
  const given = figure.peaks[0]?.feature ?? figure.focus;
  if (given !== undefined) return given;
  let best = -1;
  for (let feature = 0; feature < figure.values.length; feature++) {
    if (Number.isFinite(figure.values[feature]) && outranks(figure, feature, best)) best = feature;
  }
  return Math.max(best, 0);
}
