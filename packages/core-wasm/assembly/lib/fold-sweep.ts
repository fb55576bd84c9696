import { allocate, at, get, roundUp, set } from "./arrays";
import { Folds } from "./folds";
import { packColumn, packRow, paddedPeople, product4x8 } from "./product-4x8";
import { Regions } from "./regions";
import { above, largestStrength, strengthOf } from "./strength";
import { Tile } from "./tile";
import { flip, WeightedFit } from "./weighted-fit";

// A feature is constant in training when less than this share of its sum of squares is left there. The 16-bit
// products cannot resolve as small a share as the exact ones.
const LEAST_EXACT_SHARE: f64 = 1e-10;
const LEAST_ROUNDED_SHARE: f64 = 1e-4;

/** Finds every feature's training correlation in every fold, for a batch of draws, and offers it to `Regions`. */
@unmanaged
export class FoldSweep {
  /** Folds rounded up to whole strips: draw d owns the slots from d × stride. */
  stride: i32;
  private scales: usize;
  private lines: usize;
  private spare: usize;
  /** Exact: each fold's probe. Otherwise each draw's panel of them, and its whole-sample probe as a row. */
  private probes: usize;
  private drawRows: usize = 0;
  private featureRows: usize = 0;
  private copied: usize = 0;
  private screens: usize = 0;
  private candidates: usize = 0;
  private addresses: usize = allocate<usize>(4);
  /**
   * A feature is tried in the folds if its whole-sample strength beats slope × bar − margin. That bar is the whole
   * sample's, which rises as features are seen, or `leastBar` if higher.
   */
  leastBar: f32 = -2;
  slope: f32 = 0;
  margin: f32 = 2;

  constructor(
    private tile: Tile,
    private folds: Folds,
    public regions: Regions,
    private draws: i32,
    private cuts: usize,
    private tail: i32,
    public fit: WeightedFit,
    private flips: bool,
    private exact: bool,
  ) {
    const stride = roundUp(folds.count, 8);
    const padded = paddedPeople(tile.people);
    this.stride = stride;
    this.scales = allocate<f32>(tile.width * stride);
    this.lines = allocate<f32>((exact ? tile.width : 4) * stride);
    this.spare = allocate<f64>(tile.people);
    this.probes = exact ? allocate<f64>(folds.count * tile.people) : allocate<i16>(draws * stride * padded);
    for (let slot = 0; slot < draws * stride; slot++)
      set<f32>(regions.bars, slot, slot % stride < folds.count ? -2 : 2);
    if (!exact) {
      this.drawRows = allocate<i16>(roundUp(draws, 4) * padded);
      this.featureRows = allocate<i16>(tile.width * padded);
      this.copied = allocate<u8>(tile.width);
      this.screens = allocate<f32>(4 * tile.width);
      this.candidates = allocate<i32>(tile.width + 8);
    }
  }

  private panel(draw: i32): usize {
    return at<i16>(this.probes, draw * this.stride * paddedPeople(this.tile.people));
  }

  private row(rows: usize, index: i32): usize {
    return at<i16>(rows, index * paddedPeople(this.tile.people));
  }

  /**
   * Unless exact, the last fold must be the whole sample. `signs`, if not 0, flip people's residual maps, which is the same as flipping the probes.
   */
  setScore(draw: i32, score: usize, signs: usize): void {
    const people = this.tile.people;
    for (let fold = 0; fold < this.folds.count; fold++) {
      this.folds.probe(fold, score, this.exact ? at<f64>(this.probes, fold * people) : this.spare);
      if (signs) flip(this.spare, signs, people);
      if (!this.exact) packColumn(this.panel(draw), fold, this.spare, people);
    }
    if (!this.exact) packRow(this.row(this.drawRows, draw), this.spare, people);
  }

