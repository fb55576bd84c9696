import type { HistogramFigure, Progress } from "@truer/sdk";
import { clip, padStart } from "../../text/lines.js";
import { axisLines, cellOf, linearScale } from "../../text/scale.js";
import { accent, faint, style, tones } from "../../text/style.js";
import type { Size } from "../screen.js";
import { legendLines, markLabel } from "./plot.js";

const EIGHTHS = " ▁▂▃▄▅▆▇█";
/** Without colour, these tell the later series from the first. */
const SHADES = "█▒░▓";
const MARK_SIGNS = "┃┊╎╏";

type Histogram = Pick<HistogramFigure, "axis" | "edges" | "series" | "marks">;

export function histogramLines({ axis, edges, series, marks }: Histogram, { width, height }: Size): string[] {
  const shadeOf = (index: number) => (style.level ? SHADES[0] : SHADES[index % SHADES.length]);
  const markSign = (index: number) => accent(MARK_SIGNS[index % MARK_SIGNS.length]);
  const legend = legendLines(
    [
      ...series.map(({ label, tone }, index): [string, string] => [tones[tone](shadeOf(index)), label]),
      ...marks.map((mark, index): [string, string] => [markSign(index), markLabel(mark)]),
    ],
    width,
  );
  const rows = Math.max(2, height - legend.length - 3);
  const scale = linearScale([...edges, ...marks.map(({ value }) => value)], width / 10);
  // A column takes the tallest of the bins that reach it, so a narrow peak is never lost.
  const columns = series.map(({ counts }) => {
    const tallest = Array<number>(width).fill(0);
    for (const [bin, count] of counts.entries()) {
      const [first, end] = [cellOf(scale, edges[bin], width), cellOf(scale, edges[bin + 1], width)];
      for (let cell = first; cell < Math.max(end, first + 1); cell++) tallest[cell] = Math.max(tallest[cell], count);
    }
    return tallest;
  });
  const most = Math.max(Number.MIN_VALUE, ...columns.flat());
  const marked = new Map(marks.map(({ value }, index) => [cellOf(scale, value, width), markSign(index)]));

  function cellAt(column: number, fromBottom: number): string {
    const bars = columns.map((counts, index) => ({
      index,
      eighths: Math.ceil((counts[column] / most) * rows * 8) - 8 * fromBottom,
    }));
    const [front] = bars.filter(({ eighths }) => eighths > 0).sort((a, b) => a.eighths - b.eighths);
    if (!front) return " ";
    const isWhole = front.eighths >= 8 || shadeOf(front.index) !== SHADES[0];
    return tones[series[front.index].tone](isWhole ? shadeOf(front.index) : EIGHTHS[front.eighths]);
  }
  const body = Array.from({ length: rows }, (_, row) =>
    Array.from({ length: width }, (_, column) => marked.get(column) ?? cellAt(column, rows - 1 - row)).join(""),
  );
  return [...body, ...[...axisLines(scale, width), padStart(clip(`${axis} →`, width), width)].map(faint), ...legend];
}

/** The null distribution of a test that is still running, against what was observed. */
export function nullLines(
  { label, values, observed }: NonNullable<Progress["nullDistribution"]>,
  size: Size,
): string[] {
  const finite = Array.from(values).filter(Number.isFinite);
  if (!finite.length) return [];
  const low = finite.reduce((a, b) => Math.min(a, b));
  const span = finite.reduce((a, b) => Math.max(a, b)) - low || 1;
  const bins = Math.max(4, Math.min(Math.floor(size.width / 2), Math.ceil(2 * Math.sqrt(finite.length))));
  const counts = Array<number>(bins).fill(0);
  for (const value of finite) counts[Math.min(bins - 1, Math.floor(((value - low) / span) * bins))]++;
  const reached = finite.filter((value) => value >= observed).length;
  const histogram: Histogram = {
    axis: label,
    edges: Array.from({ length: bins + 1 }, (_, edge) => low + (span * edge) / bins),
    series: [{ label: `${finite.length} draws so far, ${reached} at or above the observed`, counts, tone: "noise" }],
    marks: [{ label: "observed", value: observed }],
  };
  return histogramLines(histogram, size);
}
