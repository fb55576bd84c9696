// A TrueType file of a few glyphs, with the tables that a PDF needs of it.
import type { Font, Glyph } from "./fonts.js";
import { remembered } from "./remembered.js";

const shorts = (values: number[]) => values.flatMap((value) => [(value >> 8) & 255, value & 255]);
const longs = (values: number[]) => shorts(values.flatMap((value) => [value >>> 16, value]));
const padded = (bytes: number[]) => bytes.concat([0, 0, 0].slice(0, -bytes.length & 3));
export const checksumOf = (bytes: ArrayLike<number>): number => {
  let sum = 0;
  for (let at = 0; at < bytes.length; at++) sum = (sum + (bytes[at] << (24 - 8 * (at & 3)))) >>> 0;
  return sum;
};

/** The plainest form of an outline: no hints, no parts, and every step in 16 bits. */
function recordOf({ contours }: Glyph): { left: number; bytes: number[] } {
  const points = contours.flat();
  if (!points.length) return { left: 0, bytes: [] };
  const [xs, ys] = [points.map(({ x }) => Math.round(x)), points.map(({ y }) => Math.round(y))];
  const steps = (values: number[]) => values.map((value, at) => value - (values[at - 1] ?? 0));
  const box = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  let last = -1;
  const header = shorts([contours.length, ...box, ...contours.map(({ length }) => (last += length)), 0]);
  const flags = points.map(({ onCurve }) => Number(onCurve));
  return { left: box[0], bytes: padded(header.concat(flags, shorts(steps(xs)), shorts(steps(ys)))) };
}

const records = new WeakMap<Glyph, ReturnType<typeof recordOf>>();

/** Each glyph's number in the file is its place in `glyphs`. */
export function subsetOf(font: Font, glyphs: Glyph[]): Uint8Array {
  const outlines = glyphs.map((glyph) => remembered(records, glyph, () => recordOf(glyph)));
  const changed = (tag: string, offset: number, bytes: number[]) => {
    const table = font.table(tag);
    table.splice(offset, bytes.length, ...bytes);
    return table;
  };
  const mostOf = (counts: number[]) => Math.max(...counts);
  const largest = [glyphs.map(({ contours }) => contours.flat().length), glyphs.map(({ contours }) => contours.length)];
  let end = 0;
  // In the order of their tags, as the directory must be.
  const tables = Object.entries({
    glyf: ([] as number[]).concat(...outlines.map(({ bytes }) => bytes)),
    head: changed("head", 8, longs([0])),
    hhea: changed("hhea", 34, shorts([glyphs.length])),
    hmtx: shorts(glyphs.flatMap(({ advance }, at) => [advance, outlines[at].left])),
    loca: longs([0, ...outlines.map(({ bytes }) => (end += bytes.length))]),
    maxp: changed("maxp", 4, shorts([glyphs.length, ...largest.map(mostOf)])),
  });
  const starts = [12 + 16 * tables.length];
  for (const [at, [, bytes]] of tables.entries()) starts.push(starts[at] + 4 * Math.ceil(bytes.length / 4));
  const file = new Uint8Array(starts[tables.length]);
  // Version 1.0, and the steps of a binary search over six entries.
  file.set(shorts([1, 0, tables.length, 64, 2, 32]));
  for (const [at, [tag, bytes]] of tables.entries()) {
    file.set([...new TextEncoder().encode(tag), ...longs([checksumOf(bytes), starts[at], bytes.length])], 12 + 16 * at);
    file.set(bytes, starts[at]);
  }
  // The head table holds what brings the whole file's checksum to a fixed value.
  file.set(longs([0xb1b0afba - checksumOf(file)]), starts[1] + 8);
  return file;
}
