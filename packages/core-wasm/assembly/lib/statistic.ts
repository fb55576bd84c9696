import { allocate, at, get, narrowed } from "./arrays";
import { Residuals } from "./residuals";

/**
 * Turns a draw's products into one number per feature on the scale of r, whatever the test.
 *
 * With one probe that is the product itself. With several `terms` it is the root of their summed squares. With
 * variance weights there are two probes for each column of the design, a then b, and the weighted residual sum of
 * squares is Σ (weight × residual)² − Σ scale × a × b.
 */
@unmanaged
export class Statistic<T> {
  private squares: usize;

  constructor(
    public residuals: Residuals<T>,
    public probes: i32,
    private terms: i32,
    /** One per person, or 0 when variances are pooled. */
    private weights: usize,
    private scales: usize,
  ) {
    this.squares = allocate<f32>(residuals.tile.width);
    if (weights) this.weights = narrowed<T>(weights, residuals.tile.people);
  }

  /** Finds the residuals from this feature on. */
  prepare(first: i32): void {
    this.residuals.find(first);
    if (this.weights) this.residuals.sumWith(this.weights, true, this.squares);
  }

  /** `lines` holds one line of products for each probe. The statistic replaces the first. */
  combine(lines: usize): void {
    if (this.probes === 1) return;
    const columns = this.residuals.tile.columns;
    const pairs = this.weights ? this.probes >> 1 : 0;
    const signBit = i32x4.splat(this.terms === 1 ? i32.MIN_VALUE : 0);
    for (let feature = 0; feature < columns; feature += 4) {
      const first = at<f32>(lines, feature);
      let explained = f32x4.splat(0);
      for (let j = 0; j < this.terms; j++) {
        const product = v128.load(at<f32>(first, j * columns));
        explained = f32x4.add(explained, f32x4.mul(product, product));
      }
      if (pairs) {
        let left = v128.load(at<f32>(this.squares, feature));
        for (let j = 0; j < pairs; j++) {
          const both = f32x4.mul(
            v128.load(at<f32>(first, j * columns)),
            v128.load(at<f32>(first, (pairs + j) * columns)),
          );
          left = f32x4.sub(left, f32x4.mul(both, f32x4.splat(get<f32>(this.scales, j))));
        }
        explained = f32x4.div(explained, f32x4.add(explained, f32x4.pmax(left, f32x4.splat(1e-7))));
      }
      v128.store(first, v128.or(f32x4.sqrt(explained), v128.and(v128.load(first), signBit)));
    }
  }
}
