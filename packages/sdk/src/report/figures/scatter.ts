import { type Box, Drawing, FULL_WIDTH, type Xy } from "../drawing/drawing.js";
import { fitText } from "../drawing/metrics.js";
import type { ScatterFigure } from "../presentation.js";
import { drawXAxis, drawYAxis, X_AXIS_HEIGHT, yAxisWidth } from "./axes.js";
import { linearAxis } from "./scales.js";
import { PAD, TONES } from "./theme.js";

const TITLE = { size: 9, bold: true };
const PLOT_HEIGHT = 160;
const PANEL_HEIGHT = 18 + PLOT_HEIGHT + X_AXIS_HEIGHT + 2 * PAD;

/** The two ends of the least-squares line, cut to the range of both variables. */
function fittedLine(points: Xy[], yLow: number, yHigh: number): Xy[] {
  const sum = (term: (point: Xy) => number) => points.reduce((total, point) => total + term(point), 0);
  const [meanX, meanY] = [sum(([x]) => x) / points.length, sum(([, y]) => y) / points.length];
  const slope = sum(([x, y]) => (x - meanX) * (y - meanY)) / sum(([x]) => (x - meanX) ** 2);
  const xs = Float64Array.from(points, ([x]) => x).sort();
  return [xs[0], xs[xs.length - 1]].map((x) => {
    const y = Math.max(yLow, Math.min(yHigh, meanY + slope * (x - meanX)));
    return [slope === 0 ? x : meanX + (y - meanY) / slope, y];
  });
}

function drawPanel(drawing: Drawing, panel: ScatterFigure["panels"][number], cell: Omit<Box, "height">): void {
  const points = panel.x.map((x, at): Xy => [x, panel.y[at]]).filter(([x, y]) => Number.isFinite(x + y));
  const [xAxis, yAxis] = [linearAxis(panel.x, 5, 0.06), linearAxis(panel.y, 5, 0.06)];
  const left = cell.x + PAD + yAxisWidth(yAxis);
  const box = { x: left, y: cell.y + PAD + 18, width: cell.x + cell.width - 14 - left, height: PLOT_HEIGHT };
  drawing.text(fitText(panel.title, box.width, TITLE), box.x, cell.y + PAD + 9, TITLE);
  const x = drawXAxis(drawing, xAxis, box, panel.xAxis);
  const y = drawYAxis(drawing, yAxis, box, panel.yAxis);
  const [radius, opacity] = points.length > 1000 ? [1.1, 0.3] : points.length > 150 ? [1.7, 0.45] : [2.3, 0.65];
  for (const point of points) drawing.circle(x(point[0]), y(point[1]), radius, { fill: TONES[panel.tone], opacity });
  const line = fittedLine(points, yAxis.low, yAxis.high).map((end): Xy => [x(end[0]), y(end[1])]);
  drawing.line(line, { stroke: TONES.neutral, strokeWidth: 1.1 });
}

export function drawScatter({ panels }: ScatterFigure): Drawing {
  const width = FULL_WIDTH / 2;
  const drawing = new Drawing(panels.length > 1 ? FULL_WIDTH : width);
  for (const [at, panel] of panels.entries()) {
    drawPanel(drawing, panel, { x: (at % 2) * width, y: (at >> 1) * PANEL_HEIGHT, width });
  }
  drawing.height = Math.max(1, Math.ceil(panels.length / 2)) * PANEL_HEIGHT;
  return drawing;
}
