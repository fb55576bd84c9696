// Splits a map into runs of values, of zeros and of missing values, so that only the values need be kept.

const ZERO = 0;
const VALUE = 1;
const MISSING = 2;

function append(list: usize, counter: usize, element: i32): void {
  const length = load<i32>(counter);
  store<i32>(list + ((<usize>length) << 2), element);
  store<i32>(counter, length + 1);
}

function pack<T>(source: usize, count: i32, values: usize, runs: usize, gaps: usize, lengths: usize): void {
  const lanes = <i32>(16 / sizeof<T>());
  const isF32 = isFloat<T>() && sizeof<T>() === 4;
  let out = values;
  let state = ZERO;
  store<i64>(lengths, 0);
  for (let i = 0; i <= count; i++) {
    if (state === ZERO) {
      for (; i + 4 * lanes <= count; i += 4 * lanes) {
        const at = source + <usize>i * sizeof<T>();
        const low = v128.or(v128.load(at), v128.load(at, 16));
        if (v128.any_true(v128.or(low, v128.or(v128.load(at, 32), v128.load(at, 48))))) break;
      }
      while (i + lanes <= count && !v128.any_true(v128.load(source + <usize>i * sizeof<T>()))) i += lanes;
      while (i < count && load<T>(source + <usize>i * sizeof<T>()) === 0) i++;
    } else if (isF32 && state === VALUE) {
      for (; i + 4 <= count; i += 4, out += 16) {
        const four = v128.load(source + ((<usize>i) << 2));
        const size = f32x4.abs(four);
        if (!i32x4.all_true(v128.and(f32x4.gt(size, f32x4.splat(0)), f32x4.lt(size, f32x4.splat(Infinity))))) break;
        v128.store(out, four);
      }
    } else if (isF32) {
      for (; i + 4 <= count; i += 4) {
        const four = v128.load(source + ((<usize>i) << 2));
        if (!i32x4.all_true(f32x4.ne(four, four))) break;
      }
    }
    // One zero past the end closes the last run.
    const value: f32 = i < count ? <f32>load<T>(source + <usize>i * sizeof<T>()) : 0;
    const next = value === 0 ? ZERO : abs(value) < Infinity ? VALUE : MISSING;
    if (next === VALUE) {
      store<f32>(out, value);
      out += 4;
    }
    if (next === state) continue;
    if (state === VALUE || next === VALUE) append(runs, lengths, i);
    if (state === MISSING || next === MISSING) append(gaps, lengths + 4, i);
    state = next;
  }
}

/**
 * Writes the finite non-zero values of `source` as f32, the start and end of each run of them to `runs`, those of
 * each run of NaN or infinity to `gaps`, and the two lists' lengths to `lengths`.
 * `type` counts through u8, i8, u16, i16, u32, i32, f32 and f64.
 */
export function packMap(
  source: usize,
  type: i32,
  count: i32,
  values: usize,
  runs: usize,
  gaps: usize,
  lengths: usize,
): void {
  if (type === 0) pack<u8>(source, count, values, runs, gaps, lengths);
  else if (type === 1) pack<i8>(source, count, values, runs, gaps, lengths);
  else if (type === 2) pack<u16>(source, count, values, runs, gaps, lengths);
  else if (type === 3) pack<i16>(source, count, values, runs, gaps, lengths);
  else if (type === 4) pack<u32>(source, count, values, runs, gaps, lengths);
  else if (type === 5) pack<i32>(source, count, values, runs, gaps, lengths);
  else if (type === 6) pack<f32>(source, count, values, runs, gaps, lengths);
  else pack<f64>(source, count, values, runs, gaps, lengths);
}

export function smallestMagnitude(values: usize, count: i32): f32 {
  let four = f32x4.splat(Infinity);
  let i = 0;
  for (; i + 4 <= count; i += 4) four = f32x4.pmin(four, f32x4.abs(v128.load(values + ((<usize>i) << 2))));
  let least = min(
    min(f32x4.extract_lane(four, 0), f32x4.extract_lane(four, 1)),
    min(f32x4.extract_lane(four, 2), f32x4.extract_lane(four, 3)),
  );
  for (; i < count; i++) least = min(least, abs(load<f32>(values + ((<usize>i) << 2))));
  return least;
}

/** Writes the sum and the sum of squares of f32 values to `sums`, as two f64. */
export function sumPowers(values: usize, count: i32, sums: usize): void {
  let firsts = f64x2.splat(0);
  let seconds = f64x2.splat(0);
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    const at = values + ((<usize>i) << 2);
    const low = f64x2.promote_low_f32x4(v128.load64_zero(at));
    const high = f64x2.promote_low_f32x4(v128.load64_zero(at, 8));
    firsts = f64x2.add(firsts, f64x2.add(low, high));
    seconds = f64x2.add(seconds, f64x2.add(f64x2.mul(low, low), f64x2.mul(high, high)));
  }
  let sum = f64x2.extract_lane(firsts, 0) + f64x2.extract_lane(firsts, 1);
  let squares = f64x2.extract_lane(seconds, 0) + f64x2.extract_lane(seconds, 1);
  for (; i < count; i++) {
    const value = <f64>load<f32>(values + ((<usize>i) << 2));
    sum += value;
    squares += value * value;
  }
  store<f64>(sums, sum);
  store<f64>(sums, squares, 8);
}
