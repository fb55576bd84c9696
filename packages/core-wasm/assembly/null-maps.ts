import { at } from "./lib/arrays";
import { CrossedSweep } from "./lib/crossed-sweep";
import { Hits, hitList } from "./lib/hits";
import { NullSummary } from "./lib/null-summary";
import { NullSweep } from "./lib/null-sweep";
import { Residuals } from "./lib/residuals";
import { Statistic } from "./lib/statistic";
import { Tile } from "./lib/tile";
import { WeightedFit } from "./lib/weighted-fit";

export function createExactStatistic(
  tile: Tile,
  fit: WeightedFit,
  probes: i32,
  terms: i32,
  weights: usize,
  scales: usize,
): Statistic<f64> {
  return new Statistic<f64>(new Residuals<f64>(tile, fit), probes, terms, weights, scales);
}

/** The statistic in full precision, as the first of the lines written to `lines`, and each feature's mean. */
export function exactStatistic(statistic: Statistic<f64>, probes: usize, lines: usize, means: usize): void {
  const residuals = statistic.residuals;
  const tile = residuals.tile;
  for (let first = 0; first < tile.features; first = residuals.end) {
    statistic.prepare(first);
    for (let four = first; four < residuals.end; four += 4) v128.store(at<f32>(means, four), tile.meansOfFour(four));
    for (let j = 0; j < statistic.probes; j++) {
      residuals.sumWith(at<f64>(probes, j * tile.people), false, at<f32>(lines, j * tile.columns));
    }
  }
  statistic.combine(lines);
}

export function createNullSummary(draws: i32, tail: i32, farCut: f32): NullSummary {
  return new NullSummary(draws, tail, farCut);
}

export function keepNullHits(summary: NullSummary, cut: f32): void {
  summary.keepHits(cut);
}

/** Returns the address of the counts, as 64-bit floats. */
export function keepNullHistogram(summary: NullSummary, bins: i32): usize {
  summary.keepHistogram(bins);
  return summary.histogram;
}

export function keepNullMaps(summary: NullSummary, features: i32): void {
  summary.keepMaps(features);
}

export function nullMaxima(summary: NullSummary): usize {
  return summary.maxima;
}

export function nullFarCounts(summary: NullSummary): usize {
  return summary.farCounts;
}

export function nullHits(summary: NullSummary, draw: i32): Hits {
  return hitList(summary.hits, draw);
}

export function nullMap(summary: NullSummary, draw: i32): usize {
  return summary.map(draw);
}

export function createNullSweep(
  tile: Tile,
  fit: WeightedFit,
  summary: NullSummary,
  probes: i32,
  terms: i32,
  weights: usize,
  scales: usize,
): NullSweep {
  return new NullSweep(new Statistic<f32>(new Residuals<f32>(tile, fit), probes, terms, weights, scales), summary);
}

export function setNullProbes(sweep: NullSweep, draw: i32, probes: usize): void {
  sweep.setProbes(draw, probes);
}

export function sweepNullDraws(sweep: NullSweep, firstFeature: i32): void {
  sweep.sweep(firstFeature);
}

/** The summary holds whole blocks, and keeps neither maps nor a histogram. The fit is an ordinary one. */
export function createCrossedSweep(
  tile: Tile,
  fit: WeightedFit,
  summary: NullSummary,
  members: usize,
  firstCount: i32,
  side: i32,
): CrossedSweep {
  return new CrossedSweep(new Residuals<f32>(tile, fit), summary, members, firstCount, side);
}

export function setCrossedBlock(sweep: CrossedSweep, block: i32, probes: usize): void {
  sweep.setBlock(block, probes);
}

export function sweepCrossedDraws(sweep: CrossedSweep, firstFeature: i32): void {
  sweep.sweep(firstFeature);
}
