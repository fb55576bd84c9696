import { at, get } from "./lib/arrays";
import { ExactFoldSweep } from "./lib/exact-fold-sweep";
import { Folds } from "./lib/folds";
import { Graph } from "./lib/graph";
import { NullFoldSweep } from "./lib/null-fold-sweep";
import { Regions } from "./lib/regions";
import { Residuals } from "./lib/residuals";
import { Tile } from "./lib/tile";
import { flip, WeightedFit } from "./lib/weighted-fit";

export function createFolds(people: i32, count: i32, starts: usize, tested: usize, bases: usize, rank: i32): Folds {
  return new Folds(people, count, starts, tested, bases, rank);
}

export function createRegions(
  tile: Tile,
  features: i32,
  draws: i32,
  folds: Folds,
  cuts: usize,
  tail: i32,
  centre: bool,
): Regions {
  return new Regions(tile, features, draws, folds.count, cuts, tail, centre);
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

/** `basis` is the covariates' orthonormal basis over everyone. */
export function createExactFoldSweep(
  tile: Tile,
  fit: WeightedFit,
  folds: Folds,
  regions: Regions,
  basis: usize,
  score: usize,
): ExactFoldSweep {
  return new ExactFoldSweep(new Residuals<f64>(tile, fit), folds, regions, basis, score);
}

export function sweepExactFolds(sweep: ExactFoldSweep, firstFeature: i32): void {
  sweep.sweep(firstFeature);
}

export function createNullFoldSweep(
  tile: Tile,
  fit: WeightedFit,
  folds: Folds,
  regions: Regions,
  draws: i32,
  basis: usize,
  flips: bool,
): NullFoldSweep {
  return new NullFoldSweep(new Residuals<f32>(tile, fit, true), folds, regions, draws, basis, flips);
}

export function screenFolds(sweep: NullFoldSweep, slope: f32, margin: f32, leastBar: f32): void {
  sweep.screen.leastBar = leastBar;
  sweep.screen.slope = slope;
  sweep.screen.margin = margin;
}

export function setFoldScore(sweep: NullFoldSweep, draw: i32, score: usize, signs: usize): void {
  sweep.setScore(draw, score, signs);
}

export function sweepNullFolds(sweep: NullFoldSweep, firstFeature: i32): void {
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

/** After an exact sweep. */
export function regionSize(regions: Regions, fold: i32): i32 {
  return get<i32>(regions.sizes, fold);
}

/**
 * Measures a draw's regions in every fold. For each, `out` gets the three sums of `Folds.measure` and then everyone's
 * region score and score as that leaves them.
 */
export function measureFolds(
  regions: Regions,
  fit: WeightedFit,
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
    regions.readSum(draw, fold, brain);
    if (signs) {
      fit.removeFrom(brain);
      flip(brain, signs, people);
    }
    memory.copy(at<f64>(brain, people), score, (<usize>people) << 3);
    folds.measure(fold, brain, at<f64>(brain, people), centre, sums);
  }
}
