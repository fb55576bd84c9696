// Partial correlations of 8 features in samples that are prefixes of one list of people, so each person is added once.
import { allocate, at, get } from "./arrays";
import { Residuals } from "./residuals";
import { STRIP_BYTES } from "./strips";

/** Bytes of one value for 8 features. */
export const LINE: usize = 32;

/** A residual this small a share of the sum of squares is 32-bit rounding, so the feature is constant in the sample. */
const ROUNDING_SHARE: f32 = 1e-5;
const ROUNDING_PER_PERSON: f32 = 1e-7;

@unmanaged
export class NestedSamples {
  /** The features, [person][8] in f32. */
  strip: usize;
  private people: i32;
  /** For each size: Σx², then Σ x·column for each column, and two spare lines. */
  private sums: usize;
  private sumBytes: usize;

  constructor(
    private residuals: Residuals<f32>,
    /** Columns of the design: the intercept, the covariates, and the score last. */
    public columns: i32,
    /** [column][person] in f32, and readable for one column more. */
    private design: usize,
    public sizes: usize,
    public sizeCount: i32,
  ) {
    const people = residuals.tile.people;
    this.people = people;
    this.strip = (allocate<f32>(people * 8 + 16) + 63) & ~63;
    this.sumBytes = usize(columns + 3) * LINE;
    this.sums = allocate<f32>((columns + 3) * 8 * sizeCount);
  }

  /** Takes 8 of the tile's features. Call it for each 8 in order. */
  hold(first: i32): void {
    if (first % 16 === 0) this.residuals.find(first);
    const low = v128.load(at<f32>(this.residuals.units, first));
    const high = v128.load(at<f32>(this.residuals.units, first), 16);
    let from = this.residuals.column(first);
    for (let to = this.strip, end = to + usize(this.people) * LINE; to < end; to += LINE, from += STRIP_BYTES) {
      v128.store(to, f32x4.mul(v128.load(from), low));
      v128.store(to, f32x4.mul(v128.load(from, 16), high), 16);
    }
  }

  /** Σx², Σx and Σ x·score. */
  private addMoments(picks: usize, sizeCount: i32): void {
    const strip = this.strip;
    const score = at<f32>(this.design, (this.columns - 1) * this.people);
    let squareLow = f32x4.splat(0);
    let squareHigh = squareLow;
    let sumLow = squareLow;
    let sumHigh = squareLow;
    let productLow = squareLow;
    let productHigh = squareLow;
    let next = picks;
    for (let size = 0; size < sizeCount; size++) {
      const end = at<u32>(picks, get<i32>(this.sizes, size));
      // Two people a step halve the loop's overhead and the chain of additions.
      for (const lastPair = end - 4; next < lastPair; next += 8) {
        const one = usize(load<u32>(next));
        const other = usize(load<u32>(next, 4));
        const y = v128.load32_splat(score + (one << 2));
        const otherY = v128.load32_splat(score + (other << 2));
        let a = v128.load(strip + (one << 5));
        let b = v128.load(strip + (other << 5));
        sumLow = f32x4.add(sumLow, f32x4.add(a, b));
        productLow = f32x4.add(productLow, f32x4.add(f32x4.mul(a, y), f32x4.mul(b, otherY)));
        squareLow = f32x4.add(squareLow, f32x4.add(f32x4.mul(a, a), f32x4.mul(b, b)));
        a = v128.load(strip + (one << 5), 16);
        b = v128.load(strip + (other << 5), 16);
        sumHigh = f32x4.add(sumHigh, f32x4.add(a, b));
        productHigh = f32x4.add(productHigh, f32x4.add(f32x4.mul(a, y), f32x4.mul(b, otherY)));
        squareHigh = f32x4.add(squareHigh, f32x4.add(f32x4.mul(a, a), f32x4.mul(b, b)));
      }
      for (; next < end; next += 4) {
        const person = usize(load<u32>(next));
        const y = v128.load32_splat(score + (person << 2));
        const low = v128.load(strip + (person << 5));
        const high = v128.load(strip + (person << 5), 16);
        sumLow = f32x4.add(sumLow, low);
        sumHigh = f32x4.add(sumHigh, high);
        squareLow = f32x4.add(squareLow, f32x4.mul(low, low));
        squareHigh = f32x4.add(squareHigh, f32x4.mul(high, high));
        productLow = f32x4.add(productLow, f32x4.mul(low, y));
        productHigh = f32x4.add(productHigh, f32x4.mul(high, y));
      }
      const out = this.sums + usize(size) * this.sumBytes;
      v128.store(out, squareLow);
      v128.store(out, squareHigh, 16);
      v128.store(out, sumLow, 32);
      v128.store(out, sumHigh, 48);
      v128.store(out + usize(this.columns) * LINE, productLow);
      v128.store(out + usize(this.columns) * LINE, productHigh, 16);
    }
  }

