import { allocate, get, set } from "../arrays";
import { Pairs } from "./pairs";
import { Scales } from "./scales";
import { sliceStep } from "./slice";
import { Stream } from "./stream";
import { Trials } from "./trials";

const BASELINE_PRIOR_SCALE = 2.5;
const EFFECT_PRIOR_SCALE = 1.0;
/** Of the gamma prior, of shape 2, on the degrees of freedom beyond 2. */
const DF_PRIOR_RATE = 0.1;

/** log Γ(x + ½) − log Γ(x), by recurrence up to where the asymptotic series is good to 1e-12. */
function logGammaHalfStep(start: f64): f64 {
  let x = start;
  let ratio = 1.0;
  for (; x < 20.0; x++) ratio *= x / (x + 0.5);
  const inverse = 1.0 / (x * x);
  return Math.log(ratio * Math.sqrt(x)) - (0.125 - inverse * (1.0 / 192.0 - inverse / 640.0)) / x;
}

/**
 * One chain of the model: trial = baseline ± effect/2 + scale × noise, with one of each per cell (a person in a
 * session). With a single condition there is no effect. Cells run over people, then sessions; groups run over
 * conditions, then cells.
 */
@unmanaged
export class Chain {
  baselines: Pairs;
  effects: Pairs;
  scales: Scales;
  /** Infinite for normal noise. */
  df: f64;
  private cells: i32;
  private noisePrecisions: usize;

  constructor(
    private trials: Trials,
    people: i32,
    private conditions: i32,
    student: bool,
    sharedScale: bool,
    private stream: Stream,
  ) {
    this.cells = 2 * people;
    this.baselines = new Pairs(people, BASELINE_PRIOR_SCALE, stream);
    this.effects = new Pairs(people, EFFECT_PRIOR_SCALE, stream);
    this.scales = new Scales(2 * people, sharedScale);
    this.noisePrecisions = allocate<f64>(2 * people);
    this.df = student ? 2.0 + 6.0 * Math.exp(0.7 * stream.normal()) : Infinity;
    for (let cell = 0; cell < this.cells; cell++) this.startCell(cell, sharedScale);
  }

  /** The pairs whose correlation is asked for. */
  get measure(): Pairs {
    return this.conditions === 2 ? this.effects : this.baselines;
  }

  private startCell(cell: i32, sharedScale: bool): void {
    const first = cell * this.conditions;
    const last = first + this.conditions - 1;
    const means = this.trials.means;
    set<f64>(this.baselines.values, cell, 0.5 * (get<f64>(means, first) + get<f64>(means, last)));
    set<f64>(this.effects.values, cell, get<f64>(means, last) - get<f64>(means, first));
    let count = 0.0;
    for (let group = first; group <= last; group++) count += get<f64>(this.trials.weights, group);
    set<f64>(this.scales.counts, cell, count);
    if (!sharedScale) set<f64>(this.scales.logs, cell, 0.5 * Math.log((1.0 + this.squaresOf(cell)) / (1.0 + count)));
  }

  private fitted(cell: i32, condition: i32): f64 {
    return get<f64>(this.baselines.values, cell) + (<f64>condition - 0.5) * get<f64>(this.effects.values, cell);
  }

  private squaresOf(cell: i32): f64 {
    let squares = 0.0;
    for (let condition = 0; condition < this.conditions; condition++) {
      const group = cell * this.conditions + condition;
      const miss = get<f64>(this.trials.means, group) - this.fitted(cell, condition);
      squares += get<f64>(this.trials.squares, group) + get<f64>(this.trials.weights, group) * miss * miss;
    }
    return squares;
  }

  /** Tails and scale trade off, so a move of the degrees of freedom carries every log scale this far with it. */
  private scaleShift(df: f64): f64 {
    return 1.0 / this.df - 1.0 / df;
  }

  /** With the trials' weights integrated out: given those, the degrees of freedom could hardly move. */
  private dfDensity(logExcess: f64): f64 {
    const df = 2.0 + Math.exp(logExcess);
    const shift = this.scaleShift(df);
    const constant = logGammaHalfStep(0.5 * df) - 0.5 * Math.log(df) - shift;
    const misfit = 0.5 * (df + 1.0) * this.trials.logProduct(Math.exp(-2.0 * shift) / df);
    const prior = 2.0 * logExcess - DF_PRIOR_RATE * df + this.scales.centrePrior(shift);
    return <f64>this.trials.count * constant - misfit + prior;
  }

  private updateTails(): void {
    const trials = this.trials;
    const conditions = this.conditions;
    for (let group = 0; group < this.cells * conditions; group++) {
      const cell = group / conditions;
      trials.standardise(group, this.fitted(cell, group % conditions), get<f64>(this.noisePrecisions, cell));
    }
    trials.clearPadding(this.cells * conditions);
    const density = (chain: Chain, x: f64): f64 => chain.dfDensity(x);
    const width = min(2.0, 40.0 / Math.sqrt(<f64>trials.count));
    const df = 2.0 + Math.exp(sliceStep<Chain>(density, this, Math.log(this.df - 2.0), width, this.stream));
    this.scales.shift(this.scaleShift(df));
    this.df = df;
    this.refreshPrecisions();

    this.stream.fillGamma(trials.scratch, trials.padded, 0.5 * (df + 1.0));
    for (let group = 0; group < this.cells * conditions; group++) {
      const cell = group / conditions;
      trials.reweigh(group, this.fitted(cell, group % conditions), get<f64>(this.noisePrecisions, cell), df);
    }
  }

  private refreshPrecisions(): void {
    for (let cell = 0; cell < this.cells; cell++) set<f64>(this.noisePrecisions, cell, this.scales.precision(cell));
  }

  /** Regresses each cell's residuals on the pairs' own predictor. Cells without trials keep what the host set. */
  private updatePairs(pairs: Pairs, firstPredictor: f64, secondPredictor: f64): void {
    for (let cell = 0; cell < this.cells; cell++) {
      if (get<f64>(this.scales.counts, cell) === 0) continue;
      let information = 0.0;
      let pull = 0.0;
      for (let condition = 0; condition < this.conditions; condition++) {
        const group = cell * this.conditions + condition;
        const predictor = condition === 0 ? firstPredictor : secondPredictor;
        const weight = get<f64>(this.trials.weights, group) * predictor;
        information += weight * predictor;
        pull += weight * (get<f64>(this.trials.means, group) - this.fitted(cell, condition));
      }
      set<f64>(pairs.estimates, cell, get<f64>(pairs.values, cell) + pull / information);
      set<f64>(pairs.precisions, cell, information * get<f64>(this.noisePrecisions, cell));
    }
    pairs.update(this.stream);
  }

  step(): void {
    this.refreshPrecisions();
    if (this.df < Infinity) this.updateTails();
    this.updatePairs(this.baselines, 1.0, 1.0);
    if (this.conditions === 2) this.updatePairs(this.effects, -0.5, 0.5);
    for (let cell = 0; cell < this.cells; cell++) set<f64>(this.scales.squares, cell, this.squaresOf(cell));
    this.scales.update(this.stream);
  }
}
