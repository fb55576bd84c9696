import { Drawing, type Xy } from "../drawing/drawing.js";
import type { CurvesFigure } from "../presentation.js";
import { drawLegend, drawXAxis, drawYAxis, type LegendEntry, labelMarks, X_AXIS_HEIGHT, yAxisWidth } from "./axes.js";
import { linearAxis, logAxis, positionOn } from "./scales.js";
import { coloursOf, PAD } from "./theme.js";

/** A curve with more points than this is drawn as a bare line. */
const MOST_MARKERS = 16;

export function drawCurves(figure: CurvesFigure, room: number): Drawing {
  const { series, marks } = figure;
  const drawing = new Drawing(Math.min(400, room));
  const colours = coloursOf(series);
  const all = series.flatMap(({ points }) => points);
  const xs = [...all.map(({ x }) => x), ...marks.map(({ value }) => value)];
  const xAxis = figure.logX ? logAxis(xs) : linearAxis(xs, 7, 0.02);
  const yAxis = linearAxis([0, ...all.flatMap(({ y, ci = [] }) => [y, ...ci])], 5);
  const left = PAD + yAxisWidth(yAxis);
  const width = drawing.width - 14 - left;
  const x = positionOn(xAxis, left, left + width);
  const entries = series.map(({ label, dashed, points }, at): LegendEntry => {
    return { label, colour: colours[at], swatch: points.length === 1 ? "dot" : dashed ? "dashed" : "line" };
  });
  const { below, lines } = labelMarks(
    drawing,
    marks,
    x,
    series.length > 1 ? drawLegend(drawing, entries, left, PAD) : PAD,
  );
  const box = { x: left, y: below + 4, width, height: 170 };
  const y = drawYAxis(drawing, yAxis, box, figure.yAxis, true);
  drawXAxis(drawing, xAxis, box, figure.xAxis);
  lines(box.y + box.height);
  for (const [at, { points }] of series.entries()) {
    const edge = (end: number) => points.flatMap((point): Xy[] => (point.ci ? [[x(point.x), y(point.ci[end])]] : []));
    const band = [...edge(0), ...edge(1).reverse()];
    if (band.length > 2) drawing.polygon(band, { fill: colours[at], opacity: 0.15 });
    else drawing.line(band, { stroke: colours[at] });
  }
  for (const [at, { points, dashed }] of series.entries()) {
    const line = points.map((point): Xy => [x(point.x), y(point.y)]);
    drawing.line(line, { stroke: colours[at], strokeWidth: 1.4, dashed });
    if (points.length <= (dashed ? 1 : MOST_MARKERS))
      for (const point of line) drawing.circle(...point, points.length === 1 ? 3.6 : 1.9, { fill: colours[at] });
  }
  drawing.height = box.y + box.height + X_AXIS_HEIGHT + PAD;
  return drawing;
}
