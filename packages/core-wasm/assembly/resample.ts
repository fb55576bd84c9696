// Counts what resamples of a study find, a strip of 8 features at a time.
import { allocate, at, get, set } from "./lib/arrays";
import { LINE, NestedSamples } from "./lib/nested-samples";
import { Residuals } from "./lib/residuals";
import { Tile } from "./lib/tile";
import { WeightedFit } from "./lib/weighted-fit";

/** Lines kept for each size: draws of the opposite sign, Σr and Σr². */
const SIZE_LINES = 3;
/** And for each threshold: draws that pass, those with the same sign, and those over 1.5, 2 and 3 times the study's r. */
const CUT_LINES = 5;
/** Totals for each size: opposite signs where the study's r is positive, and negative; Σ of r's SD; Σr². */
const SIZE_TOTALS = 4;
/** And for each threshold: passes in the study's hits, passes outside them, hits that passed again, 3 inflation rates. */
const CUT_TOTALS = 6;

/** Lists of people, each with its own whitening and critical r for every size. */
@unmanaged
class Draws {
  constructor(
    public count: i32,
    public sizeCount: i32,
    public cutCount: i32,
    private picks: usize,
    private whitening: usize,
    private cuts: usize,
  ) {}

  correlate(samples: NestedSamples, draw: i32, out: usize): void {
    const longest = get<i32>(samples.sizes, this.sizeCount - 1);
    const triangle = (samples.columns * (samples.columns + 1)) / 2;
    const whitening = at<f32>(this.whitening, draw * this.sizeCount * triangle);
    samples.correlate(at<u32>(this.picks, draw * longest), whitening, this.sizeCount, out);
  }

  cutsOf(draw: i32): usize {
    return at<f32>(this.cuts, draw * this.sizeCount * this.cutCount);
  }
}

export function createSamples(
  tile: Tile,
  fit: WeightedFit,
  columns: i32,
  design: usize,
  sizes: usize,
  sizeCount: i32,
): NestedSamples {
  return new NestedSamples(new Residuals<f32>(tile, fit), columns, design, sizes, sizeCount);
}

export function createDraws(count: i32, sizes: i32, cutCount: i32, picks: usize, whitening: usize, cuts: usize): Draws {
  return new Draws(count, sizes, cutCount, picks, whitening, cuts);
}

export function holdStrip(samples: NestedSamples, firstFeature: i32): void {
  samples.hold(firstFeature);
}

/** Scratch for `countErrors` and `countPairs`. */
export function createTallyScratch(sizeCount: i32, cutCount: i32): usize {
  return allocate<f32>(8 * sizeCount * (1 + SIZE_LINES + cutCount * CUT_LINES));
}

function count(counter: usize, where: v128): void {
  v128.store(counter, i32x4.sub(v128.load(counter), where));
}

function add(totals: usize, index: i32, value: f64): void {
  set<f64>(totals, index, get<f64>(totals, index) + value);
}

/** Four features of one draw, at every size. */
function countDraw(draws: Draws, lines: usize, observed: v128, cuts: usize, counters: usize): void {
  const strength = f32x4.abs(observed);
  const zero = f32x4.splat(0);
  for (let size = 0; size < draws.sizeCount; size++, lines += LINE) {
    const r = v128.load(lines);
    const magnitude = f32x4.abs(r);
    const agreement = f32x4.mul(r, observed);
    count(counters, f32x4.lt(agreement, zero));
    v128.store(counters, f32x4.add(v128.load(counters, 32), r), 32);
    v128.store(counters, f32x4.add(v128.load(counters, 64), f32x4.mul(r, r)), 64);
    counters += LINE * SIZE_LINES;
    const agrees = f32x4.gt(agreement, zero);
    const twice = f32x4.add(strength, strength);
    const thrice = f32x4.add(twice, strength);
    const overHalf = f32x4.gt(f32x4.add(magnitude, magnitude), thrice);
    for (let cut = 0; cut < draws.cutCount; cut++, cuts += 4, counters += LINE * CUT_LINES) {
      const passes = f32x4.gt(magnitude, v128.load32_splat(cuts));
      const same = v128.and(passes, agrees);
      count(counters, passes);
      count(counters + LINE, same);
      count(counters + 2 * LINE, v128.and(same, overHalf));
      count(counters + 3 * LINE, v128.and(same, f32x4.gt(magnitude, twice)));
      count(counters + 4 * LINE, v128.and(same, f32x4.gt(magnitude, thrice)));
    }
  }
}

