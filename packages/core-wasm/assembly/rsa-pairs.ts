// Vectors of pairs: compared, shuffled, and cut down to some of their conditions.
import { at, get, set } from "./lib/arrays";
import { product4x8, UNIT } from "./lib/product-4x8";
import { Comparer } from "./lib/rsa/comparer";
import { addScaledSingles, allocateVector, clearPadding, paddedCount } from "./lib/rsa/vectors";

export function reservePairs(count: i32): usize {
  return allocateVector(count);
}

export function createComparer(method: i32, capacity: i32): Comparer {
  return new Comparer(method, capacity);
}

export function preparePairs(comparer: Comparer, values: usize, count: i32, out: usize): bool {
  return comparer.prepare(values, count, out);
}

export function comparePairs(comparer: Comparer, a: usize, b: usize, count: i32): f64 {
  return comparer.compare(a, b, count);
}

export function addPairs(target: usize, source: usize, factor: f32, count: i32): void {
  addScaledSingles(target, source, factor, count);
}

/** The pairs of a square matrix whose rows and columns are both put in `order`. */
export function permutePairs(square: usize, conditions: i32, order: usize, out: usize): void {
  for (let i = 1; i < conditions; i++) {
    const row = at<f32>(square, get<i32>(order, i) * conditions);
    for (let j = 0; j < i; j++, out += 4) store<i32>(out, get<i32>(row, get<i32>(order, j)));
  }
}

/** The pairs among the ascending `chosen`, but for those of a condition with its own copy. Returns how many. */
export function selectPairs(pairs: usize, chosen: usize, count: i32, out: usize): i32 {
  let kept = 0;
  for (let i = 1; i < count; i++) {
    const own = get<i32>(chosen, i);
    const row = at<f32>(pairs, (own * (own - 1)) >> 1);
    for (let j = 0; get<i32>(chosen, j) < own; j++) set<i32>(out, kept++, get<i32>(row, get<i32>(chosen, j)));
  }
  return kept;
}

/** For each condition, the f64 sum of a × b over the pairs that it is in. */
export function conditionSums(a: usize, b: usize, conditions: i32, out: usize): void {
  for (let i = 0, pair = 0; i < conditions; i++) {
    let sum = 0.0;
    for (let j = 0; j < i; j++, pair++) {
      const product = <f64>get<f32>(a, pair) * <f64>get<f32>(b, pair);
      sum += product;
      set<f64>(out, j, get<f64>(out, j) + product);
    }
    set<f64>(out, i, sum);
  }
}

/** A unit vector as a 16-bit row of `product4x8`. */
export function packPairs(values: usize, count: i32, row: usize): void {
  clearPadding(values, count);
  const unit = f32x4.splat(<f32>UNIT);
  // Adding 1.5 × 2²³ leaves the nearest integer in the low bits.
  const rounder = f32x4.splat(12582912.0);
  for (let i = 0; i < paddedCount(count); i += 8) {
    const low = f32x4.add(f32x4.mul(v128.load(at<f32>(values, i)), unit), rounder);
    const high = f32x4.add(f32x4.mul(v128.load(at<f32>(values, i), 16), unit), rounder);
    v128.store(at<i16>(row, i), v128.shuffle<i16>(low, high, 0, 2, 4, 6, 8, 10, 12, 14));
  }
}

/** Puts such a row among others that go `side` at a time: 4 for the rows of a product, and 8 for its panel. */
export function interleavePairs(row: usize, count: i32, into: usize, index: i32, side: i32): void {
  const padded = paddedCount(count);
  const first = at<i16>(into, (index - (index % side)) * padded + (index % side) * 2);
  for (let i = 0; i < padded >> 1; i++) set<i32>(first, i * side, get<i32>(row, i));
}

/**
 * Raises each column's maximum by its products with the rows, a multiple of four of them. Eight columns stay in the
 * cache while all the rows pass. `lines` has room for 32 floats.
 */
export function raiseMaxima(
  rows: usize,
  rowCount: i32,
  panel: usize,
  count: i32,
  columns: i32,
  maxima: usize,
  lines: usize,
): void {
  const padded = paddedCount(count);
  for (let column = 0; column < columns; column += 8) {
    for (let row = 0; row < rowCount; row += 4) {
      product4x8(rows, row, at<i16>(panel, column * padded), padded, 8, lines);
      for (let part = 0; part < 8; part++) {
        const place = at<f32>(maxima, column + 4 * (part & 1));
        v128.store(place, f32x4.pmax(v128.load(place), v128.load(at<f32>(lines, 4 * part))));
      }
    }
  }
}
