import type { IntervalsFigure } from "@truer/sdk";
import { clip, padEnd, padStart, printable, spaces, widthOf, wrap } from "./lines.js";
import { axisLines, cellOf, linearScale } from "./scale.js";
import { faint, tones } from "./style.js";

const NARROWEST_PLOT = 16;

export function estimateText(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "n/a" : `${value < 0 ? "−" : ""}∞`;
  const digits = Math.abs(value).toFixed(Math.abs(value) < 100 ? 2 : 0);
  return (value < 0 && Number(digits) > 0 ? "−" : "") + digits.replace(/^0\./, ".");
}

/** Estimates and their intervals on one axis, with each mark as a dotted line across the rows. */
export function intervalLines({ rows, marks, axis }: IntervalsFigure, width: number): string[] {
  const columnWidth = (texts: string[]) => Math.max(0, ...texts.map(widthOf));
  const estimates = rows.map(({ value }) => estimateText(value));
  const intervals = rows.map(({ ci }) => (ci ? ` [${ci.map(estimateText).join(", ")}]` : ""));
  const hasTruth = rows.some(({ truth }) => truth !== undefined);
  const numbersWidth = columnWidth(estimates) + columnWidth(intervals);
  const longestLabel = columnWidth(rows.map(({ label }) => printable(label)));
  const labelWidth = Math.max(
    6,
    Math.min(longestLabel, Math.floor(width * 0.36), width - numbersWidth - 4 - NARROWEST_PLOT),
  );
  const plotWidth = Math.max(4, width - labelWidth - numbersWidth - 4);
  const values = [
    0,
    ...rows.flatMap(({ value, ci = [], truth = value }) => [value, truth, ...ci]),
    ...marks.map(({ value }) => value),
  ];
  const scale = linearScale(values, plotWidth / 7);
  const cell = (value: number) => cellOf(scale, value, plotWidth);
  const indent = spaces(labelWidth + 2);

  const backdrop = Array<string>(plotWidth).fill(" ");
  backdrop[cell(0)] = faint("│");
  for (const { value } of marks) backdrop[cell(value)] = "┊";

  const markLines = marks.map(({ value, label }) => {
    const text = /\d/.test(label) ? label : `${label} ${estimateText(value)}`;
    const before = indent.length + cell(value);
    const after = width - before - 2;
    return widthOf(text) <= after || after > before
      ? `${spaces(before)}┌ ${clip(text, after)}`
      : `${padStart(clip(text, before - 1), before - 1)} ┐`;
  });
  const rowLines = rows.flatMap(({ label, value, ci, tone, truth }, index) => {
    const plot = [...backdrop];
    const paint = tones[tone];
    if (ci) {
      const [low, high] = ci.map(cell);
      plot.fill(paint("─"), low, high);
      [plot[low], plot[high]] = [paint("├"), paint("┤")];
    }
    if (!Number.isNaN(value)) plot[cell(value)] = paint(tone === "honest" || tone === "neutral" ? "●" : "○");
    if (truth !== undefined) plot[cell(truth)] = cell(truth) === cell(value) ? paint("◈") : "◆";
    const numbers = paint(padStart(estimates[index], columnWidth(estimates))) + intervals[index];
    return wrap(label, labelWidth).map((line, part) =>
      `${padEnd(line, labelWidth)}  ${part ? backdrop.join("") : `${plot.join("")}  ${numbers}`}`.trimEnd(),
    );
  });
  const [rule, labels] = axisLines(scale, plotWidth);
  const name = wrap(hasTruth ? `${axis}; ◆ the true value` : axis, width - indent.length);
  const footer =
    name.length === 1 && widthOf(name[0]) <= numbersWidth ? [`${rule}  ${name[0]}`, labels] : [rule, labels, ...name];
  return [...markLines, ...rowLines, ...footer.map((line) => indent + faint(line))];
}
