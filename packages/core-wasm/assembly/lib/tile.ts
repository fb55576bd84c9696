import { allocate, at, roundUp, set } from "./arrays";

/** A run of features for everyone. */
@unmanaged
export class Tile {
  /** Features now loaded, and that number rounded up to 8. */
  features: i32 = 0;
  columns: i32 = 0;
  /** Floats from one person to the next in `raw`: not a power of two, so that people do not share cache sets. */
  stride: i32;
  /** People × stride 32-bit floats, written by the host. */
  raw: usize;

  constructor(
    public people: i32,
    public width: i32,
  ) {
    this.stride = width + 16;
    this.raw = allocate<f32>(people * (width + 16));
  }

  /** The host has written this many features to `raw`. */
  hold(features: i32): void {
    this.features = features;
    this.columns = roundUp(features, 8);
    for (let i = 0; i < this.people; i++) {
      for (let v = features; v & 15; v++) set<f32>(this.raw, i * this.stride + v, 0);
    }
  }

  /** The means of the raw values of four features. */
  meansOfFour(first: i32): v128 {
    let low = f64x2.splat(0);
    let high = low;
    for (let i = 0; i < this.people; i++) {
      const four = at<f32>(this.raw, i * this.stride + first);
      low = f64x2.add(low, f64x2.promote_low_f32x4(v128.load64_zero(four)));
      high = f64x2.add(high, f64x2.promote_low_f32x4(v128.load64_zero(four, 8)));
    }
    const people = f64x2.splat(<f64>this.people);
    const lowMeans = f32x4.demote_f64x2_zero(f64x2.div(low, people));
    return f32x4.shuffle(lowMeans, f32x4.demote_f64x2_zero(f64x2.div(high, people)), 0, 1, 4, 5);
  }
}
