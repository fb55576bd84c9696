// Products of unit vectors in 16-bit integers, twice as fast as in floats. Rounding moves a product by about 1e-5,
// whatever the number of people, so null draws use this and observed statistics do not.
//
//   rows:   4 at a time; in them, 2 people at a time:            r0p0 r0p1 r1p0 r1p1 ... r3p1 | r0p2 r0p3 ...
//   panel:  8 columns at a time; in them, 2 people at a time:    c0p0 c0p1 c1p0 c1p1 ... c7p1 | c0p2 c0p3 ...
import { allocate, at, get, roundUp, set } from "./arrays";

/** What 1 becomes. By Cauchy-Schwarz, no sum can then overflow 32 bits. */
export const UNIT: f64 = 32760.0;

export function paddedPeople(people: i32): i32 {
  return roundUp(people, 2);
}

export function createRows(count: i32, people: i32): usize {
  return allocate<i16>(roundUp(count, 4) * paddedPeople(people));
}

export function packRow(rows: usize, row: i32, values: usize, people: i32): void {
  const first = at<i16>(rows, (row & ~3) * paddedPeople(people) + 2 * (row & 3));
  for (let i = 0; i < people; i++) set<i16>(first, 8 * (i >> 1) + (i & 1), <i16>nearest(get<f64>(values, i) * UNIT));
}

function storeEight(out: usize, low: v128, high: v128): void {
  const scale = f32x4.splat(<f32>(1.0 / (UNIT * UNIT)));
  v128.store(out, f32x4.mul(f32x4.convert_i32x4_s(low), scale));
  v128.store(out, f32x4.mul(f32x4.convert_i32x4_s(high), scale), 16);
}

/** Multiplies four rows, from a multiple of 4, by a panel. Writes four lines of `columns` floats, a multiple of 8. */
export function product4x8(rows: usize, firstRow: i32, panel: usize, people: i32, columns: i32, out: usize): void {
  const firstPairs = at<i16>(rows, firstRow * paddedPeople(people));
  const endPairs = at<i16>(firstPairs, 4 * paddedPeople(people));
  const lineBytes = (<usize>columns) << 2;
  for (const end = out + lineBytes; out < end; out += 32) {
    let low0 = i32x4.splat(0);
    let high0 = low0;
    let low1 = low0;
    let high1 = low0;
    let low2 = low0;
    let high2 = low0;
    let low3 = low0;
    let high3 = low0;
    let pairs = firstPairs;
    do {
      const low = v128.load(panel);
      const high = v128.load(panel, 16);
      let pair = v128.load32_splat(pairs);
      low0 = i32x4.add(low0, i32x4.dot_i16x8_s(low, pair));
      high0 = i32x4.add(high0, i32x4.dot_i16x8_s(high, pair));
      pair = v128.load32_splat(pairs, 4);
      low1 = i32x4.add(low1, i32x4.dot_i16x8_s(low, pair));
      high1 = i32x4.add(high1, i32x4.dot_i16x8_s(high, pair));
      pair = v128.load32_splat(pairs, 8);
      low2 = i32x4.add(low2, i32x4.dot_i16x8_s(low, pair));
      high2 = i32x4.add(high2, i32x4.dot_i16x8_s(high, pair));
      pair = v128.load32_splat(pairs, 12);
      low3 = i32x4.add(low3, i32x4.dot_i16x8_s(low, pair));
      high3 = i32x4.add(high3, i32x4.dot_i16x8_s(high, pair));
      panel += 32;
      pairs += 16;
    } while (pairs < endPairs);
    storeEight(out, low0, high0);
    storeEight(out + lineBytes, low1, high1);
    storeEight(out + lineBytes * 2, low2, high2);
    storeEight(out + lineBytes * 3, low3, high3);
  }
}
