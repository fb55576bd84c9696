// A strip holds a few features side by side, 64 bytes a person: 8 in 64-bit floats or 16 in 32-bit ones. Each pass
// here takes or leaves one such line of a number for each feature.

export const STRIP_BYTES: usize = 64;

function storeLine(line: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(line, a);
  v128.store(line, b, 16);
  v128.store(line, c, 32);
  v128.store(line, d, 48);
}

/** Fills a strip from rows of 32-bit floats. */
export function widen(from: usize, rowBytes: usize, strip: usize, end: usize): void {
  for (; strip < end; strip += STRIP_BYTES, from += rowBytes) {
    v128.store(strip, f64x2.promote_low_f32x4(v128.load64_zero(from)));
    v128.store(strip, f64x2.promote_low_f32x4(v128.load64_zero(from, 8)), 16);
    v128.store(strip, f64x2.promote_low_f32x4(v128.load64_zero(from, 16)), 32);
    v128.store(strip, f64x2.promote_low_f32x4(v128.load64_zero(from, 24)), 48);
  }
}

function copyLess(from: usize, origin: v128, to: usize, largest: v128): v128 {
  const values = f32x4.sub(v128.load(from), origin);
  v128.store(to, values);
  return i32x4.max_s(largest, v128.and(values, i32x4.splat(i32.MAX_VALUE)));
}

/** Fills a strip of 32-bit floats with rows less `origins`, and finds each feature's largest magnitude. */
export function copyAbout(
  from: usize,
  rowBytes: usize,
  origins: usize,
  strip: usize,
  end: usize,
  largest: usize,
): void {
  const originA = v128.load(origins);
  const originB = v128.load(origins, 16);
  const originC = v128.load(origins, 32);
  const originD = v128.load(origins, 48);
  let a = f32x4.splat(0);
  let b = a;
  let c = a;
  let d = a;
  for (; strip < end; strip += STRIP_BYTES, from += rowBytes) {
    a = inline.always(copyLess(from, originA, strip, a));
    b = inline.always(copyLess(from + 16, originB, strip + 16, b));
    c = inline.always(copyLess(from + 32, originC, strip + 32, c));
    d = inline.always(copyLess(from + 48, originD, strip + 48, d));
  }
  storeLine(largest, a, b, c, d);
}

/** What a pass first does to a person's values, with each feature's factor. */
export enum Change {
  None,
  /** values × factor */
  Scale,
  /** values − writer × factor */
  Subtract,
}

/** What it then adds up. */
export enum Sum {
  /** reader × values */
  Products,
  Squares,
  /** (reader × values)² */
  WeightedSquares,
}

/** Changes a strip and sums over its people in one go. It is meant to be inlined, with `change` and `sum` constant. */
export function pass<T>(
  change: Change,
  sum: Sum,
  strip: usize,
  end: usize,
  writer: usize,
  factors: usize,
  reader: usize,
  sums: usize,
): void {
  const factorA = v128.load(factors);
  const factorB = v128.load(factors, 16);
  const factorC = v128.load(factors, 32);
  const factorD = v128.load(factors, 48);
  let sumA = i32x4.splat(0);
  let sumB = sumA;
  let sumC = sumA;
  let sumD = sumA;
  do {
    let a = v128.load(strip);
    let b = v128.load(strip, 16);
    let c = v128.load(strip, 32);
    let d = v128.load(strip, 48);
    if (change === Change.Scale) {
      a = v128.mul<T>(a, factorA);
      b = v128.mul<T>(b, factorB);
      c = v128.mul<T>(c, factorC);
      d = v128.mul<T>(d, factorD);
    } else if (change === Change.Subtract) {
      const weight = v128.load_splat<T>(writer);
      a = v128.sub<T>(a, v128.mul<T>(weight, factorA));
      b = v128.sub<T>(b, v128.mul<T>(weight, factorB));
      c = v128.sub<T>(c, v128.mul<T>(weight, factorC));
      d = v128.sub<T>(d, v128.mul<T>(weight, factorD));
    }
    if (change !== Change.None) inline.always(storeLine(strip, a, b, c, d));
    if (sum !== Sum.Squares) {
      const weight = v128.load_splat<T>(reader);
      a = v128.mul<T>(a, weight);
      b = v128.mul<T>(b, weight);
      c = v128.mul<T>(c, weight);
      d = v128.mul<T>(d, weight);
    }
    if (sum !== Sum.Products) {
      a = v128.mul<T>(a, a);
      b = v128.mul<T>(b, b);
      c = v128.mul<T>(c, c);
      d = v128.mul<T>(d, d);
    }
    sumA = v128.add<T>(sumA, a);
    sumB = v128.add<T>(sumB, b);
    sumC = v128.add<T>(sumC, c);
    sumD = v128.add<T>(sumD, d);
    writer += sizeof<T>();
    reader += sizeof<T>();
    strip += STRIP_BYTES;
  } while (strip < end);
  storeLine(sums, sumA, sumB, sumC, sumD);
}
