// Every distance follows from the conditions' inner products, and those are sums over features. So features can be
// added and taken away, which is how one sphere becomes the next.
//
//   line:     one feature's value in each condition, zero-padded to `stride`
//   feature:  `layers` lines. For crossnobis the sum over runs comes first and each run's line is subtracted.
//   pairs:    the lower triangle row by row: (1,0) (2,0) (2,1) (3,0) ...
import { allocate, at, get, roundUp, set } from "../arrays";
import { addScaledSingles, clearPadding, shiftAndScale } from "./vectors";

/** In the order of the SDK's DISTANCES. */
export enum Distance {
  Correlation,
  Euclidean,
  Squared,
  Crossnobis,
}

/** Lines that wait to be multiplied, on each side. */
const WAITING = 64;
/** A pattern whose variance is this small a share of its squares is constant, to rounding. */
const CONSTANT: f32 = 1e-5;
/** Sums that have been this much larger than what is left of them hold too much rounding, and are made afresh. */
const WORN: f32 = 64.0;

function addEight(out: usize, low: v128, high: v128): void {
  v128.store(out, f32x4.add(v128.load(out), low));
  v128.store(out, f32x4.add(v128.load(out, 16), high), 16);
}

@unmanaged
export class Gram {
  stride: i32;
  features: i32 = 0;
  products: usize;
  /** Correlation distance only: what is taken from each condition before anything is summed, and the sums. */
  levels: usize;
  sums: usize;
  /** Each condition's largest own product since `clear`. */
  peaks: usize;
  own: usize;
  means: usize;
  added: usize;
  removed: usize;
  addedCount: i32 = 0;
  removedCount: i32 = 0;

  constructor(
    public distance: Distance,
    public conditions: i32,
    public layers: i32,
  ) {
    const stride = roundUp(conditions, 8);
    this.stride = stride;
    this.products = allocate<f32>(stride * stride);
    this.levels = allocate<f32>(stride);
    this.sums = allocate<f32>(stride);
    this.peaks = allocate<f32>(stride);
    this.own = allocate<f32>(stride);
    this.means = allocate<f32>(stride);
    this.added = allocate<f32>(WAITING * stride);
    this.removed = allocate<f32>(WAITING * stride);
  }

  /** Starts again from these members of `block`. */
  restart(block: usize, members: usize, count: i32): void {
    const stride = this.stride;
    this.features = this.addedCount = this.removedCount = 0;
    memory.fill(this.products, 0, (stride * stride) << 2);
    memory.fill(this.levels, 0, stride << 2);
    memory.fill(this.sums, 0, stride << 2);
    memory.fill(this.peaks, 0, stride << 2);
    if (this.distance === Distance.Correlation) {
      for (let i = 0; i < count; i++)
        addScaledSingles(this.levels, this.featureAt(block, get<i32>(members, i)), 1, stride);
      shiftAndScale(this.levels, stride, 0, <f32>1.0 / <f32>count, this.levels);
    }
    for (let i = 0; i < count; i++) this.move(block, get<i32>(members, i), true);
  }

  featureAt(block: usize, index: i32): usize {
    return block + ((<usize>index) << 2) * this.layers * this.stride;
  }

  /** Brings a feature in, or takes it out. */
  move(block: usize, index: i32, enters: bool): void {
    const bytes = (<usize>this.stride) << 2;
    const levels = this.levels;
    const sums = this.sums;
    const signs = f32x4.splat(enters ? 1.0 : -1.0);
    let line = this.featureAt(block, index);
    this.features += enters ? 1 : -1;
    for (let layer = 0; layer < this.layers; layer++, line += bytes) {
      const adds = enters === (layer === 0);
      const out = adds ? this.added + bytes * this.addedCount++ : this.removed + bytes * this.removedCount++;
      for (let offset: usize = 0; offset < bytes; offset += 16) {
        const values = f32x4.sub(v128.load(line + offset), v128.load(levels + offset));
        v128.store(out + offset, values);
        v128.store(sums + offset, f32x4.add(v128.load(sums + offset), f32x4.mul(signs, values)));
      }
      if (this.addedCount === WAITING || this.removedCount === WAITING) this.multiply();
    }
  }