function addFeature(draws: Draws, observed: f32, studyCuts: usize, counters: usize, totals: usize): void {
  for (let size = 0; size < draws.sizeCount; size++) {
    const mean = f64(load<f32>(counters, 32)) / f64(draws.count);
    const squares = f64(load<f32>(counters, 64));
    add(totals, i32(observed < 0), f64(load<i32>(counters)));
    add(totals, 2, sqrt(max(0.0, squares / f64(draws.count) - mean * mean)));
    add(totals, 3, squares);
    counters += LINE * SIZE_LINES;
    totals += SIZE_TOTALS * 8;
    for (let cut = 0; cut < draws.cutCount; cut++, counters += LINE * CUT_LINES, totals += CUT_TOTALS * 8) {
      const isHit = abs(observed) > get<f32>(studyCuts, cut);
      const same = f64(load<i32>(counters, 32));
      add(totals, i32(!isHit), f64(load<i32>(counters)));
      if (!isHit || same === 0) continue;
      add(totals, 2, 1);
      for (let level = 0; level < 3; level++) add(totals, 3 + level, f64(get<i32>(counters, (2 + level) * 8)) / same);
    }
  }
}

/** Compares every draw of the held strip with the study's own 8 correlations, and adds to the f64 `totals`. */
export function countErrors(
  samples: NestedSamples,
  draws: Draws,
  observed: usize,
  studyCuts: usize,
  scratch: usize,
  totals: usize,
): void {
  const counters = scratch + usize(draws.sizeCount) * LINE;
  memory.fill(counters, 0, usize(draws.sizeCount * (SIZE_LINES + draws.cutCount * CUT_LINES)) * LINE);
  for (let draw = 0; draw < draws.count; draw++) {
    draws.correlate(samples, draw, scratch);
    countDraw(draws, scratch, v128.load(observed), draws.cutsOf(draw), counters);
    countDraw(draws, scratch + 16, v128.load(observed, 16), draws.cutsOf(draw), counters + 16);
  }
  for (let lane = 0; lane < 8; lane++) {
    addFeature(draws, get<f32>(observed, lane), studyCuts, at<f32>(counters, lane), totals);
  }
}

function passing(line: usize, cut: usize): i32 {
  const bar = v128.load32_splat(cut);
  const low = f32x4.gt(f32x4.abs(v128.load(line)), bar);
  return i16x8.bitmask(i16x8.narrow_i32x4_s(low, f32x4.gt(f32x4.abs(v128.load(line, 16)), bar)));
}

/** Draws 2i and 2i + 1 are a pair. For each size and threshold, adds the passes in either and those in both. */
export function countPairs(samples: NestedSamples, draws: Draws, scratch: usize, totals: usize): void {
  const other = scratch + usize(draws.sizeCount) * LINE;
  for (let draw = 0; draw < draws.count; draw += 2) {
    draws.correlate(samples, draw, scratch);
    draws.correlate(samples, draw + 1, other);
    const firstCuts = draws.cutsOf(draw);
    const secondCuts = draws.cutsOf(draw + 1);
    for (let size = 0, cell = 0; size < draws.sizeCount; size++) {
      for (let cut = 0; cut < draws.cutCount; cut++, cell++) {
        const first = inline.always(passing(scratch + usize(size) * LINE, at<f32>(firstCuts, cell)));
        const second = inline.always(passing(other + usize(size) * LINE, at<f32>(secondCuts, cell)));
        add(totals, 2 * cell, f64(popcnt(first) + popcnt(second)));
        add(totals, 2 * cell + 1, f64(2 * popcnt(first & second)));
      }
    }
  }
}
