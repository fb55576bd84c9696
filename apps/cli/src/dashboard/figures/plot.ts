// Scatter plots and curves, drawn in braille: each cell holds two by four dots.
import type { CurvesFigure, MapFigure, Mark, ScatterFigure } from "@truer/sdk";
import { fittedLine } from "@truer/sdk/report";
import { clip, padStart, paragraphs, sideBySide, spaces, widthOf } from "../../text/lines.js";
import { axisLines, cellOf, groupScale, linearScale, logScale, type Scale, tickLabel } from "../../text/scale.js";
import { faint, type Paint, strong, tones } from "../../text/style.js";
import type { Size } from "../screen.js";

const DOT_BITS = [
  [0x01, 0x08],
  [0x02, 0x10],
  [0x04, 0x20],
  [0x40, 0x80],
];
const NARROWEST_PANEL = 32;
/** Few points are drawn as whole cells, which are easier to see than single dots. */
const MOST_LARGE_POINTS = 60;
const SERIES_SIGNS = "●○◆◇■□▲△";

class Plot {
  readonly #width: number;
  readonly #height: number;
  readonly #labelWidth: number;
  readonly #cells: { dots: number; sign?: string; paint?: Paint }[][];

  constructor(
    private readonly x: Scale,
    private readonly y: Scale,
    size: Size,
  ) {
    this.#labelWidth = Math.max(1, ...y.ticks.map((tick) => tickLabel(tick).length));
    this.#width = Math.max(4, size.width - this.#labelWidth - 1);
    this.#height = Math.max(3, size.height - 4);
    this.#cells = Array.from({ length: this.#height }, () => Array.from({ length: this.#width }, () => ({ dots: 0 })));
  }

  #dotAt(x: number, y: number): [number, number] {
    return [cellOf(this.x, x, 2 * this.#width), 4 * this.#height - 1 - cellOf(this.y, y, 4 * this.#height)];
  }

  #put([across, down]: [number, number], paint: Paint, sign?: string): void {
    const cell = this.#cells[down >> 2]?.[across >> 1];
    if (!cell || !Number.isFinite(across + down) || (cell.sign && !sign)) return;
    Object.assign(cell, { dots: cell.dots | DOT_BITS[down & 3][across & 1], paint, sign });
  }

  point(x: number, y: number, paint: Paint, sign?: string): void {
    if (Number.isFinite(x + y)) this.#put(this.#dotAt(x, y), paint, sign);
  }

