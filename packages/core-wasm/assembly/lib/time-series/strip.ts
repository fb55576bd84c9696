// A strip is rows of 16 f32 features, so that one run of them stays in the first-level cache.
import { at } from "../arrays";

export const STRIP: i32 = 16;
export const ROW_BYTES: usize = 64;

export function rowOf(strip: usize, row: i32): usize {
  return strip + <usize>row * ROW_BYTES;
}

/** target += matrix × source, for an f32 matrix of `rows` by `depth` that is stored row by row. */
export function addProduct(target: usize, matrix: usize, rows: i32, depth: i32, source: usize): void {
  for (let row = 0; row < rows; row += 2) {
    // An odd last row is worked out twice over.
    const next = min(row + 1, rows - 1);
    const upper = rowOf(target, row);
    const lower = rowOf(target, next);
    let a0 = v128.load(upper);
    let a1 = v128.load(upper, 16);
    let a2 = v128.load(upper, 32);
    let a3 = v128.load(upper, 48);
    let b0 = v128.load(lower);
    let b1 = v128.load(lower, 16);
    let b2 = v128.load(lower, 32);
    let b3 = v128.load(lower, 48);
    let upperWeight = at<f32>(matrix, row * depth);
    let lowerWeight = at<f32>(matrix, next * depth);
    for (let line = source, end = rowOf(source, depth); line < end; line += ROW_BYTES) {
      const a = v128.load32_splat(upperWeight);
      const b = v128.load32_splat(lowerWeight);
      let values = v128.load(line);
      a0 = f32x4.add(a0, f32x4.mul(a, values));
      b0 = f32x4.add(b0, f32x4.mul(b, values));
      values = v128.load(line, 16);
      a1 = f32x4.add(a1, f32x4.mul(a, values));
      b1 = f32x4.add(b1, f32x4.mul(b, values));
      values = v128.load(line, 32);
      a2 = f32x4.add(a2, f32x4.mul(a, values));
      b2 = f32x4.add(b2, f32x4.mul(b, values));
      values = v128.load(line, 48);
      a3 = f32x4.add(a3, f32x4.mul(a, values));
      b3 = f32x4.add(b3, f32x4.mul(b, values));
      upperWeight += 4;
      lowerWeight += 4;
    }
    v128.store(upper, a0);
    v128.store(upper, a1, 16);
    v128.store(upper, a2, 32);
    v128.store(upper, a3, 48);
    v128.store(lower, b0);
    v128.store(lower, b1, 16);
    v128.store(lower, b2, 32);
    v128.store(lower, b3, 48);
  }
}

/** Orthonormal columns over time, laid out for both of the products that remove them. */
@unmanaged
export class Basis {
  private readonly forward: usize;
  private readonly backward: usize;

  /** `columns` are f64, one after another. */
  constructor(
    columns: usize,
    readonly count: i32,
    readonly times: i32,
  ) {
    this.forward = heap.alloc((<usize>(count * times)) << 2);
    this.backward = heap.alloc((<usize>(count * times)) << 2);
    for (let column = 0; column < count; column++) {
      for (let time = 0; time < times; time++) {
        const value = <f32>load<f64>(at<f64>(columns, column * times + time));
        store<f32>(at<f32>(this.forward, column * times + time), value);
        store<f32>(at<f32>(this.backward, time * count + column), -value);
      }
    }
  }

  project(strip: usize, coefficients: usize): void {
    memory.fill(coefficients, 0, <usize>this.count * ROW_BYTES);
    addProduct(coefficients, this.forward, this.count, this.times, strip);
  }

  remove(strip: usize, coefficients: usize): void {
    this.project(strip, coefficients);
    addProduct(strip, this.backward, this.times, this.count, coefficients);
  }
}
