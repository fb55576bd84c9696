// Pixels as half blocks: each cell shows two, one above the other.
import type { BrainFigure, ColourScale, Picture, Rgb } from "@truer/sdk/report";
import { estimateText } from "../../text/intervals.js";
import { clip, padEnd, spaces, widthOf } from "../../text/lines.js";
import { tickLabel } from "../../text/scale.js";
import { faint, strong, style } from "../../text/style.js";

/** Darker than this, a background image shows nothing but air. */
const DARK = 40;
const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];

/** Sixteen colours cannot show a map, so below 256 it is drawn in characters. */
export const hasColours = () => style.level >= 2;

/** The nearest of the 256 colours. Chalk's own rounding turns the pale tints of a faded map into stripes. */
function paletteIndex(colour: Rgb): number {
  const steps = colour.map((value) => (value < 48 ? 0 : value < 115 ? 1 : Math.floor((value - 35) / 40)));
  const grey = Math.max(0, Math.min(23, Math.round(((colour[0] + colour[1] + colour[2]) / 3 - 8) / 10)));
  const error = (level: (channel: number) => number) =>
    Math.hypot(...colour.map((value, channel) => value - level(channel)));
  const isGrey = error(() => 8 + 10 * grey) < error((channel) => CUBE_LEVELS[steps[channel]]);
  return isGrey ? 232 + grey : 16 + 36 * steps[0] + 6 * steps[1] + steps[2];
}

export const inColour = (colour: Rgb, text: string): string =>
  !hasColours() ? text : (style.level > 2 ? style.rgb(...colour) : style.ansi256(paletteIndex(colour)))(text);

const onColour = (colour: Rgb, text: string): string =>
  (style.level > 2 ? style.bgRgb(...colour) : style.bgAnsi256(paletteIndex(colour)))(text);

function colourCell({ rgba }: Picture, pixels: number[], isCursor: boolean): string {
  const [upper, lower] = pixels.map((at): Rgb | undefined =>
    rgba[4 * at + 3] ? [rgba[4 * at], rgba[4 * at + 1], rgba[4 * at + 2]] : undefined,
  );
  const either = upper ?? lower;
  if (!either) return isCursor ? strong("+") : " ";
  if (isCursor) return onColour(either, strong(inColour(either[1] > 120 ? [0, 0, 0] : [255, 255, 255], "+")));
  if (upper && lower) return onColour(lower, inColour(upper, "▀"));
  return inColour(either, upper ? "▀" : "▄");
}

function characterCell(
  { features, rgba }: Picture,
  pixels: number[],
  { values, passed }: BrainFigure,
  scale: ColourScale,
) {
  const shown = pixels.map((at) => features[at]).filter((feature) => feature >= 0);
  const found = shown.find((feature) => passed[feature]);
  if (found !== undefined) return values[found] < 0 ? "=" : "#";
  const large = shown.find((feature) => Math.abs(values[feature]) > scale.high / 2);
  if (large !== undefined) return values[large] < 0 ? "-" : "+";
  return shown.length || pixels.some((at) => rgba[4 * at + 1] > DARK) ? "·" : " ";
}

/** A picture under its title, with the sides at the title's ends where the files record them. */
export function pictureLines(
  picture: Picture,
  figure: BrainFigure,
  scale: ColourScale,
  cursor?: { x: number; y: number },
) {
  const { width, height, title, sides = [" ", " "] } = picture;
  const rows = Array.from({ length: Math.ceil(height / 2) }, (_, row) =>
    Array.from({ length: width }, (_, x) => {
      const pixels = [x + 2 * row * width, x + (2 * row + 1) * width];
      const isCursor = cursor !== undefined && Math.floor(cursor.x) === x && Math.floor(cursor.y / 2) === row;
      return hasColours()
        ? colourCell(picture, pixels, isCursor)
        : isCursor
          ? "X"
          : characterCell(picture, pixels, figure, scale);
    }).join(""),
  );
  const name = clip(title, Math.max(8, width - 2));
  const centred = padEnd(spaces(Math.floor((width - 2 - widthOf(name)) / 2)) + name, width - 2);
  return [strong(sides[0]) + faint(centred) + strong(sides[1]), ...rows];
}

export const valueText = (value: number): string =>
  Math.abs(value) < 0.01 ? tickLabel(Number(value.toPrecision(2))) : estimateText(value);

/** What the colours, or the characters, stand for. */
export function scaleLine({ unit }: BrainFigure, scale: ColourScale, width: number): string {
  if (!hasColours())
    return faint(
      clip(`X cursor; passed: # above zero, = below; else + - beyond ±${valueText(scale.high / 2)}; ${unit}`, width),
    );
  const steps = 15;
  const bar = Array.from({ length: steps }, (_, step) =>
    inColour(scale.colourOf(scale.low + ((scale.high - scale.low) * step) / (steps - 1)), "█"),
  );
  const range = `${valueText(scale.low)} ${bar.join("")} ${valueText(scale.high)}  `;
  return range + faint(clip(`${unit}; faded: did not pass`, width - widthOf(range)));
}
