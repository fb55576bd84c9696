import { type Box, Drawing } from "../drawing/drawing.js";
import { fitText, textWidth } from "../drawing/metrics.js";
import type { MapFigure } from "../presentation.js";
import { drawLegend, drawXAxis, drawYAxis, type LegendEntry, X_AXIS_HEIGHT, yAxisWidth } from "./axes.js";
import { linearAxis } from "./scales.js";
import { coloursOf, MIDLINE, PAD, TONES } from "./theme.js";

const FONT = { size: 7 };
const LONGEST_SIDE = 330;
const MOST_GROUPS = 7;

const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** Both axes share one scale, so that distances can be read off. A label that finds no room is left out. */
export function drawMap(figure: MapFigure, room: number): Drawing {
  const { labels, groups = [] } = figure;
  const reach = Math.max(...figure.x.map(Math.abs), ...figure.y.map(Math.abs)) / 3;
  const [across, up] = [figure.x, figure.y].map((values) => linearAxis([-reach, reach, ...values], 5, 0.08));
  const ranges = [across, up].map(({ low, high }) => high - low);
  const left = PAD + yAxisWidth(up);
  const longest = Math.min(LONGEST_SIDE, room - left - 14);
  const [width, height] = ranges.map((range) => (longest * range) / Math.max(...ranges));
  const drawing = new Drawing(Math.min(room, left + width + 40));
  const names = new Set(groups).size <= MOST_GROUPS ? [...new Set(groups)] : [];
  const colours = coloursOf(names.map(() => ({ tone: "honest" })));
  const entries = names.map((label, at): LegendEntry => ({ label, colour: colours[at], swatch: "box" }));
  const box = { x: left, y: entries.length ? drawLegend(drawing, entries, left, PAD) : PAD + 4, width, height };
  const [x, y] = [drawXAxis(drawing, across, box, figure.xAxis), drawYAxis(drawing, up, box, figure.yAxis)];
  const points = labels.map((_, at) => [x(figure.x[at]), y(figure.y[at])]);
  const taken: Box[] = points.map(([px, py]) => ({ x: px - 2, y: py - 2, width: 4, height: 4 }));
  for (const [at, [px, py]] of points.entries()) {
    drawing.circle(px, py, 2.4, { fill: colours[names.indexOf(groups[at])] ?? TONES.honest, opacity: 0.8 });
    const text = fitText(labels[at], 70, FONT);
    const size = { width: textWidth(text, FONT), height: FONT.size };
    const spot = [
      [4, -3.5],
      [-4 - size.width, -3.5],
      [-size.width / 2, -10.5],
      [-size.width / 2, 3.5],
    ]
      .map(([dx, dy]) => ({ x: px + dx, y: py + dy, ...size }))
      .find((own) => own.x > left && own.x + own.width < drawing.width && !taken.some((other) => overlap(own, other)));
    if (!spot) continue;
    taken.push({ ...spot, x: spot.x - 2, width: spot.width + 4 });
    drawing.text(text, spot.x, spot.y + (0.5 + MIDLINE) * FONT.size, FONT);
  }
  drawing.height = box.y + height + X_AXIS_HEIGHT + PAD;
  return drawing;
}
