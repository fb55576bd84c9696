// Shrinkage LDA by conjugate gradients. The covariance is never formed, so time and memory grow as rows × features.
import { addScaled, allocate, at, dot, get, roundUp, set } from "./arrays";

/** Of the residual's length against the right-hand side's, squared. */
const TOLERANCE = 1e-10;
const MOST_STEPS = 2000;

function sumOfLanes(values: v128): f32 {
  return (
    f32x4.extract_lane(values, 0) +
    f32x4.extract_lane(values, 1) +
    (f32x4.extract_lane(values, 2) + f32x4.extract_lane(values, 3))
  );
}

function loadPair(values: usize, index: i32): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(at<f32>(values, index)));
}

@unmanaged
export class Discriminant {
  readonly means: usize;
  private readonly counts: usize;
  private readonly residuals: usize;
  private readonly squares: usize;
  private readonly remainder: usize;
  private readonly direction: usize;
  private readonly image: usize;
  private readonly narrow: usize;
  private readonly narrowImage: usize;
  private trained: i32 = 0;
  private covarianceWeight: f64 = 0;
  private ridge: f64 = 0;

  /** `rows` are f32 and `width` long, a multiple of 4. */
  constructor(
    readonly rows: usize,
    readonly count: i32,
    readonly width: i32,
    readonly classes: i32,
  ) {
    this.means = allocate<f64>(classes * width);
    this.counts = allocate<i32>(classes);
    this.residuals = allocate<f32>(roundUp(count, 4) * width);
    this.squares = allocate<f64>(width);
    this.remainder = allocate<f64>(width);
    this.direction = allocate<f64>(width);
    this.image = allocate<f64>(width);
    this.narrow = allocate<f32>(width);
    this.narrowImage = allocate<f32>(width);
  }

  private findMeans(labels: usize): bool {
    const rows = this.rows;
    const width = this.width;
    memory.fill(this.means, 0, (<usize>(this.classes * width)) << 3);
    memory.fill(this.counts, 0, (<usize>this.classes) << 2);
    for (let row = 0; row < this.count; row++) {
      const label = get<i32>(labels, row);
      if (label < 0) continue;
      set<i32>(this.counts, label, get<i32>(this.counts, label) + 1);
      for (let i = 0; i < width; i += 2) {
        const place = at<f64>(this.means, label * width + i);
        v128.store(place, f64x2.add(v128.load(place), inline.always(loadPair(rows, row * width + i))));
      }
    }
    for (let label = 0; label < this.classes; label++) {
      const count = get<i32>(this.counts, label);
      if (!count) return false;
      for (let i = label * width; i < (label + 1) * width; i++)
        set<f64>(this.means, i, get<f64>(this.means, i) / count);
    }
    return true;
  }

  /** Learns from the rows whose i32 label is not negative. False if a class is absent or nothing varies. */
  fit(labels: usize, shrinkage: f64): bool {
    if (!this.findMeans(labels)) return false;
    const rows = this.rows;
    const width = this.width;
    memory.fill(this.squares, 0, (<usize>width) << 3);
    let trained = 0;
    for (let row = 0; row < this.count; row++) {
      const label = get<i32>(labels, row);
      if (label < 0) continue;
      for (let i = 0; i < width; i += 2) {
        const mean = v128.load(at<f64>(this.means, label * width + i));
        const residual = f64x2.sub(inline.always(loadPair(rows, row * width + i)), mean);
        const place = at<f64>(this.squares, i);
        v128.store(place, f64x2.add(v128.load(place), f64x2.mul(residual, residual)));
        v128.store64_lane(at<f32>(this.residuals, trained * width + i), f32x4.demote_f64x2_zero(residual), 0);
      }
      trained++;
    }
    memory.fill(at<f32>(this.residuals, trained * width), 0, (<usize>((roundUp(trained, 4) - trained) * width)) << 2);
    let trace = 0.0;
    let varying = 0;
    for (let i = 0; i < width; i++) {
      trace += get<f64>(this.squares, i);
      varying += <i32>(get<f64>(this.squares, i) > 0);
    }
    const df = <f64>(trained - this.classes);
    this.trained = trained;
    this.covarianceWeight = (1.0 - shrinkage) / df;
    this.ridge = (shrinkage * trace) / df / <f64>varying;
    return varying > 0 && trace < Infinity;
  }

