import { formatCount } from "../../../wording.js";
import { type Drawing, INK, TEXT_SIZE, type Xy } from "../../drawing/drawing.js";
import { fitText, widest } from "../../drawing/metrics.js";
import { colourOver, colourScale, hexOf } from "../../pixels/colour-scale.js";
import { profileOf, strongestFeatures } from "../../pixels/features.js";
import type { BrainFigure } from "../../presentation.js";
import { drawXAxis, drawYAxis, X_AXIS_HEIGHT, yAxisWidth } from "../axes.js";
import { linearAxis, positionOn } from "../scales.js";
import { MIDLINE, MUTED, PAD, RULE } from "../theme.js";
import { addHeading, drawBadge, numberedPeaks, numberPeaks } from "./panels.js";

export const MOST_BARS = 20;
const BAR_PITCH = 11.5;

/** The strongest features as named bars. */
export function addBars(drawing: Drawing, figure: BrainFigure): void {
  const bars = strongestFeatures(figure, MOST_BARS);
  const total = figure.values.length;
  if (total > bars.length) addHeading(drawing, `The strongest ${bars.length} of ${formatCount(total)}`);
  const labelWidth = Math.min(190, drawing.width / 2, widest(bars.map(({ label }) => label)));
  const left = PAD + labelWidth + 20;
  const box = { x: left, y: drawing.height + 2, width: drawing.width - 14 - left, height: bars.length * BAR_PITCH + 2 };
  const axis = linearAxis([0, ...bars.map(({ value }) => value)], 6, 0.03);
  const x = positionOn(axis, left, left + box.width);
  const upright = (value: number): Xy[] => [
    [x(value), box.y],
    [x(value), box.y + box.height],
  ];
  for (const { value } of axis.ticks) drawing.line(upright(value), { stroke: RULE, strokeWidth: 0.4 });
  for (const [at, { label, value, passed, colour, id }] of bars.entries()) {
    const middle = box.y + (at + 0.5) * BAR_PITCH;
    const style = { anchor: "end", colour: passed ? INK : MUTED } as const;
    drawing.text(fitText(label, labelWidth), PAD + labelWidth, middle + MIDLINE * TEXT_SIZE, style);
    if (id !== undefined) drawBadge(drawing, id, left - 10, middle);
    const bar = { x: x(0), y: middle - 3.75, width: x(value) - x(0), height: 7.5 };
    drawing.rect(bar, { fill: hexOf(colour), ...(passed && { stroke: INK, strokeWidth: 0.5 }) });
  }
  drawing.line(upright(0), { stroke: INK });
  drawXAxis(drawing, axis, box, figure.unit);
  drawing.height = box.y + box.height + X_AXIS_HEIGHT + 2;
}

export interface Stretch {
  heading: string;
  xAxis: string;
  first: number;
  end: number;
  /** A feature's number along the axis. It rises with the feature. */
  numberOf(feature: number): number;
}

/** Every value of a stretch of features, in file order: the view that is left when there is no geometry. */
export function addProfile(
  drawing: Drawing,
  figure: BrainFigure,
  { heading, xAxis: title, first, end, numberOf }: Stretch,
): void {
  addHeading(drawing, heading);
  const scale = colourScale(figure);
  const ends = profileOf(figure, 1).flatMap(({ positive, negative }) => [positive, negative]);
  const yAxis = linearAxis([0, ...ends.map((feature) => figure.values[feature] ?? 0)], 4, 0.12);
  const left = PAD + yAxisWidth(yAxis);
  const box = { x: left, y: drawing.height + 2, width: drawing.width - 18 - left, height: 100 };
  const xAxis = linearAxis([numberOf(first) - 0.5, numberOf(end - 1) + 0.5], 8, 0.005);
  const x = drawXAxis(drawing, xAxis, box, title);
  const y = drawYAxis(drawing, yAxis, box, figure.unit);
  const runs = profileOf(figure, box.width | 0, first, end);
  const strokeWidth = Math.max(1, Math.min(6, (0.7 * box.width) / runs.length));
  const features = runs.flatMap(({ positive, negative }) => [positive, negative]).filter((feature) => feature >= 0);
  const tip = (feature: number): Xy => [x(numberOf(feature)), y(figure.values[feature])];
  for (const feature of features) {
    const stroke = hexOf(colourOver(scale, figure.values[feature], !!figure.passed[feature], 205));
    drawing.line([[tip(feature)[0], y(0)], tip(feature)], { stroke, strokeWidth });
  }
  for (const feature of features) if (figure.passed[feature]) drawing.circle(...tip(feature), 1, { fill: INK });
  drawing.line(
    [
      [left, y(0)],
      [left + box.width, y(0)],
    ],
    { stroke: MUTED, strokeWidth: 0.4 },
  );
  // In a list, the bars already carry the numbers.
  const numbered = figure.space.layout.kind === "list" ? [] : numberedPeaks(figure);
  const peaks = numbered.filter(({ feature }) => feature >= first && feature < end);
  numberPeaks(
    drawing,
    peaks.map(({ id, feature }) => ({ id, at: tip(feature) })),
    box,
  );
  drawing.height = box.y + box.height + X_AXIS_HEIGHT + 2;
}
