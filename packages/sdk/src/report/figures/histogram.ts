import { Drawing, type Xy } from "../drawing/drawing.js";
import type { HistogramFigure } from "../presentation.js";
import { drawLegend, drawXAxis, drawYAxis, labelMarks, X_AXIS_HEIGHT, yAxisWidth } from "./axes.js";
import { linearAxis, positionOn } from "./scales.js";
import { coloursOf, PAD } from "./theme.js";

export function drawHistogram({ axis: title, edges, series, marks }: HistogramFigure, room: number): Drawing {
  const drawing = new Drawing(Math.min(400, room));
  const colours = coloursOf(series);
  const xAxis = linearAxis([...edges, ...marks.map(({ value }) => value)], 7, 0.03);
  const yAxis = linearAxis([0, 3, ...series.flatMap(({ counts }) => counts)], 3);
  const left = PAD + yAxisWidth(yAxis);
  const width = drawing.width - 14 - left;
  const x = positionOn(xAxis, left, left + width);
  const entries = series.map(({ label }, at) => ({ label, colour: colours[at], swatch: "box" as const }));
  const { below, lines } = labelMarks(
    drawing,
    marks,
    x,
    series.length > 1 ? drawLegend(drawing, entries, left, PAD) : PAD,
  );
  const box = { x: left, y: below + 4, width, height: 115 };
  const y = drawYAxis(drawing, yAxis, box, "Count");
  for (const [at, { counts }] of series.entries()) {
    const steps = counts.flatMap((count, bin): Xy[] => [
      [x(edges[bin]), y(count)],
      [x(edges[bin + 1]), y(count)],
    ]);
    const outline: Xy[] = [[x(edges[0]), y(0)], ...steps, [x(edges[counts.length]), y(0)]];
    drawing.polygon(outline, { fill: colours[at], opacity: 0.4 });
    drawing.line(outline, { stroke: colours[at], strokeWidth: 0.8 });
  }
  lines(box.y + box.height);
  drawXAxis(drawing, xAxis, box, title);
  drawing.height = box.y + box.height + X_AXIS_HEIGHT + PAD;
  return drawing;
}
