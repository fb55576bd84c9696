// A general SVG rasteriser costs a second and 100 MB for one report's figures. These need only polygons and pixels.
import { Canvas } from "./canvas.js";
import { type CircleShape, type Drawing, type PathShape, STROKE_WIDTH } from "./drawing.js";
import { circleRing, dashesOf, type Ring, strokeRing, textRings } from "./outlines.js";

const DPI = 300;
const ZOOM = DPI / 72;
/** Coverage is exact along a row of pixels, and sampled at this many heights within it. */
const SAMPLES = 8;

/** Fills rings by the non-zero rule. Edges leave changes of coverage, which each row then sums from left to right. */
class Rasteriser {
  readonly #changes: Float32Array;
  /** The first and last column that an edge touched, in each row. */
  readonly #firsts: Int32Array;
  readonly #lasts: Int32Array;
  readonly #pitch: number;

  constructor(readonly canvas: Canvas) {
    this.#pitch = canvas.width + 2;
    this.#changes = new Float32Array(this.#pitch * canvas.height);
    this.#firsts = new Int32Array(canvas.height).fill(canvas.width);
    this.#lasts = new Int32Array(canvas.height).fill(-1);
  }

  fill(rings: Ring[], colour: string, opacity = 1): void {
    let [top, bottom] = [Number.POSITIVE_INFINITY, 0];
    for (const ring of rings) {
      for (let at = 0, before = ring.length - 1; at < ring.length; before = at++) {
        this.#edge(ring[before][0] * ZOOM, ring[before][1] * ZOOM, ring[at][0] * ZOOM, ring[at][1] * ZOOM);
        top = Math.min(top, ring[at][1] * ZOOM);
        bottom = Math.max(bottom, ring[at][1] * ZOOM);
      }
    }
    const rgb = Number.parseInt(colour.slice(1), 16);
    for (let y = Math.max(0, Math.floor(top)); y < Math.min(bottom, this.canvas.height); y++)
      this.#row(y, rgb, opacity);
  }

  #edge(x0: number, y0: number, x1: number, y1: number): void {
    const { width, height } = this.canvas;
    const weight = (y1 > y0 ? 1 : -1) / SAMPLES;
    const slope = (x1 - x0) / (y1 - y0);
    const end = Math.min(Math.max(y0, y1), height) * SAMPLES - 0.5;
    for (let sample = Math.max(0, Math.ceil(Math.min(y0, y1) * SAMPLES - 0.5)); sample < end; sample++) {
      const x = Math.max(0, Math.min(width, x0 + ((sample + 0.5) / SAMPLES - y0) * slope));
      const column = x | 0;
      const row = (sample / SAMPLES) | 0;
      this.#changes[row * this.#pitch + column] += weight * (1 - x + column);
      this.#changes[row * this.#pitch + column + 1] += weight * (x - column);
      if (column < this.#firsts[row]) this.#firsts[row] = column;
      if (column >= this.#lasts[row]) this.#lasts[row] = column + 1;
    }
  }

  #row(y: number, rgb: number, opacity: number): void {
    const { bytes, stride, width } = this.canvas;
    const changes = this.#changes;
    const [start, last] = [y * this.#pitch, this.#lasts[y]];
    let winding = 0;
    for (let x = this.#firsts[y]; x <= last; x++) {
      winding += changes[start + x];
      changes[start + x] = 0;
      const cover = Math.min(Math.abs(winding), 1) * opacity;
      if (cover < 0.002 || x >= width) continue;
      const at = y * stride + 1 + 3 * x;
      bytes[at] += ((rgb >> 16) - bytes[at]) * cover + 0.5;
      bytes[at + 1] += (((rgb >> 8) & 255) - bytes[at + 1]) * cover + 0.5;
      bytes[at + 2] += ((rgb & 255) - bytes[at + 2]) * cover + 0.5;
    }
    this.#firsts[y] = width;
    this.#lasts[y] = -1;
  }
}

function drawOutline(rasteriser: Rasteriser, shape: PathShape | CircleShape): void {
  const { fill, stroke, strokeWidth = STROKE_WIDTH, dashed, opacity } = shape;
  const ring = shape.kind === "circle" ? circleRing(shape.x, shape.y, shape.radius) : shape.points;
  if (fill) rasteriser.fill([ring], fill, opacity);
  if (!stroke) return;
  const line = shape.kind === "circle" || shape.closed ? [...ring, ring[0]] : ring;
  const pieces = (dashed ? dashesOf(line) : [line]).map((piece) => strokeRing(piece, strokeWidth));
  rasteriser.fill(pieces, stroke, opacity);
}

export function rasterise({ width, height, shapes }: Drawing): Canvas {
  const pixels = (points: number) => Math.round(points * ZOOM);
  const canvas = new Canvas(pixels(width), pixels(height));
  const rasteriser = new Rasteriser(canvas);
  for (const shape of shapes) {
    if (shape.kind === "text") rasteriser.fill(textRings(shape), shape.colour);
    else if (shape.kind !== "image") drawOutline(rasteriser, shape);
    else canvas.place(shape.pixels, pixels(shape.x), pixels(shape.y), pixels(shape.width), pixels(shape.height));
  }
  return canvas;
}

export const printPngOf = (drawing: Drawing): Promise<Uint8Array> => rasterise(drawing).png(DPI);
