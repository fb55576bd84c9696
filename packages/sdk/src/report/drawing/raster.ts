// A general SVG rasteriser costs a second and 100 MB for one report's figures. These need only polygons and pixels.
import { type Canvas, drawRows, type Edges } from "./canvas.js";
import { type CircleShape, type Drawing, type PathShape, STROKE_WIDTH, type TextShape } from "./drawing.js";
import { typeset, UNITS_PER_EM } from "./fonts.js";
import { circleRing, dashesOf, glyphRings, type Ring, strokeRing } from "./outlines.js";
import { pngOf } from "./png.js";
import { remembered } from "./remembered.js";

const DPI = 300;
const ZOOM = DPI / 72;
const pixels = (points: number) => Math.round(points * ZOOM);

/** Letters and dots recur, so their edges are kept by what they look like. */
type Kept = Map<string, Edges>;

function drawText(canvas: Canvas, kept: Kept, shape: TextShape): void {
  const { size, turned, colour } = shape;
  const { font, glyphs, x, y } = typeset(shape);
  const zoom = (ZOOM * size) / UNITS_PER_EM;
  const style = `${font.name} ${size} ${turned} `;
  let pen = 0;
  for (const glyph of glyphs) {
    const edges = remembered(kept, style + glyph.character, () => canvas.edgesOf(glyphRings(glyph, turned), zoom));
    canvas.fill(edges, x * ZOOM + (turned ? 0 : pen), y * ZOOM - (turned ? pen : 0), colour);
    pen += glyph.advance * zoom;
  }
}

function drawOutline(canvas: Canvas, kept: Kept, shape: PathShape | CircleShape): void {
  const { fill, stroke, strokeWidth = STROKE_WIDTH, dashed, opacity } = shape;
  const isCircle = shape.kind === "circle";
  const [x, y] = isCircle ? [shape.x * ZOOM, shape.y * ZOOM] : [0, 0];
  const ringOf = (): Ring => (isCircle ? circleRing(shape.radius) : shape.points);
  const inside = () => canvas.edgesOf([ringOf()], ZOOM);
  if (fill) canvas.fill(isCircle ? remembered(kept, `${shape.radius}`, inside) : inside(), x, y, fill, opacity);
  if (!stroke) return;
  const ring = ringOf();
  const line = isCircle || shape.closed ? [...ring, ring[0]] : ring;
  const pieces = (dashed ? dashesOf(line) : [line]).map((piece) => strokeRing(piece, strokeWidth));
  canvas.fill(canvas.edgesOf(pieces, ZOOM), x, y, stroke, opacity);
}

export const rasterise = ({ width, height, shapes }: Drawing): Promise<Uint8Array> =>
  drawRows(pixels(width), pixels(height), (canvas) => {
    const kept: Kept = new Map();
    for (const shape of shapes) {
      if (shape.kind === "text") drawText(canvas, kept, shape);
      else if (shape.kind !== "image") drawOutline(canvas, kept, shape);
      else {
        const [x, y, width, height] = [shape.x, shape.y, shape.width, shape.height].map(pixels);
        canvas.place(shape.pixels, { x, y, width, height });
      }
    }
  });

export const printPngOf = async (drawing: Drawing): Promise<Uint8Array> =>
  pngOf(pixels(drawing.width), pixels(drawing.height), await rasterise(drawing), DPI);
