import { allocate, get, set } from "../arrays";
import { sliceStep } from "./slice";
import { Stream } from "./stream";

/** One over twice the variance of the half-normal prior on the spread, whose scale is ½. */
const SPREAD_PENALTY = 2.0;

/**
 * Each cell's log noise scale, drawn from one normal distribution; or a single scale, when it is `shared`.
 * Centre and spread are updated twice, with the cells held still and with the cells carried along, so they mix
 * whether people differ much in noise or not at all (Yu and Meng's interweaving).
 */
@unmanaged
export class Scales {
  logs: usize;
  /** Per cell, as f64: its trials, and the weighted sum of their squared residuals. */
  counts: usize;
  squares: usize;
  centre: f64 = 0;
  spread: f64;
  // What the density that is being sampled depends on.
  private count: f64 = 0;
  private sum: f64 = 0;

  constructor(
    private cells: i32,
    private shared: bool,
  ) {
    this.logs = allocate<f64>(cells);
    this.counts = allocate<f64>(cells);
    this.squares = allocate<f64>(cells);
    this.spread = shared ? 0.0 : 0.3;
  }

  precision(cell: i32): f64 {
    return Math.exp(-2.0 * get<f64>(this.logs, cell));
  }

  shift(by: f64): void {
    this.centre += by;
    for (let cell = 0; cell < this.cells; cell++) set<f64>(this.logs, cell, get<f64>(this.logs, cell) + by);
  }

  /** The log prior of the centre, were it shifted. */
  centrePrior(shift: f64): f64 {
    return -0.5 * (this.centre + shift) * (this.centre + shift);
  }

  private logLikelihood(log: f64): f64 {
    return -this.count * log - 0.5 * this.sum * Math.exp(-2.0 * log);
  }

  private updateCells(stream: Stream): void {
    const density = (scales: Scales, log: f64): f64 => {
      const z = (log - scales.centre) / scales.spread;
      return scales.logLikelihood(log) - 0.5 * z * z;
    };
    for (let cell = 0; cell < this.cells; cell++) {
      this.count = get<f64>(this.counts, cell);
      if (this.count === 0) continue;
      this.sum = get<f64>(this.squares, cell);
      const width = 4.0 / Math.sqrt(2.0 * this.count + 1.0 / (this.spread * this.spread));
      set<f64>(this.logs, cell, sliceStep<Scales>(density, this, get<f64>(this.logs, cell), width, stream));
    }
  }

  private updateGivenCells(stream: Stream): void {
    let count = 0.0;
    let sum = 0.0;
    let squares = 0.0;
    for (let cell = 0; cell < this.cells; cell++) {
      if (get<f64>(this.counts, cell) === 0) continue;
      const offset = get<f64>(this.logs, cell) - this.centre;
      count++;
      sum += offset;
      squares += offset * offset;
    }
    const weight = 1.0 / (this.spread * this.spread);
    const precision = 1.0 + count * weight;
    const step = (sum * weight - this.centre) / precision + stream.normal() / Math.sqrt(precision);
    this.centre += step;
    this.count = count - 1.0;
    this.sum = squares - step * (2.0 * sum - count * step);
    const density = (scales: Scales, log: f64): f64 => scales.logLikelihood(log) - SPREAD_PENALTY * Math.exp(2.0 * log);
    this.spread = Math.exp(sliceStep<Scales>(density, this, Math.log(this.spread), 0.5, stream));
  }

  /** A cell's log scale, were every distance from the centre multiplied by `stretch`. */
  private stretched(cell: i32, stretch: f64): f64 {
    return this.centre + stretch * (get<f64>(this.logs, cell) - this.centre);
  }

  private stretchDensity(logSpread: f64): f64 {
    const spread = Math.exp(logSpread);
    const stretch = spread / this.spread;
    let density = logSpread - SPREAD_PENALTY * spread * spread;
    for (let cell = 0; cell < this.cells; cell++) {
      this.count = get<f64>(this.counts, cell);
      this.sum = get<f64>(this.squares, cell);
      if (this.count > 0) density += this.logLikelihood(this.stretched(cell, stretch));
    }
    return density;
  }

  private stretchCells(stream: Stream): void {
    const density = (scales: Scales, log: f64): f64 => scales.stretchDensity(log);
    const spread = Math.exp(sliceStep<Scales>(density, this, Math.log(this.spread), 0.5, stream));
    for (let cell = 0; cell < this.cells; cell++) {
      const used = get<f64>(this.counts, cell) > 0;
      set<f64>(this.logs, cell, used ? this.stretched(cell, spread / this.spread) : this.centre);
    }
    this.spread = spread;
  }

  private shiftCells(stream: Stream): void {
    this.count = 0;
    this.sum = 0;
    for (let cell = 0; cell < this.cells; cell++) {
      this.count += get<f64>(this.counts, cell);
      this.sum += get<f64>(this.squares, cell) * this.precision(cell);
    }
    const density = (scales: Scales, by: f64): f64 => scales.logLikelihood(by) + scales.centrePrior(by);
    this.shift(sliceStep<Scales>(density, this, 0.0, 3.0 / Math.sqrt(this.count), stream));
  }

  update(stream: Stream): void {
    if (!this.shared) {
      this.updateCells(stream);
      this.updateGivenCells(stream);
      this.stretchCells(stream);
    }
    this.shiftCells(stream);
  }
}
