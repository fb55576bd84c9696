// A figure as a flat list of shapes, in points from the top left. SVG, PDF and PNG are each written from this.
import type { Pixels } from "../pixels/picture.js";
import { plainText } from "../text.js";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Colours are #rrggbb. */
export interface Paint {
  fill?: string;
  stroke?: string;
  strokeWidth?: number;
  dashed?: boolean;
  opacity?: number;
}

export interface TextStyle {
  size: number;
  bold: boolean;
  colour: string;
  anchor: "start" | "middle" | "end";
  /** Reads from the bottom up. */
  turned: boolean;
}

export type Xy = [number, number];
export type PathShape = { kind: "path"; points: Xy[]; closed: boolean } & Paint;
export type CircleShape = { kind: "circle"; x: number; y: number; radius: number } & Paint;
/** `y` is the baseline. */
export type TextShape = { kind: "text"; x: number; y: number; text: string } & TextStyle;
export type ImageShape = { kind: "image"; pixels: Pixels } & Box;
export type Shape = PathShape | CircleShape | TextShape | ImageShape;

/** Seven inches: the double column of most journals. */
export const FULL_WIDTH = 504;
/** At this width, text is large enough to read on a phone. */
export const PHONE_WIDTH = 260;
export const TEXT_SIZE = 8;
export const INK = "#1a1a1a";
export const STROKE_WIDTH = 0.6;
/** The length of a dash and of a gap. */
export const DASH = [3, 2];

export class Drawing {
  readonly shapes: Shape[] = [];
  height = 0;

  constructor(readonly width = FULL_WIDTH) {}

  line(points: Xy[], paint: Paint): void {
    this.#path(points, false, paint);
  }

  polygon(points: Xy[], paint: Paint): void {
    this.#path(points, true, paint);
  }

  rect({ x, y, width, height }: Box, paint: Paint): void {
    const [right, bottom] = [x + width, y + height];
    this.polygon(
      [
        [x, y],
        [right, y],
        [right, bottom],
        [x, bottom],
      ],
      paint,
    );
  }

  circle(x: number, y: number, radius: number, paint: Paint): void {
    if (Number.isFinite(x + y)) this.shapes.push({ kind: "circle", x, y, radius, ...paint });
  }

  text(text: string, x: number, y: number, style: Partial<TextStyle> = {}): void {
    const { size = TEXT_SIZE, bold = false, colour = INK, anchor = "start", turned = false } = style;
    if (!text || !Number.isFinite(x + y)) return;
    this.shapes.push({ kind: "text", text: plainText(text).normalize(), x, y, size, bold, colour, anchor, turned });
  }

  image(pixels: Pixels, box: Box): void {
    this.shapes.push({ kind: "image", pixels, ...box });
  }

  #path(given: Xy[], closed: boolean, paint: Paint): void {
    const points = given.filter(([x, y]) => Number.isFinite(x + y));
    if (points.length > 1) this.shapes.push({ kind: "path", points, closed, ...paint });
  }
}

/** How much of a text's width lies before its anchor. */
export const ANCHOR_SHARE = { start: 0, middle: 0.5, end: 1 };

/** A length as SVG and PDF write it. A hundredth of a point is finer than print. */
export const short = (value: number): string => String(Math.round(value * 100) / 100);
