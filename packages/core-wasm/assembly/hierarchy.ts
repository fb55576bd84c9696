// The hierarchical test-retest model, by a blocked and partly collapsed Gibbs sampler that needs no tuning.
import { at, set } from "./lib/arrays";
import { Chain } from "./lib/hierarchy/chain";
import { Stream } from "./lib/hierarchy/stream";
import { Trials } from "./lib/hierarchy/trials";

/** `people` is even. `counts` has an i32 for each session, person and condition; `key` has sixteen random words. */
export function createChain(
  people: i32,
  conditions: i32,
  counts: usize,
  values: usize,
  student: bool,
  sharedScale: bool,
  key: usize,
): Chain {
  const trials = new Trials(2 * people * conditions, counts, values);
  return new Chain(trials, people, conditions, student, sharedScale, new Stream(key));
}

/** Gives a cell that has no trials a measured value instead, such as a behavioural score. */
export function observeCell(chain: Chain, cell: i32, value: f64, precision: f64): void {
  set<f64>(chain.measure.estimates, cell, value);
  set<f64>(chain.measure.precisions, cell, precision);
}

/** Takes steps, and writes each one's parameters as f64 to the next place of lines that are `stride` long. */
export function advanceChain(chain: Chain, steps: i32, out: usize, stride: i32): void {
  for (let step = 0; step < steps; step++) {
    chain.step();
    const draw = at<f64>(out, step);
    set<f64>(draw, 0, chain.measure.correlation);
    set<f64>(draw, stride, chain.measure.firstSpread);
    set<f64>(draw, 2 * stride, chain.measure.secondSpread);
    set<f64>(draw, 3 * stride, chain.measure.firstMean);
    set<f64>(draw, 4 * stride, chain.df);
    set<f64>(draw, 5 * stride, chain.scales.centre);
    set<f64>(draw, 6 * stride, chain.scales.spread);
    set<f64>(draw, 7 * stride, chain.baselines.correlation);
  }
}

/** The sampler's gamma draws on their own, so that their distribution can be tested. */
export function fillGamma(target: usize, count: i32, shape: f64, key: usize): void {
  new Stream(key).fillGamma(target, count, shape);
}