  /** Σ x·column for three columns from `column`. */
  private addCovariates(picks: usize, sizeCount: i32, column: i32): void {
    const strip = this.strip;
    const first = at<f32>(this.design, column * this.people);
    const second = at<f32>(first, this.people);
    const third = at<f32>(second, this.people);
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    let e = a;
    let f = a;
    let next = picks;
    for (let size = 0; size < sizeCount; size++) {
      for (const end = at<u32>(picks, get<i32>(this.sizes, size)); next < end; next += 4) {
        const offset = usize(load<u32>(next)) << 2;
        const low = v128.load(strip + (offset << 3));
        const high = v128.load(strip + (offset << 3), 16);
        let weight = v128.load32_splat(first + offset);
        a = f32x4.add(a, f32x4.mul(low, weight));
        b = f32x4.add(b, f32x4.mul(high, weight));
        weight = v128.load32_splat(second + offset);
        c = f32x4.add(c, f32x4.mul(low, weight));
        d = f32x4.add(d, f32x4.mul(high, weight));
        weight = v128.load32_splat(third + offset);
        e = f32x4.add(e, f32x4.mul(low, weight));
        f = f32x4.add(f, f32x4.mul(high, weight));
      }
      const out = this.sums + usize(size) * this.sumBytes + usize(column + 1) * LINE;
      v128.store(out, a);
      v128.store(out, b, 16);
      v128.store(out, c, 32);
      v128.store(out, d, 48);
      v128.store(out, e, 64);
      v128.store(out, f, 80);
    }
  }

  /**
   * Writes a line of r for each of the first `sizeCount` sizes. `whitening` holds, for each size, the packed lower
   * triangle that makes the design orthonormal in that sample: it refits the covariates there.
   */
  correlate(picks: usize, whitening: usize, sizeCount: i32, out: usize): void {
    const columns = this.columns;
    for (let column = 1; column < columns - 1; column += 3) this.addCovariates(picks, sizeCount, column);
    this.addMoments(picks, sizeCount);
    for (let size = 0; size < sizeCount; size++, out += LINE) {
      const sums = this.sums + usize(size) * this.sumBytes;
      let leftLow = v128.load(sums);
      let leftHigh = v128.load(sums, 16);
      let low = f32x4.splat(0);
      let high = low;
      for (let row = 0; row < columns; row++) {
        leftLow = f32x4.sub(leftLow, f32x4.mul(low, low));
        leftHigh = f32x4.sub(leftHigh, f32x4.mul(high, high));
        low = high = f32x4.splat(0);
        for (let line = sums + LINE, last = line + usize(row) * LINE; line <= last; line += LINE, whitening += 4) {
          const weight = v128.load32_splat(whitening);
          low = f32x4.add(low, f32x4.mul(weight, v128.load(line)));
          high = f32x4.add(high, f32x4.mul(weight, v128.load(line, 16)));
        }
      }
      const rounding = f32x4.splat(ROUNDING_SHARE + ROUNDING_PER_PERSON * f32(get<i32>(this.sizes, size)));
      const variesLow = f32x4.gt(leftLow, f32x4.mul(rounding, v128.load(sums)));
      const variesHigh = f32x4.gt(leftHigh, f32x4.mul(rounding, v128.load(sums, 16)));
      v128.store(out, v128.and(f32x4.div(low, f32x4.sqrt(leftLow)), variesLow));
      v128.store(out, v128.and(f32x4.div(high, f32x4.sqrt(leftHigh)), variesHigh), 16);
    }
  }
}