  /** Adds what four residual rows, from `first`, make of the direction. */
  private addFourRows(first: usize): void {
    const bytes = (<usize>this.width) << 2;
    const second = first + bytes;
    const third = second + bytes;
    const fourth = third + bytes;
    const narrow = this.narrow;
    const image = this.narrowImage;
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let i: usize = 0; i < bytes; i += 16) {
      const values = v128.load(narrow + i);
      a = f32x4.add(a, f32x4.mul(values, v128.load(first + i)));
      b = f32x4.add(b, f32x4.mul(values, v128.load(second + i)));
      c = f32x4.add(c, f32x4.mul(values, v128.load(third + i)));
      d = f32x4.add(d, f32x4.mul(values, v128.load(fourth + i)));
    }
    a = f32x4.splat(inline.always(sumOfLanes(a)));
    b = f32x4.splat(inline.always(sumOfLanes(b)));
    c = f32x4.splat(inline.always(sumOfLanes(c)));
    d = f32x4.splat(inline.always(sumOfLanes(d)));
    for (let i: usize = 0; i < bytes; i += 16) {
      const upper = f32x4.add(f32x4.mul(a, v128.load(first + i)), f32x4.mul(b, v128.load(second + i)));
      const lower = f32x4.add(f32x4.mul(c, v128.load(third + i)), f32x4.mul(d, v128.load(fourth + i)));
      v128.store(image + i, f32x4.add(v128.load(image + i), f32x4.add(upper, lower)));
    }
  }

  /** The shrunk covariance times the direction, which is scaled on the way so that f32 cannot overflow. */
  private multiply(): void {
    const width = this.width;
    const scale = 1.0 / Math.sqrt(dot(this.direction, this.direction, width) * this.ridge);
    for (let i = 0; i < width; i++) set<f32>(this.narrow, i, <f32>(scale * get<f64>(this.direction, i)));
    memory.fill(this.narrowImage, 0, (<usize>width) << 2);
    for (let row = 0; row < this.trained; row += 4) this.addFourRows(at<f32>(this.residuals, row * width));
    const weight = this.covarianceWeight / scale;
    for (let i = 0; i < width; i++) {
      set<f64>(this.image, i, weight * <f64>get<f32>(this.narrowImage, i) + this.ridge * get<f64>(this.direction, i));
    }
  }

  /** The inverse covariance times a weighted sum of the class means, as f64. False if it did not converge. */
  solve(contrast: usize, weights: usize): bool {
    const width = this.width;
    const remainder = this.remainder;
    const direction = this.direction;
    memory.fill(weights, 0, (<usize>width) << 3);
    memory.fill(remainder, 0, (<usize>width) << 3);
    for (let label = 0; label < this.classes; label++) {
      addScaled(remainder, at<f64>(this.means, label * width), get<f64>(contrast, label), width);
    }
    for (let i = 0; i < width; i++) if (get<f64>(this.squares, i) === 0) set<f64>(remainder, i, 0);
    memory.copy(direction, remainder, (<usize>width) << 3);
    let left = dot(remainder, remainder, width);
    const goal = left * TOLERANCE;
    for (let step = 0; step < MOST_STEPS && left > goal; step++) {
      this.multiply();
      const stride = left / dot(direction, this.image, width);
      addScaled(weights, direction, stride, width);
      addScaled(remainder, this.image, -stride, width);
      const next = dot(remainder, remainder, width);
      const carried = next / left;
      for (let i = 0; i < width; i++) set<f64>(direction, i, get<f64>(remainder, i) + carried * get<f64>(direction, i));
      left = next;
    }
    return left <= goal;
  }

  project(weights: usize, row: i32): f64 {
    const start = at<f32>(this.rows, row * this.width);
    let sums = f64x2.splat(0);
    for (let i = 0; i < this.width; i += 2) {
      const values = inline.always(loadPair(start, i));
      sums = f64x2.add(sums, f64x2.mul(values, v128.load(at<f64>(weights, i))));
    }
    return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
  }
}
