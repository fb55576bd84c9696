import { at, get, set } from "./arrays";
import { Hits } from "./hits";

/** How far four correlations go in the direction looked for: `tail` is 1, -1, or 0 for both. */
export function strengths(r: v128, tail: i32): v128 {
  const flip = i32x4.splat(tail < 0 ? i32.MIN_VALUE : 0);
  return v128.and(v128.xor(r, flip), i32x4.splat(tail ? -1 : i32.MAX_VALUE));
}

export function strengthOf(r: f32, tail: i32): f32 {
  return tail ? r * <f32>tail : abs(r);
}

/** The sign bits of 16 lanes. */
export function signBits(a: v128, b: v128, c: v128, d: v128): i32 {
  return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)));
}

/** One bit for each of 8 correlations whose strength is above its bar. */
export function above(values: usize, tail: i32, lowBars: v128, highBars: v128): i32 {
  const low = f32x4.gt(strengths(v128.load(values), tail), lowBars);
  const high = f32x4.gt(strengths(v128.load(values, 16), tail), highBars);
  return i16x8.bitmask(i16x8.narrow_i32x4_s(low, high));
}

/** Adds to `hits` the correlations stronger than `cut`. `values` is readable up to a multiple of 8. */
export function collectHits(values: usize, count: i32, tail: i32, cut: f32, firstFeature: i32, hits: Hits): void {
  const cuts = f32x4.splat(cut);
  for (let first = 0; first < count; first += 8) {
    for (let bits = inline.always(above(at<f32>(values, first), tail, cuts, cuts)); bits; bits &= bits - 1) {
      const index = first + ctz(bits);
      if (index >= count) break;
      const r = get<f32>(values, index);
      hits.push(firstFeature + index, strengthOf(r, tail), r < 0);
    }
  }
}

export function largestStrength(line: usize, features: i32, tail: i32): f32 {
  // Padding must not beat a map that is weak everywhere.
  for (let feature = features; feature & 7; feature++) set<f32>(line, feature, load<f32>(line));
  let low = f32x4.splat(-1);
  let high = low;
  for (const end = at<f32>(line, features); line < end; line += 32) {
    low = f32x4.pmax(low, strengths(v128.load(line), tail));
    high = f32x4.pmax(high, strengths(v128.load(line, 16), tail));
  }
  const both = f32x4.pmax(low, high);
  return max(
    max(f32x4.extract_lane(both, 0), f32x4.extract_lane(both, 1)),
    max(f32x4.extract_lane(both, 2), f32x4.extract_lane(both, 3)),
  );
}

export function countAbove(line: usize, features: i32, tail: i32, cut: f32): i32 {
  const cuts = f32x4.splat(cut);
  let count = 0;
  for (let first = 0; first < features; first += 8) {
    count += popcnt(
      inline.always(above(at<f32>(line, first), tail, cuts, cuts)) & ((1 << min(8, features - first)) - 1),
    );
  }
  return count;
}

/** What a correlation of 1 becomes in a map of 16-bit levels. */
export const LEVELS: i32 = 32767;

function levelsOfFour(r: v128, tail: i32): v128 {
  const kept = tail ? f32x4.pmax(strengths(r, tail), f32x4.splat(0)) : r;
  // Adding 1.5 × 2²³ leaves the nearest integer in the low bits.
  const shift = f32x4.splat(12582912.0);
  return i32x4.sub(f32x4.add(f32x4.mul(kept, f32x4.splat(<f32>LEVELS)), shift), shift);
}

/** Rounds correlations to levels, eight at a time. With one tail, levels are strengths, and 0 outside it. */
export function writeLevels(line: usize, features: i32, tail: i32, out: usize): void {
  for (const end = at<f32>(line, features); line < end; line += 32, out += 16) {
    const low = inline.always(levelsOfFour(v128.load(line), tail));
    const high = inline.always(levelsOfFour(v128.load(line, 16), tail));
    v128.store(out, i16x8.max_s(i16x8.narrow_i32x4_s(low, high), i16x8.splat(<i16>-LEVELS)));
  }
}
