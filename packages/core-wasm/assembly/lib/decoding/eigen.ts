// A symmetric matrix's eigenvectors, by Householder reflections and the implicit QL method. Both work along rows.
import { addScaled, allocate, at, dot, get, set } from "../arrays";

const MOST_STEPS = 60;

/** Four sums, so that none waits for the last. */
function longDot(left: usize, right: usize, count: i32): f64 {
  let a = f64x2.splat(0);
  let b = a;
  let c = a;
  let d = a;
  for (const end = at<f64>(left, count & ~7); left < end; left += 64, right += 64) {
    a = f64x2.add(a, f64x2.mul(v128.load(left), v128.load(right)));
    b = f64x2.add(b, f64x2.mul(v128.load(left, 16), v128.load(right, 16)));
    c = f64x2.add(c, f64x2.mul(v128.load(left, 32), v128.load(right, 32)));
    d = f64x2.add(d, f64x2.mul(v128.load(left, 48), v128.load(right, 48)));
  }
  a = f64x2.add(f64x2.add(a, b), f64x2.add(c, d));
  return f64x2.extract_lane(a, 0) + f64x2.extract_lane(a, 1) + dot(left, right, count & 7);
}

/** row −= a × first + b × second */
function subtractTwo(row: usize, first: usize, a: f64, second: usize, b: f64, count: i32): void {
  const ofFirst = f64x2.splat(a);
  const ofSecond = f64x2.splat(b);
  for (const end = at<f64>(row, count & ~1); row < end; row += 16, first += 16, second += 16) {
    const both = f64x2.add(f64x2.mul(ofFirst, v128.load(first)), f64x2.mul(ofSecond, v128.load(second)));
    v128.store(row, f64x2.sub(v128.load(row), both));
  }
  if (count & 1) store<f64>(row, load<f64>(row) - (a * load<f64>(first) + b * load<f64>(second)));
}

/** Leaves each reflection's vector, of squared length 2, in the row that it cleared. */
function tridiagonalise(matrix: usize, count: i32, side: i32, diagonal: usize, beside: usize): void {
  const image = allocate<f64>(side);
  for (let k = 0; k < count; k++) {
    set<f64>(diagonal, k, get<f64>(matrix, k * side + k));
    const rest = count - k - 1;
    const vector = at<f64>(matrix, k * side + k + 1);
    const length = sqrt(dot(vector, vector, rest));
    if (length < 1e-150) continue;
    const first = load<f64>(vector);
    set<f64>(beside, k, -copysign(length, first));
    store<f64>(vector, first + copysign(length, first));
    const scale = 1.0 / sqrt(length * (length + abs(first)));
    for (let i = 0; i < rest; i++) set<f64>(vector, i, get<f64>(vector, i) * scale);
    for (let i = 0; i < rest; i++) set<f64>(image, i, longDot(at<f64>(vector, (i + 1) * side), vector, rest));
    addScaled(image, vector, -0.5 * dot(image, vector, rest), rest);
    for (let i = 0; i < rest; i++) {
      subtractTwo(at<f64>(vector, (i + 1) * side), image, get<f64>(vector, i), vector, get<f64>(image, i), rest);
    }
  }
}

function rotate(upper: usize, lower: usize, cosine: f64, sine: f64, count: i32): void {
  const c = f64x2.splat(cosine);
  const s = f64x2.splat(sine);
  for (const end = at<f64>(upper, count); upper < end; upper += 16, lower += 16) {
    const a = v128.load(upper);
    const b = v128.load(lower);
    v128.store(lower, f64x2.add(f64x2.mul(s, a), f64x2.mul(c, b)));
    v128.store(upper, f64x2.sub(f64x2.mul(c, a), f64x2.mul(s, b)));
  }
}

function chase(values: usize, beside: usize, first: i32, last: i32, vectors: usize, count: i32, side: i32): void {
  let g = (get<f64>(values, first + 1) - get<f64>(values, first)) / (2.0 * get<f64>(beside, first));
  g = get<f64>(values, last) - get<f64>(values, first) + get<f64>(beside, first) / (g + copysign(sqrt(g * g + 1), g));
  let sine = 1.0;
  let cosine = 1.0;
  let moved = 0.0;
  let i = last - 1;
  for (; i >= first; i--) {
    const f = sine * get<f64>(beside, i);
    const b = cosine * get<f64>(beside, i);
    let r = sqrt(f * f + g * g);
    set<f64>(beside, i + 1, r);
    if (r === 0) break;
    sine = f / r;
    cosine = g / r;
    g = get<f64>(values, i + 1) - moved;
    r = (get<f64>(values, i) - g) * sine + 2.0 * cosine * b;
    moved = sine * r;
    set<f64>(values, i + 1, g + moved);
    g = cosine * r - b;
    rotate(at<f64>(vectors, i * side), at<f64>(vectors, (i + 1) * side), cosine, sine, count);
  }
  set<f64>(values, i + 1, get<f64>(values, i + 1) - moved);
  if (i < first) set<f64>(beside, first, g);
  set<f64>(beside, last, 0);
}

/** Destroys `matrix`. The rows of `vectors`, which starts as zeros, become the eigenvectors, in no order. */
export function decompose(matrix: usize, count: i32, side: i32, values: usize, vectors: usize): void {
  const beside = allocate<f64>(side);
  tridiagonalise(matrix, count, side, values, beside);
  let size = 0.0;
  for (let k = count - 1; k >= 0; k--) {
    size = max(size, abs(get<f64>(values, k)) + abs(get<f64>(beside, k)));
    set<f64>(vectors, k * side + k, 1);
    const reflection = at<f64>(matrix, k * side + k + 1);
    for (let i = k + 1; i < count; i++) {
      const row = at<f64>(vectors, i * side + k + 1);
      addScaled(row, reflection, -longDot(row, reflection, count - k - 1), count - k - 1);
    }
  }
  for (let first = 0; first < count; first++) {
    for (let step = 0; step < MOST_STEPS; step++) {
      let last = first;
      while (last < count - 1 && abs(get<f64>(beside, last)) > 2e-16 * size) last++;
      if (last === first) break;
      chase(values, beside, first, last, vectors, count, side);
    }
  }
}
