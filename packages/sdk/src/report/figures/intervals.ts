import { Drawing, FULL_WIDTH, TEXT_SIZE } from "../drawing/drawing.js";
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
/** In a narrow figure each bar lies under its words, in a strip this high. */
const STRIP = 15;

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

export function drawIntervals({ axis: title, rows, marks, correlation }: IntervalsFigure, room: number): Drawing {
  const drawing = new Drawing(room);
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

  const labelsWidth = widest(
    rows.map(({ label }) => label),
    LABEL,
  );
  const notesWidth = widest(
    rows.map(({ note = "" }) => note),
    NOTE,
  );
  const valueRight = drawing.width - PAD - (ranges.some(Boolean) ? widest(ranges) + 9 : 0);
  const valueLeft =
    valueRight -
    widest(
      rows.map(({ value }) => read(value)),
      LABEL,
    ) -
    14;
  const isStacked = room < FULL_WIDTH;
  const labelWidth = isStacked ? valueLeft : Math.min(WIDEST_LABEL, Math.max(labelsWidth, notesWidth));
  const hasTruth = rows.some(({ truth }) => truth !== undefined);
  const left = isStacked ? 2 * PAD : PAD + Math.max(labelWidth, hasTruth ? KEY_WIDTH : 0) + 14;
  const width = (isStacked ? room - 2 * PAD : valueLeft) - left;
  const x = positionOn(axis, left, left + width);

  const { below: top, lines } = labelMarks(drawing, marks, x, PAD);
  const labels = rows.map(({ label }) => wrapText(label, labelWidth, 2, LABEL));
  const textHeights = rows.map(({ note }, at) => 10 * (labels[at].length + (note ? 1 : 0)));
  const gap = isStacked ? 9 + STRIP : 8;
  const height = textHeights.reduce((sum, text) => sum + text + gap, 0);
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
    const colour = TONES[tone];
    const middle = y + 4 + (isStacked ? textHeights[at] + STRIP / 2 : textHeights[at] / 2);
    const baseline = isStacked ? y + 12 : middle + MIDLINE * TEXT_SIZE;
    if (isStacked) {
      drawing.rect({ x: 0, y, width: room, height: textHeights[at] + 5 }, { fill: WHITE });
      drawing.rect({ x: PAD, y, width: room - 2 * PAD, height: 0.6 }, { fill: RULE });
    }
    for (const [line, text] of labels[at].entries()) drawing.text(text, PAD, y + 12 + 10 * line, LABEL);
    if (note)
      drawing.text(
        fitText(note, isStacked ? room - 2 * PAD : labelWidth, NOTE),
        PAD,
        y + 11.5 + 10 * labels[at].length,
        NOTE,
      );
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
    drawing.text(read(value), valueRight, baseline, { ...LABEL, anchor: "end" });
    drawing.text(ranges[at], drawing.width - PAD, baseline, { colour: MUTED, anchor: "end" });
    y += textHeights[at] + gap;
  }
  drawXAxis(drawing, axis, { x: left, y: top, width, height }, title);
  const keyTop = top + height + (isStacked ? X_AXIS_HEIGHT : 7);
  if (hasTruth) {
    drawTruth(drawing, PAD + 3, keyTop);
    drawing.text("True value", PAD + 10, keyTop + 5, NOTE);
  }
  drawing.height = Math.max(top + height + X_AXIS_HEIGHT, hasTruth ? keyTop + 6 : 0) + PAD;
  return drawing;
}
