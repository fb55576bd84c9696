import type { BrainFigure } from "../presentation.js";

export type Rgb = [number, number, number];

// Blue against red, each darkening steadily, so sign and size both survive the common colour blindnesses.
const WARM: Rgb[] = [
  [247, 247, 247],
  [250, 184, 140],
  [232, 116, 72],
  [200, 48, 40],
  [132, 8, 34],
];
const COOL: Rgb[] = [
  [247, 247, 247],
  [164, 206, 230],
  [84, 158, 204],
  [36, 104, 178],
  [14, 52, 116],
];
const STEPS = 127;

function ramp(position: number): Rgb {
  const stops = position < 0 ? COOL : WARM;
  const at = Math.abs(position) * (stops.length - 1);
  const below = Math.min(Math.floor(at), stops.length - 2);
  return stops[below].map((from, c) => Math.round(from + (stops[below + 1][c] - from) * (at - below))) as Rgb;
}

const COLOURS = Array.from({ length: 2 * STEPS + 1 }, (_, step) => ramp(step / STEPS - 1));

export interface ColourScale {
  /** The ends: −high and high, or 0 and high when nothing is negative. */
  low: number;
  high: number;
  colourOf(value: number): Rgb;
  /** 1 for what passed correction. The rest fades away towards zero. */
  opacityOf(value: number, passed: boolean): number;
}

export function colourScale({ values, largest: fixed }: Pick<BrainFigure, "values" | "largest">): ColourScale {
  let [largest, negative] = [0, false];
  for (let i = 0; i < values.length; i++) {
    if (Math.abs(values[i]) > largest && Number.isFinite(values[i])) largest = Math.abs(values[i]);
    if (values[i] < 0) negative = true;
  }
  const high = fixed ?? (largest || 1);
  const position = (value: number) => Math.max(-1, Math.min(1, value / high)) || 0;
  return {
    low: negative ? -high : 0,
    high,
    colourOf: (value) => COLOURS[Math.round((position(value) + 1) * STEPS)],
    opacityOf: (value, passed) => (passed ? 1 : 0.58 * Math.abs(position(value)) ** 0.8),
  };
}

/** A value's colour as it looks on a plain grey, white by default. */
export function colourOver(scale: ColourScale, value: number, passed: boolean, grey = 255): Rgb {
  const opacity = scale.opacityOf(value, passed);
  return scale.colourOf(value).map((channel) => Math.round(grey + (channel - grey) * opacity)) as Rgb;
}

export const hexOf = (colour: Rgb): string =>
  `#${colour.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
