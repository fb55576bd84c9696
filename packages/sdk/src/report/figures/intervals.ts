import { Drawing, TEXT_SIZE } from "../drawing/drawing.js";
import { fitText, widest, wrapText } from "../drawing/metrics.js";
import type { IntervalsFigure } from "../presentation.js";
import { drawXAxis, labelMarks, X_AXIS_HEIGHT } from "./axes.js";
import { linearAxis, numberLabel, positionOn } from "./scales.js";
import { MIDLINE, MUTED, PAD, RULE, TONES, TRUTH, WHITE } from "./theme.js";

const LABEL = { size: 8.5, bold: true };
const NOTE = { size: 7.5, colour: MUTED };
const WIDEST_LABEL = 175;
/** Room for the key to the truth, beside the tick labels. */
const KEY_WIDTH = 60;

/** A small arrowhead whose tip is at the point. */
const drawTruth = (drawing: Drawing, x: number, y: number) =>
  drawing.polygon(
    [
      [x, y],
      [x + 2.8, y + 5],
      [x - 2.8, y + 5],
    ],
    { fill: TRUTH },
  );

export function drawIntervals({ axis: title, rows, marks, correlation }: IntervalsFigure): Drawing {
  const drawing = new Drawing();
  const values = [
    ...rows.flatMap(({ value, ci = [], truth = 0 }) => [value, truth, ...ci]),
    ...marks.map(({ value }) => value),
  ];
  const axis = linearAxis([0, ...values], 6, 0.05);
  const decimals = correlation ? 2 : Math.max(0, 2 - Math.floor(Math.log10(Math.max(axis.high, -axis.low) * 1.5)));
  const trim = (text: string) => (correlation ? text.replace(/^(−?)0\./, "$1.") : text);
  const read = (value: number) => trim(numberLabel(value, decimals));
  for (const tick of axis.ticks) tick.label = trim(tick.label);
  const ranges = rows.map(({ ci }) => (ci ? `${read(ci[0])} to ${read(ci[1])}` : ""));

  const labelWidth = Math.min(
    WIDEST_LABEL,
    Math.max(
      widest(
        rows.map(({ label }) => label),
        LABEL,
      ),
      widest(
        rows.map(({ note = "" }) => note),
        NOTE,
      ),
    ),
  );
  const valueRight = drawing.width - PAD - (ranges.some(Boolean) ? widest(ranges) + 9 : 0);
  const hasTruth = rows.some(({ truth }) => truth !== undefined);
  const left = PAD + Math.max(labelWidth, hasTruth ? KEY_WIDTH : 0) + 14;
  const width =
    valueRight -
    widest(
      rows.map(({ value }) => read(value)),
      LABEL,
    ) -
    14 -
    left;
  const x = positionOn(axis, left, left + width);

  const { below: top, lines } = labelMarks(drawing, marks, x, PAD);
  const labels = rows.map(({ label }) => wrapText(label, labelWidth, 2, LABEL));
  const textHeights = rows.map(({ note }, at) => 10 * (labels[at].length + (note ? 1 : 0)));
  const height = textHeights.reduce((sum, text) => sum + text + 8, 0);
  for (const { value } of axis.ticks) {
    drawing.line(
      [
        [x(value), top],
        [x(value), top + height],
      ],
      value ? { stroke: RULE, strokeWidth: 0.4 } : { stroke: MUTED },
    );
  }
  lines(top + height);

  let y = top;
  for (const [at, { value, ci, tone, note, truth }] of rows.entries()) {
    const [colour, middle] = [TONES[tone], y + 4 + textHeights[at] / 2];
    for (const [line, text] of labels[at].entries()) drawing.text(text, PAD, y + 12 + 10 * line, LABEL);
    if (note) drawing.text(fitText(note, labelWidth, NOTE), PAD, y + 11.5 + 10 * labels[at].length, NOTE);
    if (ci)
      drawing.line(
        [
          [x(ci[0]), middle],
          [x(ci[1]), middle],
        ],
        { stroke: colour, strokeWidth: 1.6 },
      );
    if (truth !== undefined) drawTruth(drawing, x(truth), middle + 4.5);
    // Hollow markers keep the estimates that are not to be trusted apart in greyscale too.
    const hollow = tone === "biased" || tone === "noise";
    drawing.circle(x(value), middle, 3, { fill: hollow ? WHITE : colour, stroke: colour, strokeWidth: 1.4 });
    drawing.text(read(value), valueRight, middle + MIDLINE * TEXT_SIZE, { ...LABEL, anchor: "end" });
    drawing.text(ranges[at], drawing.width - PAD, middle + MIDLINE * TEXT_SIZE, { colour: MUTED, anchor: "end" });
    y += textHeights[at] + 8;
  }
  drawXAxis(drawing, axis, { x: left, y: top, width, height }, title);
  if (hasTruth) {
    drawTruth(drawing, PAD + 3, top + height + 7);
    drawing.text("True value", PAD + 10, top + height + 12, NOTE);
  }
  drawing.height = top + height + X_AXIS_HEIGHT + PAD;
  return drawing;
}
