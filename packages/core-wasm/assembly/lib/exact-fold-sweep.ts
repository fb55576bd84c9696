import { allocate, get } from "./arrays";
import { FoldProducts, ROW_BYTES } from "./fold-products";
import { Folds } from "./folds";
import { Regions } from "./regions";
import { Residuals } from "./residuals";
import { above } from "./strength";

/** A feature is constant in training when less than this share of its sum of squares is left there. */
const LEAST_SHARE: f64 = 1e-10;

function scaledFour(products: usize, scales: usize): v128 {
  const low = f32x4.demote_f64x2_zero(f64x2.mul(v128.load(products), v128.load(scales)));
  const high = f32x4.demote_f64x2_zero(f64x2.mul(v128.load(products, 16), v128.load(scales, 16)));
  return f32x4.shuffle(low, high, 0, 1, 4, 5);
}

/** Offers `Regions` every feature's training correlation with one score in every fold, in full precision. */
@unmanaged
export class ExactFoldSweep {
  private products: FoldProducts<f64>;
  private weights: usize;
  private scales: usize;
  private line: usize = allocate<f32>(8);

  constructor(
    private residuals: Residuals<f64>,
    private folds: Folds,
    private regions: Regions,
    basis: usize,
    score: usize,
  ) {
    const products = new FoldProducts<f64>(folds, basis, false);
    this.products = products;
    this.scales = allocate<f64>(8 * folds.count);
    this.weights = allocate<f64>(products.entries);
    products.weigh(score, 0, this.weights);
  }

  private choose(firstFeature: i32, firstColumn: i32): void {
    const regions = this.regions;
    const line = this.line;
    const tail = regions.tail;
    const loaded = (1 << min(8, this.residuals.tile.features - firstColumn)) - 1;
    let products = this.products.products();
    let scales = this.scales;
    for (let fold = 0, count = this.folds.count; fold < count; fold++, products += ROW_BYTES, scales += ROW_BYTES) {
      v128.store(line, inline.always(scaledFour(products, scales)));
      v128.store(line, inline.always(scaledFour(products + 32, scales + 32)), 16);
      const bar = f32x4.splat(get<f32>(regions.bars, fold));
      for (let bits = inline.always(above(line, tail, bar, bar)) & loaded; bits; bits &= bits - 1) {
        const column = firstColumn + ctz(bits);
        const r = get<f32>(line, ctz(bits));
        if (regions.offer(0, fold, firstFeature + column, r)) {
          regions.add(fold, firstFeature + column, column, regions.isNegative(r));
        }
      }
    }
  }

  sweep(firstFeature: i32): void {
    const residuals = this.residuals;
    const products = this.products;
    this.regions.prepare();
    for (let first = 0; first < residuals.tile.features; first += 8) {
      if (first % 16 === 0) residuals.find(first);
      residuals.copyStrip(first, products.block);
      products.findScales(LEAST_SHARE, this.scales);
      products.multiply(this.weights);
      this.choose(firstFeature, first);
    }
  }
}
