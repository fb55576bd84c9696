// Every shape as closed rings to be filled, which is all that the rasteriser knows.
import { ANCHOR_SHARE, DASH, type TextShape, type Xy } from "./drawing.js";
import { fonts } from "./fonts.js";

export type Ring = Xy[];

export function circleRing(x: number, y: number, radius: number): Ring {
  const sides = Math.ceil(8 + 12 * Math.sqrt(radius));
  return Array.from({ length: sides }, (_, side) => {
    const angle = (2 * Math.PI * side) / sides;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
}

const between = (a: Xy, b: Xy, share: number): Xy => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
const distance = (a: Xy, b: Xy) => Math.hypot(b[0] - a[0], b[1] - a[1]);

export function dashesOf(points: Xy[]): Xy[][] {
  const dashes: Xy[][] = [[points[0]]];
  let [inked, left] = [true, DASH[0]];
  for (let at = 1; at < points.length; at++) {
    const length = distance(points[at - 1], points[at]);
    for (; left < length; left += DASH[inked ? 0 : 1]) {
      const turn = between(points[at - 1], points[at], left / length);
      if (inked) dashes.at(-1)?.push(turn);
      else dashes.push([turn]);
      inked = !inked;
    }
    left -= length;
    if (inked) dashes.at(-1)?.push(points[at]);
  }
  return dashes;
}

/** Out along one side of a line and back along the other. Each corner takes a point from both of its segments. */
export function strokeRing(points: Xy[], width: number): Ring {
  const [out, back]: Ring[] = [[], []];
  for (let at = 1; at < points.length; at++) {
    const [from, to] = [points[at - 1], points[at]];
    const scale = width / 2 / distance(from, to);
    if (!Number.isFinite(scale)) continue;
    const [dx, dy] = [(from[1] - to[1]) * scale, (to[0] - from[0]) * scale];
    for (const [x, y] of [from, to]) {
      out.push([x + dx, y + dy]);
      back.push([x - dx, y - dy]);
    }
  }
  return out.concat(back.reverse());
}

const CURVE_STEPS = [0.2, 0.4, 0.6, 0.8, 1];

/** TrueType outlines hold only lines and quadratic curves. */
export function textRings({ text, x, y, size, bold, anchor, turned }: TextShape): Ring[] {
  const font = bold ? fonts.bold : fonts.regular;
  const glyphs = font.glyphsForString(text);
  const scale = size / font.unitsPerEm;
  let pen = -ANCHOR_SHARE[anchor] * glyphs.reduce((sum, glyph) => sum + glyph.advanceWidth, 0);
  const place = (along: number, up: number): Xy =>
    turned ? [x - up * scale, y - (pen + along) * scale] : [x + (pen + along) * scale, y - up * scale];
  const rings: Ring[] = [];
  for (const glyph of glyphs) {
    for (const { command, args } of glyph.path.commands) {
      const ring = rings[rings.length - 1];
      if (command === "moveTo") rings.push([place(args[0], args[1])]);
      if (command === "lineTo") ring.push(place(args[0], args[1]));
      if (command !== "quadraticCurveTo") continue;
      const [from, control, to] = [ring[ring.length - 1], place(args[0], args[1]), place(args[2], args[3])];
      for (const t of CURVE_STEPS) ring.push(between(between(from, control, t), between(control, to, t), t));
    }
    pen += glyph.advanceWidth;
  }
  return rings;
}