  /** `line` holds one feature's product with each fold's probe. */
  private choose(draw: i32, firstFeature: i32, column: i32, line: usize): void {
    const stride = this.stride;
    const tail = this.tail;
    const regions = this.regions;
    const scales = at<f32>(this.scales, column * stride);
    const bars = at<f32>(regions.bars, draw * stride);
    for (let first = 0; first < stride; first += 64) {
      let bits: u64 = 0;
      for (let fold = first, end = min(first + 64, stride); fold < end; fold += 8) {
        const place = at<f32>(line, fold);
        v128.store(place, f32x4.mul(v128.load(place), v128.load(at<f32>(scales, fold))));
        v128.store(place, f32x4.mul(v128.load(place, 16), v128.load(at<f32>(scales, fold), 16)), 16);
        const bar = at<f32>(bars, fold);
        bits |= (<u64>inline.always(above(place, tail, v128.load(bar), v128.load(bar, 16)))) << (<u64>(fold - first));
      }
      for (; bits; bits &= bits - 1) {
        const fold = first + <i32>ctz(bits);
        const r = get<f32>(line, fold);
        const negative = tail ? tail < 0 : r < 0;
        const cut = get<f32>(this.cuts, fold);
        regions.offer(draw * stride + fold, firstFeature + column, column, strengthOf(r, tail), negative, cut);
      }
    }
  }

  /** Lists the features of the tile that are worth trying in the folds. */
  private screen(draw: i32, line: usize): i32 {
    const whole = this.folds.count - 1;
    let bar = get<f32>(this.regions.bars, draw * this.stride + whole);
    const cut = get<f32>(this.cuts, whole);
    // Below its cut, the whole sample wants only its single best feature.
    if (bar < cut && this.regions.top <= 1) {
      bar = min(cut, max(bar, largestStrength(line, this.tile.features, this.tail) - <f32>1e-6));
    }
    const least = f32x4.splat(min(bar, this.slope * max(bar, this.leastBar) - this.margin));
    const features = this.tile.features;
    const tail = this.tail;
    let count = 0;
    for (let first = 0; first < features; first += 64) {
      let bits: u64 = 0;
      for (let next = first, end = min(first + 64, features); next < end; next += 8) {
        bits |= (<u64>inline.always(above(at<f32>(line, next), tail, least, least))) << (<u64>(next - first));
      }
      for (; bits; bits &= bits - 1) set<i32>(this.candidates, count++, first + <i32>ctz(bits));
    }
    while (count && get<i32>(this.candidates, count - 1) >= features) count--;
    return count;
  }

  private tryCandidates(draw: i32, count: i32, firstFeature: i32): void {
    for (let first = 0; first < count; first += 4) {
      for (let j = 0; j < 4; j++) {
        set<usize>(this.addresses, j, this.featureRow(get<i32>(this.candidates, min(first + j, count - 1))));
      }
      product4x8(this.addresses, this.panel(draw), this.tile.people, this.stride, this.lines);
      for (let j = 0; j < min(4, count - first); j++) {
        this.choose(draw, firstFeature, get<i32>(this.candidates, first + j), at<f32>(this.lines, j * this.stride));
      }
    }
  }

  /** A column of the tile's panel as a row, copied on first use. */
  private featureRow(column: i32): usize {
    const row = this.row(this.featureRows, column);
    if (get<u8>(this.copied, column)) return row;
    const pairs = paddedPeople(this.tile.people) >> 1;
    const from = at<i32>(this.tile.panel, (column & ~7) * pairs + (column & 7));
    for (let pair = 0; pair < pairs; pair++) set<i32>(row, pair, get<i32>(from, pair * 8));
    set<u8>(this.copied, column, 1);
    return row;
  }

  sweep(firstFeature: i32): void {
    const tile = this.tile;
    this.fit.removeFromTile(tile);
    this.regions.prepare();
    this.folds.trainingScales(
      tile,
      this.exact ? LEAST_EXACT_SHARE : LEAST_ROUNDED_SHARE,
      !this.flips,
      this.scales,
      this.stride,
    );
    if (this.exact) {
      tile.exactProducts(this.probes, this.folds.count, this.lines, 1, this.stride);
      for (let column = 0; column < tile.features; column++) {
        this.choose(0, firstFeature, column, at<f32>(this.lines, column * this.stride));
      }
      return;
    }
    tile.packPanel();
    memory.fill(this.copied, 0, <usize>tile.width);
    for (let first = 0; first < this.draws; first += 4) {
      for (let j = 0; j < 4; j++) set<usize>(this.addresses, j, this.row(this.drawRows, first + j));
      product4x8(this.addresses, tile.panel, tile.people, tile.columns, this.screens);
      for (let draw = first; draw < min(first + 4, this.draws); draw++) {
        const count = this.screen(draw, at<f32>(this.screens, (draw - first) * tile.columns));
        this.tryCandidates(draw, count, firstFeature);
      }
    }
  }
}
