import { at, get, roundUp } from "./lib/arrays";
import { FoldSweep } from "./lib/fold-sweep";
import { Folds } from "./lib/folds";
import { Graph } from "./lib/graph";
import { Regions } from "./lib/regions";
import { Tile } from "./lib/tile";
import { flip, WeightedFit } from "./lib/weighted-fit";

export function createFolds(people: i32, count: i32, starts: usize, tested: usize, bases: usize, rank: i32): Folds {
  return new Folds(people, count, starts, tested, bases, rank);
}

export function createRegions(tile: Tile, features: i32, folds: Folds, draws: i32, centre: bool): Regions {
  return new Regions(tile, features, draws * roundUp(folds.count, 8), centre);
}

export function pickStrongest(regions: Regions, count: i32): void {
  regions.keepTop(count);
}

export function pickClusters(regions: Regions, graph: Graph, leastExtent: f64): void {
  regions.graph = graph;
  regions.leastExtent = leastExtent;
}

/** Returns the address of `words` 32-bit words of picks for each fold of the first draw. */
export function recordPicks(regions: Regions, folds: Folds, words: i32): usize {
  regions.record(folds.count, words);
  return regions.picks;
}

/** An exact sweep takes one draw, with no signs. */
export function createFoldSweep(
  tile: Tile,
  folds: Folds,
  regions: Regions,
  draws: i32,
  cuts: usize,
  tail: i32,
  fit: WeightedFit,
  flips: bool,
  exact: bool,
): FoldSweep {
  return new FoldSweep(tile, folds, regions, draws, cuts, tail, fit, flips, exact);
}

export function screenFolds(sweep: FoldSweep, slope: f32, margin: f32, leastBar: f32): void {
  sweep.leastBar = leastBar;
  sweep.slope = slope;
  sweep.margin = margin;
}

export function setFoldScore(sweep: FoldSweep, draw: i32, score: usize, signs: usize): void {
  sweep.setScore(draw, score, signs);
}

export function sweepFolds(sweep: FoldSweep, firstFeature: i32): void {
  sweep.sweep(firstFeature);
}

export function settleRegions(regions: Regions): void {
  regions.settle();
}

export function awaitsTile(regions: Regions, firstFeature: i32): bool {
  return regions.isAwaited(firstFeature);
}

export function addAwaited(regions: Regions, firstFeature: i32): void {
  regions.addAwaited(firstFeature);
}

export function regionSize(sweep: FoldSweep, draw: i32, fold: i32): i32 {
  return get<i32>(sweep.regions.sizes, draw * sweep.stride + fold);
}

/**
 * Measures a draw's regions in every fold. For each, `out` gets the three sums of `Folds.measure` and then everyone's
 * region score and score as that leaves them.
 */
export function measureFolds(
  sweep: FoldSweep,
  folds: Folds,
  draw: i32,
  score: usize,
  signs: usize,
  centre: bool,
  out: usize,
): void {
  const people = folds.people;
  for (let fold = 0; fold < folds.count; fold++) {
    const sums = at<f64>(out, fold * (3 + 2 * people));
    const brain = at<f64>(sums, 3);
    sweep.regions.readSum(draw * sweep.stride + fold, brain);
    if (signs) {
      sweep.fit.removeFrom(brain);
      flip(brain, signs, people);
    }
    memory.copy(at<f64>(brain, people), score, (<usize>people) << 3);
    folds.measure(fold, brain, at<f64>(brain, people), centre, sums);
  }
}