  /** Adds the waiting lines' products to the lower triangle, four rows by eight columns at a time. */
  private multiply(): void {
    const bytes = (<usize>this.stride) << 2;
    for (let row: usize = 0; row < (<usize>this.conditions) << 2; row += 16) {
      for (let column: usize = 0; column <= row; column += 32) {
        let low0 = f32x4.splat(0);
        let high0 = low0;
        let low1 = low0;
        let high1 = low0;
        let low2 = low0;
        let high2 = low0;
        let low3 = low0;
        let high3 = low0;
        // Negating after each side leaves added − removed.
        for (let side = 0; side < 2; side++) {
          const lines = side ? this.removed : this.added;
          let across = lines + column;
          let down = lines + row;
          for (const end = down + bytes * (side ? this.removedCount : this.addedCount); down < end; down += bytes) {
            const low = v128.load(across);
            const high = v128.load(across, 16);
            let value = v128.load32_splat(down);
            low0 = f32x4.add(low0, f32x4.mul(low, value));
            high0 = f32x4.add(high0, f32x4.mul(high, value));
            value = v128.load32_splat(down, 4);
            low1 = f32x4.add(low1, f32x4.mul(low, value));
            high1 = f32x4.add(high1, f32x4.mul(high, value));
            value = v128.load32_splat(down, 8);
            low2 = f32x4.add(low2, f32x4.mul(low, value));
            high2 = f32x4.add(high2, f32x4.mul(high, value));
            value = v128.load32_splat(down, 12);
            low3 = f32x4.add(low3, f32x4.mul(low, value));
            high3 = f32x4.add(high3, f32x4.mul(high, value));
            across += bytes;
          }
          low0 = f32x4.neg(low0);
          high0 = f32x4.neg(high0);
          low1 = f32x4.neg(low1);
          high1 = f32x4.neg(high1);
          low2 = f32x4.neg(low2);
          high2 = f32x4.neg(high2);
          low3 = f32x4.neg(low3);
          high3 = f32x4.neg(high3);
        }
        const out = this.products + (row >> 2) * bytes + column;
        inline.always(addEight(out, low0, high0));
        inline.always(addEight(out + bytes, low1, high1));
        inline.always(addEight(out + 2 * bytes, low2, high2));
        inline.always(addEight(out + 3 * bytes, low3, high3));
      }
    }
    this.addedCount = this.removedCount = 0;
  }

  /** Brings the sums up to date. False if they should be made afresh, which helps only after features have left. */
  settle(): bool {
    this.multiply();
    const correlates = this.distance === Distance.Correlation;
    const share = <f32>1.0 / <f32>this.features;
    let isSound = true;
    let total: f32 = 0;
    let peakTotal: f32 = 0;
    for (let i = 0; i < this.conditions; i++) {
      const product = get<f32>(this.products, i * (this.stride + 1));
      const peak = max(get<f32>(this.peaks, i), abs(product));
      const mean = correlates ? get<f32>(this.sums, i) * share : 0;
      const own = product - mean * get<f32>(this.sums, i);
      set<f32>(this.peaks, i, peak);
      set<f32>(this.means, i, mean);
      set<f32>(this.own, i, own);
      if (!(own * WORN > peak)) isSound = false;
      total += abs(own);
      peakTotal += peak;
    }
    return correlates ? isSound : total * WORN > peakTotal;
  }

  /** After `settle`: writes the distances and returns −1, or returns a condition whose pattern is constant. */
  distances(pairs: usize): i32 {
    const conditions = this.conditions;
    const own = this.own;
    const means = this.means;
    const distance = this.distance;
    if (distance === Distance.Correlation) {
      for (let i = 0; i < conditions; i++) {
        if (!(get<f32>(own, i) > CONSTANT * get<f32>(this.peaks, i))) return i;
        set<f32>(own, i, <f32>1.0 / sqrt(get<f32>(own, i)));
      }
    }
    const runs = this.layers - 1;
    const terms = distance === Distance.Crossnobis ? runs * (runs - 1) : 1;
    const scales = f32x4.splat(distance === Distance.Euclidean ? 1.0 : <f32>(1.0 / (<f64>terms * <f64>this.features)));
    const floors = f32x4.splat(distance === Distance.Crossnobis ? -Infinity : 0.0);
    let out = pairs;
    for (let i = 1; i < conditions; i++) {
      const row = at<f32>(this.products, i * this.stride);
      const end = (<usize>i) << 2;
      const ownOfRow = f32x4.splat(get<f32>(own, i));
      if (distance === Distance.Correlation) {
        const sums = f32x4.splat(get<f32>(this.sums, i));
        for (let j: usize = 0; j < end; j += 16) {
          const covariances = f32x4.sub(v128.load(row + j), f32x4.mul(sums, v128.load(means + j)));
          const correlations = f32x4.mul(f32x4.mul(covariances, ownOfRow), v128.load(own + j));
          v128.store(out + j, f32x4.sub(f32x4.splat(1.0), correlations));
        }
      } else {
        for (let j: usize = 0; j < end; j += 16) {
          const shared = v128.load(row + j);
          const squares = f32x4.add(f32x4.sub(ownOfRow, shared), f32x4.sub(v128.load(own + j), shared));
          const values = f32x4.pmax(f32x4.mul(squares, scales), floors);
          v128.store(out + j, distance === Distance.Euclidean ? f32x4.sqrt(values) : values);
        }
      }
      out += end;
    }
    clearPadding(pairs, <i32>((out - pairs) >> 2));
    return -1;
  }
}
