import { type Box, Drawing, FULL_WIDTH, type Xy } from "../drawing/drawing.js";
import { fitText } from "../drawing/metrics.js";
import { fittedLine } from "../fitted-line.js";
import type { ScatterFigure } from "../presentation.js";
import { drawXAxis, drawYAxis, X_AXIS_HEIGHT, yAxisWidth } from "./axes.js";
import { type Axis, linearAxis } from "./scales.js";
import { PAD, TONES } from "./theme.js";

const TITLE = { size: 9, bold: true };
const PLOT_HEIGHT = 160;
const PANEL_HEIGHT = 18 + PLOT_HEIGHT + X_AXIS_HEIGHT + 2 * PAD;

function meanLine(points: Xy[], group: number): Xy[] {
  const members = points.filter(([x]) => x === group);
  const mean = members.reduce((sum, [, y]) => sum + y, 0) / members.length;
  return [
    [group - 0.28, mean],
    [group + 0.28, mean],
  ];
}

const groupAxis = (groups: string[], width: number): Axis => ({
  low: -0.5,
  high: groups.length - 0.5,
  ticks: groups.map((name, value) => ({ value, label: fitText(name, width / groups.length - 6) })),
});

function drawPanel(
  drawing: Drawing,
  panel: ScatterFigure["panels"][number],
  cell: Omit<Box, "height">,
  frame: ScatterFigure["frame"],
): void {
  const points = panel.x.map((x, at): Xy => [x, panel.y[at]]).filter(([x, y]) => Number.isFinite(x + y));
  // They come in the order of the ids, which would tell a reader of the file whose score each is.
  points.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const { groups } = panel;
  const yAxis = linearAxis(frame?.y ?? panel.y, 5, 0.06);
  const left = cell.x + PAD + yAxisWidth(yAxis);
  const box = { x: left, y: cell.y + PAD + 18, width: cell.x + cell.width - 14 - left, height: PLOT_HEIGHT };
  drawing.text(fitText(panel.title, box.width, TITLE), box.x, cell.y + PAD + 9, TITLE);
  const x = drawXAxis(
    drawing,
    groups ? groupAxis(groups, box.width) : linearAxis(frame?.x ?? panel.x, 5, 0.06),
    box,
    panel.xAxis,
  );
  const y = drawYAxis(drawing, yAxis, box, panel.yAxis);
  const [radius, opacity] = points.length > 1000 ? [1.1, 0.3] : points.length > 150 ? [1.7, 0.45] : [2.3, 0.65];
  for (const [at, point] of points.entries()) {
    // Steps of the golden ratio spread a group's points evenly, with no randomness.
    const nudge = groups ? 0.4 * (((at * 0.618034) % 1) - 0.5) : 0;
    drawing.circle(x(point[0] + nudge), y(point[1]), radius, { fill: TONES[panel.tone], opacity });
  }
  if (frame) return;
  for (const ends of groups?.map((_, group) => meanLine(points, group)) ?? [
    fittedLine(points, yAxis.low, yAxis.high),
  ]) {
    drawing.line(
      ends.map((end): Xy => [x(end[0]), y(end[1])]),
      { stroke: TONES.neutral, strokeWidth: 1.1 },
    );
  }
}

export function drawScatter({ panels, frame }: ScatterFigure, room: number): Drawing {
  const width = FULL_WIDTH / 2;
  const columns = panels.length > 1 && room >= FULL_WIDTH ? 2 : 1;
  const drawing = new Drawing(columns * width);
  for (const [at, panel] of panels.entries()) {
    drawPanel(drawing, panel, { x: (at % columns) * width, y: Math.floor(at / columns) * PANEL_HEIGHT, width }, frame);
  }
  drawing.height = Math.max(1, Math.ceil(panels.length / columns)) * PANEL_HEIGHT;
  return drawing;
}
