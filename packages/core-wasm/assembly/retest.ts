// Test and retest maps, person by person, into the sums that their mean squares need.
import { at } from "./lib/arrays";

function loadPair(values: usize, feature: i32): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(at<f32>(values, feature)));
}

function accumulate(place: usize, values: v128, isFirst: bool): void {
  if (isFirst) v128.store(place, values);
  // Distances from the first person, so that a large common level does not cancel the variance away.
  const offsets = f64x2.sub(values, v128.load(place));
  v128.store(place, f64x2.add(v128.load(place, 16), offsets), 16);
  v128.store(place, f64x2.add(v128.load(place, 32), f64x2.mul(offsets, offsets)), 32);
}

/** Adds one person's f32 maps to `sums`, which starts as twelve f64 zeros for every two features. */
export function addRetest(test: usize, retest: usize, features: i32, sums: usize, isFirst: bool): void {
  for (let feature = 0; feature < features; feature += 2) {
    const first = inline.always(loadPair(test, feature));
    const second = inline.always(loadPair(retest, feature));
    const place = at<f64>(sums, feature * 6);
    inline.always(accumulate(place, f64x2.add(first, second), isFirst));
    inline.always(accumulate(place + 48, f64x2.sub(first, second), isFirst));
  }
}

/** Half the variance of what `accumulate` saw. */
function meanSquare(place: usize, people: f64): v128 {
  const sum = v128.load(place, 16);
  const squares = f64x2.sub(v128.load(place, 32), f64x2.div(f64x2.mul(sum, sum), f64x2.splat(people)));
  return f64x2.div(f64x2.pmax(squares, f64x2.splat(0)), f64x2.splat(2.0 * (people - 1.0)));
}

/** Writes the mean squares of people, sessions and error as three f64 lines, each `stride` long. */
export function retestMeanSquares(sums: usize, features: i32, people: f64, out: usize, stride: i32): void {
  for (let feature = 0; feature < features; feature += 2) {
    const place = at<f64>(sums, feature * 6);
    const change = f64x2.add(v128.load(place, 48), f64x2.div(v128.load(place, 64), f64x2.splat(people)));
    v128.store(at<f64>(out, feature), meanSquare(place, people));
    v128.store(at<f64>(out, stride + feature), f64x2.mul(f64x2.mul(change, change), f64x2.splat(0.5 * people)));
    v128.store(at<f64>(out, 2 * stride + feature), meanSquare(place + 48, people));
  }
}