  line(from: [number, number], to: [number, number], paint: Paint, dashed = false): void {
    const [[x0, y0], [x1, y1]] = [this.#dotAt(...from), this.#dotAt(...to)];
    const steps = Math.max(1, Math.abs(x1 - x0), Math.abs(y1 - y0));
    for (let step = 0; step <= steps; step += dashed ? 3 : 1) {
      this.#put([Math.round(x0 + ((x1 - x0) * step) / steps), Math.round(y0 + ((y1 - y0) * step) / steps)], paint);
    }
  }

  lines(xAxis: string, yAxis: string): string[] {
    const labels = new Map(this.y.ticks.map((tick) => [this.#dotAt(0, tick)[1] >> 2, tickLabel(tick)]));
    const rows = this.#cells.map((cells, row) => {
      const drawn = cells.map(({ dots, sign, paint }) => paint?.(sign ?? String.fromCharCode(0x2800 + dots)) ?? " ");
      return faint(padStart(labels.get(row) ?? "", this.#labelWidth) + (labels.has(row) ? "┤" : "│")) + drawn.join("");
    });
    const [rule, ticks] = axisLines(this.x, this.#width);
    const indent = spaces(this.#labelWidth);
    const footer = [`└${rule}`, ` ${ticks}`, ` ${padStart(clip(`${xAxis} →`, this.#width), this.#width)}`];
    return [faint(clip(`↑ ${yAxis}`, this.#width)), ...rows, ...footer.map((line) => indent + faint(line))];
  }
}

export function scatterLines({ panels }: ScatterFigure, { width, height }: Size): string[] {
  const across = Math.max(1, Math.min(panels.length, Math.floor(width / NARROWEST_PANEL)));
  const size = { width: Math.min(70, Math.floor((width + 3) / across) - 3), height: height - 1 };
  const drawn = panels.map(({ title, x, y, xAxis, yAxis, tone, groups }) => {
    const plot = new Plot(
      groups ? groupScale(groups) : linearScale(x, size.width / 8),
      linearScale(y, size.height / 3),
      size,
    );
    if (!groups && x.length > 2) {
      const [from, to] = fittedLine(
        x.map((value, index) => [value, y[index]]),
        Math.min(...y),
        Math.max(...y),
      );
      plot.line(from, to, faint);
    }
    for (const group of groups?.keys() ?? []) {
      const members = y.filter((_, index) => x[index] === group);
      const mean = members.reduce((sum, value) => sum + value, 0) / members.length;
      plot.line([group - 0.35, mean], [group + 0.35, mean], tones.neutral);
    }
    // People in one group are spread sideways, so that they do not hide each other.
    const spread = (index: number) => (groups ? 0.4 * (((index * 0.618) % 1) - 0.5) : 0);
    for (const [index, value] of x.entries()) {
      plot.point(value + spread(index), y[index], tones[tone], x.length <= MOST_LARGE_POINTS ? "•" : undefined);
    }
    return [strong(tones[tone](clip(title, size.width))), ...plot.lines(xAxis, yAxis)];
  });
  const rows = Array.from({ length: Math.ceil(drawn.length / across) }, (_, row) =>
    drawn.slice(row * across, (row + 1) * across),
  );
  return paragraphs(rows.map((row) => sideBySide(row, 3)));
}

const MAP_SIGNS = "abcdefghijklmnopqrstuvwxyz";

/** Each point is a letter that the legend explains: its own if there are few, and otherwise its group's. */
export function mapLines({ x, y, xAxis, yAxis, labels, groups }: MapFigure, { width, height }: Size): string[] {
  const keys = [labels, groups].find((each) => each && new Set(each).size <= MAP_SIGNS.length) ?? [];
  const names = [...new Set(keys)];
  const legend = legendLines(
    names.map((name, at) => [tones.honest(MAP_SIGNS[at]), name]),
    width,
  );
  const size = { width: Math.min(70, width), height: height - legend.length };
  const plot = new Plot(linearScale(x, size.width / 8), linearScale(y, size.height / 3), size);
  for (const [at, value] of x.entries())
    plot.point(value, y[at], tones.honest, MAP_SIGNS[names.indexOf(keys[at])] ?? "•");
  return [...plot.lines(xAxis, yAxis), ...legend];
}

/** Styled entries, flowed over as many lines as they need. */
export function legendLines(entries: [sign: string, label: string][], width: number): string[] {
  const lines: string[] = [];
  for (const [sign, label] of entries) {
    const entry = `${sign} ${clip(label, width - 2)}`;
    const longer = `${lines.at(-1)}   ${entry}`;
    if (lines.length && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(entry);
  }
  return lines;
}

export const markLabel = ({ label, value }: Mark): string =>
  /\d/.test(label) ? label : `${label} ${tickLabel(Number(value.toPrecision(2)))}`;

export function curveLines({ series, marks, logX, xAxis, yAxis }: CurvesFigure, { width, height }: Size): string[] {
  const signOf = (index: number) => SERIES_SIGNS[index % SERIES_SIGNS.length];
  const legend = legendLines(
    [
      ...series.map(({ label, tone }, index): [string, string] => [tones[tone](signOf(index)), label]),
      ...marks.map((mark): [string, string] => [faint("⡅"), markLabel(mark)]),
    ],
    width,
  );
  const points = series.flatMap((each) => each.points);
  const xs = [...points.map(({ x }) => x), ...marks.map(({ value }) => value)];
  const ys = points.flatMap(({ y, ci = [] }) => [y, ...ci]).filter(Number.isFinite);
  const plot = new Plot(logX ? logScale(xs) : linearScale(xs, width / 10), linearScale(ys, height / 3), {
    width,
    height: height - legend.length,
  });
  for (const { value } of marks) plot.line([value, -Infinity], [value, Infinity], faint, true);
  for (const [index, each] of series.entries()) {
    const paint = tones[each.tone];
    const finite = each.points.filter(({ x, y }) => Number.isFinite(x + y));
    const signEvery = Math.ceil(finite.length / 6);
    for (const [at, { x, y, ci }] of finite.entries()) {
      if (ci && finite.length < width / 4) plot.line([x, ci[0]], [x, ci[1]], paint);
      if (at) plot.line([finite[at - 1].x, finite[at - 1].y], [x, y], paint, each.dashed);
      if ((at + index) % signEvery === 0) plot.point(x, y, paint, signOf(index));
    }
  }
  return [...plot.lines(xAxis, yAxis), ...legend];
}
