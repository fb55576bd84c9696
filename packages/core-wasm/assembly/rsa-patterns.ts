// From patterns to distances, for a region or for one sphere after another.
import { at, get, set } from "./lib/arrays";
import { Gram } from "./lib/rsa/gram";
import { Whitener } from "./lib/rsa/whitener";

export function createGram(distance: i32, conditions: i32, layers: i32): Gram {
  return new Gram(distance, conditions, layers);
}

/** `members` are positions in `block`. The first features of a set restart the sums. */
export function addToGram(gram: Gram, block: usize, members: usize, count: i32, restarts: bool): void {
  if (restarts) gram.restart(block, members, count);
  else for (let i = 0; i < count; i++) gram.move(block, get<i32>(members, i), true);
}

/** Returns −1, or a condition whose pattern is constant. */
export function gramDistances(gram: Gram, pairs: usize): i32 {
  gram.settle();
  return gram.distances(pairs);
}

/** Moves the sums from the `held` members to the next, and writes the distances as `gramDistances` does. */
export function slideGram(
  gram: Gram,
  block: usize,
  held: usize,
  heldCount: i32,
  members: usize,
  count: i32,
  changes: usize,
  pairs: usize,
): i32 {
  let changed = 0;
  let old = 0;
  let next = 0;
  while ((old < heldCount || next < count) && changed < count) {
    const leaving = old < heldCount ? get<i32>(held, old) : i32.MAX_VALUE;
    const entering = next < count ? get<i32>(members, next) : i32.MAX_VALUE;
    // Those that leave are kept as their complements.
    set<i32>(changes, changed, select<i32>(~leaving, entering, leaving < entering));
    changed += <i32>(leaving !== entering);
    old += <i32>(leaving <= entering);
    next += <i32>(entering <= leaving);
  }
  if (changed < count) {
    for (let i = 0; i < changed; i++) {
      const change = get<i32>(changes, i);
      gram.move(block, change < 0 ? ~change : change, change >= 0);
    }
    if (gram.settle()) return gram.distances(pairs);
  }
  gram.restart(block, members, count);
  return gramDistances(gram, pairs);
}

export function createWhitener(gram: Gram, times: i32, shrinkage: f64, most: i32): Whitener {
  return new Whitener(gram.layers * gram.stride, times, shrinkage, most);
}

/** Returns the whitened features as a new block, in the order of `members`. */
export function whitenBlock(whitener: Whitener, block: usize, residuals: usize, members: usize, count: i32): usize {
  whitener.whiten(block, residuals, members, count);
  return whitener.lines;
}

export function shrinkageOf(whitener: Whitener): f64 {
  return whitener.shrinkage;
}

/** Distances between rows of f64 coordinates, from their differences, so that equal ones tie exactly. */
export function pointDistances(points: usize, conditions: i32, dimensions: i32, squared: bool, pairs: usize): void {
  for (let i = 1, pair = 0; i < conditions; i++) {
    const own = at<f64>(points, i * dimensions);
    for (let j = 0; j < i; j++) {
      const other = at<f64>(points, j * dimensions);
      let sums = f64x2.splat(0);
      let k = 0;
      for (; k + 1 < dimensions; k += 2) {
        const gaps = f64x2.sub(v128.load(at<f64>(own, k)), v128.load(at<f64>(other, k)));
        sums = f64x2.add(sums, f64x2.mul(gaps, gaps));
      }
      const gap = k < dimensions ? get<f64>(own, k) - get<f64>(other, k) : 0.0;
      const sum = f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1) + gap * gap;
      set<f32>(pairs, pair++, <f32>(squared ? sum : dimensions === 1 ? abs(gap) : sqrt(sum)));
    }
  }
}
