// Every shape as closed rings to be filled, which is all that the rasteriser knows.
import { DASH, type Xy } from "./drawing.js";
import type { Glyph } from "./fonts.js";

export type Ring = Xy[];

export function circleRing(radius: number): Ring {
  const sides = Math.ceil(8 + 12 * Math.sqrt(radius));
  return Array.from({ length: sides }, (_, side) => {
    const angle = (2 * Math.PI * side) / sides;
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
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

/** A glyph in font units, with y running down. Between two control points, the curve passes half way. */
export const glyphRings = ({ contours }: Glyph, turned: boolean): Ring[] =>
  contours.map((contour) => {
    const points = contour.map(({ x, y }): Xy => (turned ? [-y, -x] : [x, -y]));
    const ring: Ring = [];
    for (let at = 0; at < points.length; at++) {
      const control = points[at];
      if (contour[at].onCurve) {
        ring.push(control);
        continue;
      }
      const endAt = (other: number) => (contour[other].onCurve ? points[other] : between(control, points[other], 0.5));
      const [from, to] = [endAt((at || points.length) - 1), endAt((at + 1) % points.length)];
      for (const t of CURVE_STEPS) ring.push(between(between(from, control, t), between(control, to, t), t));
    }
    return ring;
  });
