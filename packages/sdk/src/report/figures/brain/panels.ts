// What the brain figures share: headings, placed pictures, cluster numbers and the colour bar.
import { type Box, type Drawing, INK, type Xy } from "../../drawing/drawing.js";
import { fitText, textWidth } from "../../drawing/metrics.js";
import { colourOver, colourScale } from "../../pixels/colour-scale.js";
import { focusOf, type Picture } from "../../pixels/picture.js";
import type { BrainFigure } from "../../presentation.js";
import { drawXAxis, X_AXIS_HEIGHT } from "../axes.js";
import { linearAxis } from "../scales.js";
import { MIDLINE, MUTED, PAD, WHITE } from "../theme.js";

const BADGE_RADIUS = 5;

/** Adds a heading at the bottom of the drawing. Each part of a brain figure grows `drawing.height` like this. */
export function addHeading(drawing: Drawing, text: string): void {
  const style = { size: 9, bold: true };
  drawing.text(fitText(text, drawing.width - 2 * PAD, style), PAD, drawing.height + 12, style);
  drawing.height += 19;
}

export function drawBadge(drawing: Drawing, id: number, x: number, y: number): void {
  const size = id > 99 ? 4.6 : id > 9 ? 6 : 7;
  drawing.circle(x, y, BADGE_RADIUS, { fill: WHITE, stroke: INK, strokeWidth: 0.5 });
  drawing.text(String(id), x, y + MIDLINE * size, { size, bold: true, anchor: "middle" });
}

/** Sets each number beside its peak, inside the box and clear of the other numbers and peaks. */
export function numberPeaks(drawing: Drawing, peaks: { id: number; at: Xy }[], box: Box): void {
  const centre = [box.x + box.width / 2, box.y + box.height / 2];
  const inside = ([x, y]: Xy) =>
    Math.abs(x - centre[0]) <= box.width / 2 - BADGE_RADIUS && Math.abs(y - centre[1]) <= box.height / 2 - BADGE_RADIUS;
  const clear = (spot: Xy, others: Xy[], gap: number) =>
    others.every(([x, y]) => Math.hypot(x - spot[0], y - spot[1]) >= gap);
  const badges: Xy[] = [];
  const places = peaks.map(({ at }) => at);
  const placed = peaks.flatMap(({ id, at: [x, y] }) => {
    const outward = Math.atan2(y - centre[1], x - centre[0]);
    const spot = [15, 22, 30, 40]
      .flatMap((reach) =>
        [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6].map((turn): Xy => {
          const angle = outward + (turn * Math.PI) / 6;
          return [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
        }),
      )
      .find(
        (spot) => inside(spot) && clear(spot, badges, 2 * BADGE_RADIUS + 1.5) && clear(spot, places, BADGE_RADIUS + 4),
      );
    if (!spot) return [];
    badges.push(spot);
    // A pale edge keeps the line visible on dark anatomy.
    drawing.line([[x, y], spot], { stroke: WHITE, strokeWidth: 1.2, opacity: 0.8 });
    drawing.line([[x, y], spot], { stroke: INK, strokeWidth: 0.5 });
    return [{ id, spot }];
  });
  for (const { id, spot } of placed) drawBadge(drawing, id, ...spot);
}

/** Past a dozen, numbers would hide the map. Clusters that did not pass are numbered only when none did. */
export function numberedPeaks({ peaks, passed }: BrainFigure): BrainFigure["peaks"] {
  const survivors = peaks.filter(({ feature }) => passed[feature]);
  return survivors.length ? survivors.slice(0, 12) : peaks.slice(0, 5);
}

/** Draws a picture at `zoom` points a pixel, with its cluster numbers. */
export function drawPicture(drawing: Drawing, figure: BrainFigure, picture: Picture, [x, y]: Xy, zoom: number): Box {
  const box = { x, y, width: picture.width * zoom, height: picture.height * zoom };
  drawing.image({ width: picture.width, height: picture.height, rgba: picture.rgba }, box);
  const numbered = new Set(numberedPeaks(figure).map(({ id }) => id));
  const peaks = picture.peaks
    .filter(({ id }) => numbered.has(id))
    .map((peak) => ({ id: peak.id, at: [x + peak.x * zoom, y + peak.y * zoom] as Xy }));
  numberPeaks(drawing, peaks, box);
  // With no cluster to number, a ring shows where the peak is.
  const focus = figure.peaks.length ? undefined : picture.locate(focusOf(figure));
  if (focus) drawing.circle(x + focus.x * zoom, y + focus.y * zoom, 4.5, { stroke: INK, strokeWidth: 0.7 });
  return box;
}

/** Adds pictures side by side, each over its title and the letters of its sides. */
export function addPictureRow(
  drawing: Drawing,
  figure: BrainFigure,
  pictures: Picture[],
  zoom: number,
  cells = 0,
): void {
  const height = zoom * Math.max(...pictures.map((picture) => picture.height));
  const room = drawing.width - 2 * PAD;
  const widths = pictures.map((picture) => (cells ? room / cells : picture.width * zoom));
  const spare = room - widths.reduce((sum, width) => sum + width, 0);
  const gap = cells ? 0 : Math.min(30, spare / Math.max(1, pictures.length - 1));
  let left = PAD + (spare - gap * (pictures.length - 1)) / 2;
  const baseline = drawing.height + height + 10;
  for (const [at, picture] of pictures.entries()) {
    const corner: Xy = [
      left + (widths[at] - picture.width * zoom) / 2,
      drawing.height + (height - picture.height * zoom) / 2,
    ];
    const { x, width } = drawPicture(drawing, figure, picture, corner, zoom);
    const title = fitText(picture.title, Math.max(widths[at], 36));
    drawing.text(title, x + width / 2, baseline, { anchor: "middle", colour: MUTED });
    if (picture.sides && width > textWidth(title) + 24) {
      const inset = Math.min(8, (width - textWidth(title) - 24) / 2);
      drawing.text(picture.sides[0], x + inset, baseline, { bold: true });
      drawing.text(picture.sides[1], x + width - inset, baseline, { bold: true, anchor: "end" });
    }
    left += widths[at] + gap;
  }
  drawing.height = baseline + 8;
}

/** A band for what passed correction, if anything did, over a band for the faded rest. */
export function addColourBar(drawing: Drawing, figure: BrainFigure): void {
  const scale = colourScale(figure);
  const bands = [true, false].filter((passed) => figure.passed.some((flag) => !!flag === passed));
  const box = { x: drawing.width / 2 - 90, y: drawing.height + 4, width: 180, height: 9 };
  const steps = 256;
  for (const [at, passed] of bands.entries()) {
    const rgba = new Uint8ClampedArray(4 * steps);
    for (let step = 0; step < steps; step++) {
      const value = scale.low + ((step + 0.5) / steps) * (scale.high - scale.low);
      rgba.set([...colourOver(scale, value, passed), 255], 4 * step);
    }
    const band = { ...box, y: box.y + at * box.height };
    drawing.image({ width: steps, height: 1, rgba }, band);
    drawing.rect(band, { stroke: INK, strokeWidth: 0.4 });
    const label = (figure.legend ?? ["Survives correction", "Below threshold"])[passed ? 0 : 1];
    drawing.text(label, box.x - 6, band.y + 7, { size: 7.5, anchor: "end", colour: MUTED });
  }
  const whole = { ...box, height: box.height * bands.length };
  drawXAxis(drawing, linearAxis([scale.low, scale.high], 5, 0), whole, figure.unit);
  drawing.height = whole.y + whole.height + X_AXIS_HEIGHT;
}
