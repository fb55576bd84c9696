import { type Box, type Drawing, INK, TEXT_SIZE } from "../drawing/drawing.js";
import { fitText, textWidth, widest } from "../drawing/metrics.js";
import type { Mark } from "../presentation.js";
import { type Axis, positionOn } from "./scales.js";
import { MIDLINE, MUTED, PAD, RULE } from "./theme.js";

/** What ticks, their labels and a title take up below a plot. */
export const X_AXIS_HEIGHT = 30;
const TITLE = { size: 8.5, anchor: "middle" } as const;
const LINE = 10.5;

/** Draws along the bottom of `box`, and returns the scale. Labels that would touch are thinned evenly. */
export function drawXAxis(drawing: Drawing, axis: Axis, box: Box, title: string) {
  const [bottom, right] = [box.y + box.height, box.x + box.width];
  const x = positionOn(axis, box.x, right);
  const gap = axis.ticks
    .slice(1)
    .reduce((least, { value }, at) => Math.min(least, x(value) - x(axis.ticks[at].value)), box.width);
  const every = Math.ceil((widest(axis.ticks.map(({ label }) => label)) + 4) / gap);
  drawing.line(
    [
      [box.x, bottom],
      [right, bottom],
    ],
    { stroke: INK },
  );
  for (const [at, { value, label }] of axis.ticks.entries()) {
    drawing.line(
      [
        [x(value), bottom],
        [x(value), bottom + 3],
      ],
      { stroke: INK },
    );
    const half = textWidth(label) / 2;
    if (at % every === 0 && x(value) > half && x(value) + half < drawing.width)
      drawing.text(label, x(value), bottom + 12, { anchor: "middle" });
  }
  const centre = box.x + box.width / 2;
  const room = Math.min(box.width + 40, 2 * Math.min(centre - PAD, drawing.width - PAD - centre));
  drawing.text(fitText(title, room, TITLE), centre, bottom + 25, TITLE);
  return x;
}

/** What a y axis takes up to the left of a plot. */
export const yAxisWidth = ({ ticks }: Axis): number => widest(ticks.map(({ label }) => label)) + 20;

export function drawYAxis(drawing: Drawing, axis: Axis, box: Box, title: string, grid = false) {
  const y = positionOn(axis, box.y + box.height, box.y);
  for (const { value, label } of axis.ticks) {
    if (grid)
      drawing.line(
        [
          [box.x, y(value)],
          [box.x + box.width, y(value)],
        ],
        { stroke: RULE, strokeWidth: 0.4 },
      );
    drawing.line(
      [
        [box.x - 3, y(value)],
        [box.x, y(value)],
      ],
      { stroke: INK },
    );
    drawing.text(label, box.x - 5, y(value) + MIDLINE * TEXT_SIZE, { anchor: "end" });
  }
  drawing.line(
    [
      [box.x, box.y],
      [box.x, box.y + box.height],
    ],
    { stroke: INK },
  );
  const [left, middle] = [box.x - yAxisWidth(axis) + 8, box.y + box.height / 2];
  drawing.text(fitText(title, box.height + 6, TITLE), left, middle, { ...TITLE, turned: true });
  return y;
}

/**
 * Labels vertical marks from `top` down, on as many lines as keep them apart, and returns where the plot may start.
 * Call `lines` once the plot's bottom is known.
 */
export function labelMarks(drawing: Drawing, marks: Mark[], x: (value: number) => number, top: number) {
  const sorted = marks.filter(({ value }) => Number.isFinite(value)).sort((a, b) => a.value - b.value);
  const labels = sorted.map(({ value, label }) => {
    const text = fitText(label, drawing.width / 2.2);
    return { text, at: x(value), width: textWidth(text) };
  });
  const centred = labels.map(({ at, width }) => Math.max(PAD, Math.min(drawing.width - PAD - width, at - width / 2)));
  const crowded = labels.some((_, k) => k > 0 && centred[k] < centred[k - 1] + labels[k - 1].width + 8);
  // In a crowd each label has its own line, like a flag, and points away from the taller poles.
  const rightward = labels.filter(({ at, width }) => at + 3 + width < drawing.width - PAD).length === labels.length;
  const rows = labels.map((_, k) => (!crowded ? 0 : rightward ? k : labels.length - 1 - k));
  for (const [k, { text, at, width }] of labels.entries()) {
    const left = !crowded ? centred[k] : rightward ? at + 3 : Math.max(PAD, at - 3 - width);
    drawing.text(text, left, top + 7 + LINE * rows[k], { colour: MUTED });
  }
  return {
    below: top + LINE * (crowded ? labels.length : Math.min(1, labels.length)),
    lines(bottom: number) {
      for (const [k, { at }] of labels.entries()) {
        const start = top + LINE * (crowded ? rows[k] : 1);
        drawing.line(
          [
            [at, start],
            [at, bottom],
          ],
          { stroke: INK, strokeWidth: 0.7, dashed: true },
        );
      }
    },
  };
}

export interface LegendEntry {
  label: string;
  colour: string;
  swatch: "line" | "dashed" | "box" | "dot";
}

/** Flows entries across the figure from (`left`, `top`), and returns the y below them. */
export function drawLegend(drawing: Drawing, entries: LegendEntry[], left: number, top: number): number {
  let [x, y] = [left, top + 4];
  for (const { label, colour, swatch } of entries) {
    const text = fitText(label, drawing.width - PAD - left - 20);
    const width = 20 + textWidth(text);
    if (x > left && x + width > drawing.width - PAD) [x, y] = [left, y + 12];
    if (swatch === "box") drawing.rect({ x: x + 6, y: y - 3.5, width: 10, height: 7 }, { fill: colour, opacity: 0.7 });
    else if (swatch === "dot") drawing.circle(x + 12, y, 3, { fill: colour });
    else
      drawing.line(
        [
          [x, y],
          [x + 16, y],
        ],
        { stroke: colour, strokeWidth: 1.4, dashed: swatch === "dashed" },
      );
    drawing.text(text, x + 20, y + MIDLINE * TEXT_SIZE);
    x += width + 14;
  }
  return y + 12;
}
