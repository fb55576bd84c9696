import { allocate, at, get, set } from "./arrays";
import { NullSummary } from "./null-summary";
import { Panel } from "./panel";
import { Residuals } from "./residuals";
import { signBits, strengths } from "./strength";

/** This many products with each half stay in the nearest cache. */
const RUN_PRODUCTS: i32 = 2048;
/** Keeps a bound from being passed by rounding alone. */
const SLACK: f32 = 1e-6;

function leastOf(values: usize, count: i32): f32 {
  let four = v128.load(values);
  for (const end = at<f32>(values, count); values < end; values += 64) {
    const low = f32x4.pmin(v128.load(values), v128.load(values, 16));
    four = f32x4.pmin(four, f32x4.pmin(low, f32x4.pmin(v128.load(values, 32), v128.load(values, 48))));
  }
  const two = f32x4.pmin(four, f32x4.shuffle(four, four, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmin(two, f32x4.shuffle(two, two, 1, 0, 3, 2)), 0);
}

function fourAbove(values: usize, added: v128, reach: v128, bars: usize, tail: i32): v128 {
  return f32x4.gt(f32x4.add(strengths(f32x4.add(v128.load(values), added), tail), reach), v128.load(bars));
}

/** A bit for each value whose sum with `added` has a strength within `reach` of beating its bar. */
function sumsAbove(values: usize, count: i32, added: v128, reach: v128, bars: usize, tail: i32): i32 {
  let bits = 0;
  for (let first = 0; first < count; first += 16, values += 64, bars += 64) {
    const a = inline.always(fourAbove(values, added, reach, bars, tail));
    const b = inline.always(fourAbove(values + 16, added, reach, bars + 16, tail));
    const c = inline.always(fourAbove(values + 32, added, reach, bars + 32, tail));
    const d = inline.always(fourAbove(values + 48, added, reach, bars + 48, tail));
    bits |= inline.always(signBits(a, b, c, d)) << first;
  }
  return bits;
}

/**
 * Passes blocks of crossed draws over tiles. Draw (i, j) of a block joins the i-th rearrangement of one half of the
 * people with the j-th of the other, so its product is the sum of two half-products. The extremes over i and j
 * bound a whole block, those over j bound a row of it, and few of either come near anything that is kept.
 */
@unmanaged
export class CrossedSweep {
  private blocks: i32;
  /** Features in a run. It is not a power of two, so that lines do not share cache sets. */
  private run: i32;
  private firstHalf: Panel;
  private secondHalf: Panel;
  /** Per draw: what its product is multiplied by, and what that product must beat to matter. Per row: the least bar. */
  private scales: usize;
  private bars: usize;
  private rowBars: usize;
  /** For a block: each half-probe's product with each covariate. */
  private parts: usize;
  private lines: usize = allocate<f32>(2 * RUN_PRODUCTS);
  /** For a run: the extremes of each feature's products with the second half, and the features worth trying. */
  private spans: usize;
  private listed: usize;
  private turned: usize;

  /** `members` lists the `firstCount` people of one half and then the others. `side` is 16 or 32. */
  constructor(
    private residuals: Residuals<f32>,
    private summary: NullSummary,
    members: usize,
    firstCount: i32,
    private side: i32,
  ) {
    const blocks = summary.draws / (side * side);
    const run = RUN_PRODUCTS / side - 8;
    this.blocks = blocks;
    this.run = run;
    this.spans = allocate<f32>(2 * run);
    this.listed = allocate<i32>(run + 1);
    this.turned = allocate<f32>(2 * side);
    this.scales = allocate<f32>(summary.draws);
    this.bars = allocate<f32>(summary.draws);
    this.rowBars = allocate<f32>(blocks * side);
    this.parts = allocate<f64>(2 * side * residuals.fit.rank);
    this.firstHalf = new Panel(residuals, blocks * side, firstCount, members);
    this.secondHalf = new Panel(
      residuals,
      blocks * side,
      residuals.tile.people - firstCount,
      at<i32>(members, firstCount),
    );
  }

  /** `probes` are `side` unit vectors over everyone. */
  setBlock(block: i32, probes: usize): void {
    const side = this.side;
    const people = this.residuals.tile.people;
    const fit = this.residuals.fit;
    const parts = this.parts;
    for (let i = 0; i < side; i++) {
      const probe = at<f64>(probes, i * people);
      this.firstHalf.setProbe(block * side + i, probe);
      this.secondHalf.setProbe(block * side + i, probe);
      for (let k = 0; k < fit.rank; k++) {
        const column = at<f64>(fit.readers, k * people);
        set<f64>(parts, i * fit.rank + k, this.firstHalf.dotAmong(probe, column));
        set<f64>(parts, (side + i) * fit.rank + k, this.secondHalf.dotAmong(probe, column));
      }
    }
    for (let i = 0, draw = block * side * side; i < side; i++) {
      for (let j = 0; j < side; j++, draw++) {
        // The covariates are removed from a draw's probe again, which shortens it.
        let left: f64 = 1;
        for (let k = 0; k < fit.rank; k++) {
          const part = get<f64>(parts, i * fit.rank + k) + get<f64>(parts, (side + j) * fit.rank + k);
          left -= part * part;
        }
        set<f32>(this.scales, draw, left > 1e-9 ? <f32>(1.0 / sqrt(left)) : 0);
        this.setBar(draw);
      }
    }
  }

  private setBar(draw: i32): void {
    const scale = get<f32>(this.scales, draw);
    const bar = this.summary.bar(draw);
    set<f32>(this.bars, draw, scale ? bar / scale - SLACK : bar < 0 ? -2 : 2);
  }

  /** Bars only rise, so the least of them may lag without harm. */
  private findLeastBars(block: i32): f32 {
    const side = this.side;
    const rowBars = at<f32>(this.rowBars, block * side);
    for (let i = 0; i < side; i++) set<f32>(rowBars, i, leastOf(at<f32>(this.bars, (block * side + i) * side), side));
    return leastOf(rowBars, side);
  }

  /** Tries one feature, whose products with each half stand in `turned`, in a block's draws. */
  private tryFeature(block: i32, feature: i32, turned: usize, middle: v128, reach: v128): void {
    const side = this.side;
    const summary = this.summary;
    const tail = summary.tail;
    const others = at<f32>(turned, side);
    const rowBars = at<f32>(this.rowBars, block * side);
    for (let rows = inline.always(sumsAbove(turned, side, middle, reach, rowBars, tail)); rows; rows &= rows - 1) {
      const own = get<f32>(turned, ctz(rows));
      const firstDraw = (block * side + ctz(rows)) * side;
      const bars = at<f32>(this.bars, firstDraw);
      for (
        let js = inline.always(sumsAbove(others, side, f32x4.splat(own), f32x4.splat(0), bars, tail));
        js;
        js &= js - 1
      ) {
        const draw = firstDraw + ctz(js);
        const r = (own + get<f32>(others, ctz(js))) * get<f32>(this.scales, draw);
        if (summary.addFeature(draw, feature, r)) this.setBar(draw);
      }
    }
  }

  private scan(block: i32, columns: i32, features: i32, firstFeature: i32): void {
    const side = this.side;
    const run = this.run;
    const tail = this.summary.tail;
    const lineBytes = (<usize>columns) << 2;
    const halfBytes = <usize>side * lineBytes;
    const least = f32x4.splat(this.findLeastBars(block));
    const spans = this.spans;
    const listed = this.listed;
    let count = 0;
    for (let first = 0; first < features; first += 4) {
      let line = at<f32>(this.lines, first);
      let ownHigh = v128.load(line);
      let ownLow = ownHigh;
      let high = v128.load(line + halfBytes);
      let low = high;
      for (let i = 1; i < side; i++) {
        line += lineBytes;
        const own = v128.load(line);
        const other = v128.load(line + halfBytes);
        ownHigh = f32x4.pmax(ownHigh, own);
        ownLow = f32x4.pmin(ownLow, own);
        high = f32x4.pmax(high, other);
        low = f32x4.pmin(low, other);
      }
      const strongest = f32x4.pmax(strengths(f32x4.add(ownHigh, high), tail), strengths(f32x4.add(ownLow, low), tail));
      v128.store(at<f32>(spans, first), tail < 0 ? low : high);
      v128.store(at<f32>(spans, run + first), tail > 0 ? high : low);
      // Listing without a branch spares a wrong guess for each feature that passes.
      const passing = i32x4.bitmask(f32x4.gt(strongest, least));
      for (let lane = 0; lane < 4; lane++) {
        set<i32>(listed, count, first + lane);
        count += (passing >> lane) & 1;
      }
    }
    const turned = this.turned;
    for (let next = 0; next < count && get<i32>(listed, next) < features; next++) {
      const column = get<i32>(listed, next);
      let from = at<f32>(this.lines, column);
      for (let i = 0; i < 2 * side; i += 4, from += 4 * lineBytes) {
        const pair = v128.load32_lane(from + lineBytes, v128.load32_zero(from), 1);
        const three = v128.load32_lane(from + 2 * lineBytes, pair, 2);
        v128.store(at<f32>(turned, i), v128.load32_lane(from + 3 * lineBytes, three, 3));
      }
      const high = v128.load32_splat(at<f32>(spans, column));
      const middle = f32x4.mul(f32x4.add(high, v128.load32_splat(at<f32>(spans, run + column))), f32x4.splat(0.5));
      this.tryFeature(block, firstFeature + column, turned, middle, f32x4.sub(high, middle));
    }
  }

  private multiply(half: Panel, block: i32, first: i32, columns: i32, lines: usize): void {
    const side = this.side;
    for (let i = 0; i < side; i += 4) half.multiply(block * side + i, first, columns, at<f32>(lines, i * columns));
  }

  sweep(firstFeature: i32): void {
    const side = this.side;
    const run = this.run;
    const tile = this.residuals.tile;
    for (let first = 0; first < tile.features; first = this.residuals.end) {
      this.residuals.find(first);
      this.firstHalf.pack();
      this.secondHalf.pack();
    }
    for (let first = 0; first < tile.features; first += run) {
      const columns = min(run, tile.columns - first);
      for (let block = 0; block < this.blocks; block++) {
        this.multiply(this.firstHalf, block, first, columns, this.lines);
        this.multiply(this.secondHalf, block, first, columns, at<f32>(this.lines, side * columns));
        this.scan(block, columns, min(run, tile.features - first), firstFeature + first);
      }
    }
  }
}
