import { allocate, at, get, roundUp, set } from "../arrays";

function total(lanes: v128): f64 {
  const low = <f64>f32x4.extract_lane(lanes, 0) + <f64>f32x4.extract_lane(lanes, 1);
  return low + <f64>f32x4.extract_lane(lanes, 2) + <f64>f32x4.extract_lane(lanes, 3);
}

/**
 * The trials, in groups that share a person, a session and a condition. The rest of the sampler sees a group only
 * as a weight, a weighted mean and the weighted squares about it. A trial is kept as its f32 distance from its
 * group's plain mean, and each group is padded to whole vectors.
 */
@unmanaged
export class Trials {
  count: i32 = 0;
  padded: i32;
  weights: usize;
  means: usize;
  squares: usize;
  /** One f32 per trial: first its squared standardised residual, then its gamma draw. */
  scratch: usize;
  private plainMeans: usize;
  private starts: usize;
  private offsets: usize;
  /** All ones for a trial, zero for padding. */
  private masks: usize;

  /** `counts` is i32 per group, and `values` holds the groups' f64 trials end to end. */
  constructor(groups: i32, counts: usize, values: usize) {
    const starts = allocate<i32>(groups + 1);
    for (let group = 0; group < groups; group++) {
      set<i32>(starts, group + 1, get<i32>(starts, group) + roundUp(get<i32>(counts, group), 4));
    }
    const padded = roundUp(get<i32>(starts, groups), 16);
    this.starts = starts;
    this.padded = padded;
    this.weights = allocate<f64>(groups);
    this.means = allocate<f64>(groups);
    this.squares = allocate<f64>(groups);
    this.plainMeans = allocate<f64>(groups);
    this.scratch = allocate<f32>(padded);
    this.offsets = allocate<f32>(padded);
    this.masks = allocate<i32>(padded);
    for (let group = 0; group < groups; group++) this.add(group, at<f64>(values, this.count), get<i32>(counts, group));
  }

  private add(group: i32, values: usize, count: i32): void {
    if (count === 0) return;
    let sum = 0.0;
    for (let i = 0; i < count; i++) sum += get<f64>(values, i);
    const mean = sum / <f64>count;
    const start = get<i32>(this.starts, group);
    let squares = 0.0;
    for (let i = 0; i < count; i++) {
      const offset = get<f64>(values, i) - mean;
      squares += offset * offset;
      set<f32>(this.offsets, start + i, <f32>offset);
      set<i32>(this.masks, start + i, -1);
    }
    this.count += count;
    set<f64>(this.weights, group, <f64>count);
    set<f64>(this.means, group, mean);
    set<f64>(this.plainMeans, group, mean);
    set<f64>(this.squares, group, squares);
  }

  /** Zeroes what follows the last group, which gamma draws overwrite. */
  clearPadding(groups: i32): void {
    const end = get<i32>(this.starts, groups);
    memory.fill(at<f32>(this.scratch, end), 0, <usize>(this.padded - end) * 4);
  }

  standardise(group: i32, fitted: f64, precision: f64): void {
    const shift = f32x4.splat(<f32>(fitted - get<f64>(this.plainMeans, group)));
    const precisions = f32x4.splat(<f32>precision);
    const offsets = this.offsets;
    const masks = this.masks;
    const scratch = this.scratch;
    const end = <usize>get<i32>(this.starts, group + 1) * 4;
    for (let byte = <usize>get<i32>(this.starts, group) * 4; byte < end; byte += 16) {
      const residual = v128.and(f32x4.sub(v128.load(offsets + byte), shift), v128.load(masks + byte));
      v128.store(scratch + byte, f32x4.mul(f32x4.mul(residual, residual), precisions));
    }
  }

  /** Σ log(1 + factor·z²) over the standardised residuals, as one product whose exponent is set aside as it grows. */
  logProduct(factor: f64): f64 {
    const factors = f32x4.splat(<f32>factor);
    const ones = f32x4.splat(1);
    const fraction = i32x4.splat(0x7fffff);
    let exponents = i32x4.splat(0);
    let mantissas = ones;
    const end = at<f32>(this.scratch, this.padded);
    for (let place = this.scratch; place < end; place += 64) {
      const a = f32x4.add(ones, f32x4.mul(factors, v128.load(place)));
      const b = f32x4.add(ones, f32x4.mul(factors, v128.load(place, 16)));
      const c = f32x4.add(ones, f32x4.mul(factors, v128.load(place, 32)));
      const d = f32x4.add(ones, f32x4.mul(factors, v128.load(place, 48)));
      const product = f32x4.mul(mantissas, f32x4.mul(f32x4.mul(a, b), f32x4.mul(c, d)));
      exponents = i32x4.add(exponents, i32x4.shr_u(product, 23));
      mantissas = v128.or(v128.and(product, fraction), ones);
    }
    const low = <f64>i32x4.extract_lane(exponents, 0) + <f64>i32x4.extract_lane(exponents, 1);
    const high = <f64>i32x4.extract_lane(exponents, 2) + <f64>i32x4.extract_lane(exponents, 3);
    const halves = f32x4.mul(mantissas, v128.shuffle<f32>(mantissas, mantissas, 2, 3, 0, 1));
    const rest = <f64>f32x4.extract_lane(halves, 0) * <f64>f32x4.extract_lane(halves, 1);
    return (low + high - 127.0 * <f64>(this.padded >> 2)) * Math.LN2 + Math.log(rest);
  }

  /** Weighs each trial by its gamma draw over (df + z²)/2, which makes Student noise normal. */
  reweigh(group: i32, fitted: f64, precision: f64, df: f64): void {
    const start = <usize>get<i32>(this.starts, group) * 4;
    const end = <usize>get<i32>(this.starts, group + 1) * 4;
    if (start === end) return;
    const shift = f32x4.splat(<f32>(fitted - get<f64>(this.plainMeans, group)));
    const halfPrecision = f32x4.splat(<f32>(0.5 * precision));
    const halfDf = f32x4.splat(<f32>(0.5 * df));
    const offsets = this.offsets;
    const masks = this.masks;
    const scratch = this.scratch;
    let weights = f32x4.splat(0);
    let sums = weights;
    let squares = weights;
    for (let byte = start; byte < end; byte += 16) {
      const residual = f32x4.sub(v128.load(offsets + byte), shift);
      const square = f32x4.mul(residual, residual);
      const rate = f32x4.add(halfDf, f32x4.mul(square, halfPrecision));
      const weight = f32x4.div(v128.and(v128.load(scratch + byte), v128.load(masks + byte)), rate);
      weights = f32x4.add(weights, weight);
      sums = f32x4.add(sums, f32x4.mul(weight, residual));
      squares = f32x4.add(squares, f32x4.mul(weight, square));
    }
    const weight = total(weights);
    const step = total(sums) / weight;
    set<f64>(this.weights, group, weight);
    set<f64>(this.means, group, fitted + step);
    set<f64>(this.squares, group, max(0.0, total(squares) - weight * step * step));
  }
}
