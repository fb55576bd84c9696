import { allocate, at, get, set } from "./arrays";
import { NullSummary } from "./null-summary";
import { Panel } from "./panel";
import { Residuals } from "./residuals";
import { signBits, strengths } from "./strength";

/** Rearrangements of each half in a block. */
export const SIDE: i32 = 16;
/** Features whose products stay in the nearest cache. */
const RUN: i32 = 112;
/** Keeps a bound from being passed by rounding alone. */
const SLACK: f32 = 1e-6;

function leastOfSide(values: usize): f32 {
  const low = f32x4.pmin(v128.load(values), v128.load(values, 16));
  const four = f32x4.pmin(low, f32x4.pmin(v128.load(values, 32), v128.load(values, 48)));
  const two = f32x4.pmin(four, f32x4.shuffle(four, four, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmin(two, f32x4.shuffle(two, two, 1, 0, 3, 2)), 0);
}

function fourAbove(values: usize, added: v128, reach: v128, bars: usize, tail: i32): v128 {
  return f32x4.gt(f32x4.add(strengths(f32x4.add(v128.load(values), added), tail), reach), v128.load(bars));
}

/** A bit for each of SIDE values whose sum with `added` has a strength within `reach` of beating its bar. */
function sumsAbove(values: usize, added: v128, reach: v128, bars: usize, tail: i32): i32 {
  return inline.always(
    signBits(
      inline.always(fourAbove(values, added, reach, bars, tail)),
      inline.always(fourAbove(values + 16, added, reach, bars + 16, tail)),
      inline.always(fourAbove(values + 32, added, reach, bars + 32, tail)),
      inline.always(fourAbove(values + 48, added, reach, bars + 48, tail)),
    ),
  );
}

/**
 * Passes blocks of crossed draws over tiles. Draw (i, j) of a block joins the i-th rearrangement of one half of the
 * people with the j-th of the other, so its product is the sum of two half-products. The extremes over i and j
 * bound a whole block, those over j bound a row of it, and few of either come near anything that is kept.
 */
@unmanaged
export class CrossedSweep {
  private blocks: i32;
  private firstHalf: Panel;
  private secondHalf: Panel;
  /** Per draw: what its product is multiplied by, and what that product must beat to matter. Per row: the least bar. */
  private scales: usize;
  private bars: usize;
  private rowBars: usize;
  /** For a block: each half-probe's product with each covariate. */
  private parts: usize;
  private lines: usize = allocate<f32>(2 * SIDE * RUN);
  /** For a run: the extremes of each feature's products with the second half, and the features worth trying. */
  private spans: usize = allocate<f32>(2 * RUN);
  private listed: usize = allocate<i32>(RUN + 1);
  private turned: usize = allocate<f32>(2 * SIDE);

  /** `members` lists the `firstCount` people of one half and then the others. */
  constructor(
    private residuals: Residuals<f32>,
    private summary: NullSummary,
    members: usize,
    firstCount: i32,
  ) {
    const blocks = summary.draws / (SIDE * SIDE);
    this.blocks = blocks;
    this.scales = allocate<f32>(summary.draws);
    this.bars = allocate<f32>(summary.draws);
    this.rowBars = allocate<f32>(blocks * SIDE);
    this.parts = allocate<f64>(2 * SIDE * residuals.fit.rank);
    this.firstHalf = new Panel(residuals, blocks * SIDE, firstCount, members);
    this.secondHalf = new Panel(
      residuals,
      blocks * SIDE,
      residuals.tile.people - firstCount,
      at<i32>(members, firstCount),
    );
  }

  /** `probes` are SIDE unit vectors over everyone. */
  setBlock(block: i32, probes: usize): void {
    const people = this.residuals.tile.people;
    const fit = this.residuals.fit;
    const parts = this.parts;
    for (let i = 0; i < SIDE; i++) {
      const probe = at<f64>(probes, i * people);
      this.firstHalf.setProbe(block * SIDE + i, probe);
      this.secondHalf.setProbe(block * SIDE + i, probe);
      for (let k = 0; k < fit.rank; k++) {
        const column = at<f64>(fit.readers, k * people);
        set<f64>(parts, i * fit.rank + k, this.firstHalf.dotAmong(probe, column));
        set<f64>(parts, (SIDE + i) * fit.rank + k, this.secondHalf.dotAmong(probe, column));
      }
    }
    for (let i = 0, draw = block * SIDE * SIDE; i < SIDE; i++) {
      for (let j = 0; j < SIDE; j++, draw++) {
        // The covariates are removed from a draw's probe again, which shortens it.
        let left: f64 = 1;
        for (let k = 0; k < fit.rank; k++) {
          const part = get<f64>(parts, i * fit.rank + k) + get<f64>(parts, (SIDE + j) * fit.rank + k);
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
    const rowBars = at<f32>(this.rowBars, block * SIDE);
    for (let i = 0; i < SIDE; i++) set<f32>(rowBars, i, leastOfSide(at<f32>(this.bars, (block * SIDE + i) * SIDE)));
    return leastOfSide(rowBars);
  }

  /** Tries one feature, whose SIDE products with each half stand in `turned`, in a block's draws. */
  private tryFeature(block: i32, feature: i32, turned: usize, middle: v128, reach: v128): void {
    const summary = this.summary;
    const tail = summary.tail;
    const others = at<f32>(turned, SIDE);
    const rowBars = at<f32>(this.rowBars, block * SIDE);
    for (let rows = inline.always(sumsAbove(turned, middle, reach, rowBars, tail)); rows; rows &= rows - 1) {
      const own = get<f32>(turned, ctz(rows));
      const firstDraw = (block * SIDE + ctz(rows)) * SIDE;
      const bars = at<f32>(this.bars, firstDraw);
      for (let js = inline.always(sumsAbove(others, f32x4.splat(own), f32x4.splat(0), bars, tail)); js; js &= js - 1) {
        const draw = firstDraw + ctz(js);
        const r = (own + get<f32>(others, ctz(js))) * get<f32>(this.scales, draw);
        if (summary.addFeature(draw, feature, r)) this.setBar(draw);
      }
    }
  }

  private scan(block: i32, columns: i32, features: i32, firstFeature: i32): void {
    const tail = this.summary.tail;
    const lineBytes = (<usize>columns) << 2;
    const halfBytes = <usize>SIDE * lineBytes;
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
      for (let i = 1; i < SIDE; i++) {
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
      v128.store(at<f32>(spans, RUN + first), tail > 0 ? high : low);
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
      for (let i = 0; i < 2 * SIDE; i += 4, from += 4 * lineBytes) {
        const pair = v128.load32_lane(from + lineBytes, v128.load32_zero(from), 1);
        const three = v128.load32_lane(from + 2 * lineBytes, pair, 2);
        v128.store(at<f32>(turned, i), v128.load32_lane(from + 3 * lineBytes, three, 3));
      }
      const high = v128.load32_splat(at<f32>(spans, column));
      const middle = f32x4.mul(f32x4.add(high, v128.load32_splat(at<f32>(spans, RUN + column))), f32x4.splat(0.5));
      this.tryFeature(block, firstFeature + column, turned, middle, f32x4.sub(high, middle));
    }
  }

  private multiply(half: Panel, block: i32, first: i32, columns: i32, lines: usize): void {
    for (let i = 0; i < SIDE; i += 4) half.multiply(block * SIDE + i, first, columns, at<f32>(lines, i * columns));
  }

  sweep(firstFeature: i32): void {
    const tile = this.residuals.tile;
    for (let first = 0; first < tile.features; first = this.residuals.end) {
      this.residuals.find(first);
      this.firstHalf.pack();
      this.secondHalf.pack();
    }
    for (let first = 0; first < tile.features; first += RUN) {
      const columns = min(RUN, tile.columns - first);
      for (let block = 0; block < this.blocks; block++) {
        this.multiply(this.firstHalf, block, first, columns, this.lines);
        this.multiply(this.secondHalf, block, first, columns, at<f32>(this.lines, SIDE * columns));
        this.scan(block, columns, min(RUN, tile.features - first), firstFeature + first);
      }
    }
  }
}
