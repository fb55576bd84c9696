import { Drawing } from "../drawing/drawing.js";
import { fitText, widest } from "../drawing/metrics.js";
import type { Rgb } from "../pixels/colour-scale.js";
import { matrixShades } from "../pixels/labelled-matrix.js";
import type { Pixels } from "../pixels/picture.js";
import type { MatrixFigure } from "../presentation.js";
import { drawXAxis, X_AXIS_HEIGHT } from "./axes.js";
import { linearAxis } from "./scales.js";
import { MIDLINE, PAD } from "./theme.js";

const SIDE = 250;
const WIDEST_LABEL = 90;
const FONT = { size: 7 };
const PIXELS = 600;
const DIAGONAL: Rgb = [200, 200, 200];

/** Each cell is a square of `zoom` pixels, since viewers blur a picture that they must stretch far. */
function pixelsOf(columns: number, rows: number, zoom: number, colourAt: (row: number, column: number) => Rgb): Pixels {
  const [width, height] = [columns * zoom, rows * zoom];
  const rgba = new Uint8ClampedArray(4 * width * height).fill(255);
  for (let row = 0; row < rows; row++) {
    const start = 4 * width * zoom * row;
    for (let column = 0, at = start; column < columns; column++) {
      const colour = colourAt(row, column);
      for (let copy = 0; copy < zoom; copy++, at += 4) for (let c = 0; c < 3; c++) rgba[at + c] = colour[c];
    }
    for (let copy = 1; copy < zoom; copy++) rgba.copyWithin(start + 4 * width * copy, start, start + 4 * width);
  }
  return { width, height, rgba };
}

export function drawMatrix(figure: MatrixFigure): Drawing {
  const { low, high, shareAt, colourOf } = matrixShades(figure);
  const labels = figure.labels.map((label) => fitText(label, WIDEST_LABEL, FONT));
  const margin = PAD + widest(labels, FONT) + 3;
  const drawing = new Drawing(margin + SIDE + 14);
  const shown = Math.min(PIXELS, labels.length);
  const cells = pixelsOf(shown, shown, Math.ceil(PIXELS / 2 / shown), (row, column) => {
    const share = shareAt(row, column, shown);
    return share === undefined ? DIAGONAL : colourOf(share);
  });
  drawing.image(cells, { x: margin, y: margin, width: SIDE, height: SIDE });
  const step = SIDE / labels.length;
  for (let at = 0; at < labels.length; at += Math.ceil((FONT.size + 1) / step)) {
    const middle = margin + (at + 0.5) * step + MIDLINE * FONT.size;
    drawing.text(labels[at], margin - 3, middle, { ...FONT, anchor: "end" });
    drawing.text(labels[at], middle, margin - 3, { ...FONT, turned: true });
  }
  const bar = { x: margin, y: margin + SIDE + 10, width: SIDE, height: 7 };
  drawing.image(
    pixelsOf(128, 1, 1, (_, column) => colourOf(column / 127)),
    bar,
  );
  const ticks = linearAxis([low, high], 5).ticks.filter(({ value }) => value >= low && value <= high);
  drawXAxis(drawing, { low, high, ticks }, bar, figure.unit);
  drawing.height = bar.y + bar.height + X_AXIS_HEIGHT + PAD;
  return drawing;
}
