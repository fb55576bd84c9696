// Multivariate noise normalisation. The patterns arrive divided by each feature's noise SD, and each feature's
// residuals as a unit vector, so what is left to remove is the noise correlation.
import { allocate, at, dot, get, set } from "../arrays";
import { addScaledSingles, allocateVector, dotSingles, paddedCount, shiftAndScale } from "./vectors";

/** Keeps the matrix invertible when there are fewer residuals than features. */
const LEAST_SHRINKAGE = 1e-3;

@unmanaged
export class Whitener {
  /** Lower triangle: the correlations, and then their Cholesky factor. */
  matrix: usize;
  energies: usize;
  /** The whitened features, in the order of the members. */
  lines: usize;
  shrinkage: f64 = 0;

  /** A negative `fixedShrinkage` is estimated for each set of features. */
  constructor(
    public width: i32,
    public times: i32,
    public fixedShrinkage: f64,
    most: i32,
  ) {
    this.matrix = allocate<f64>((most * (most + 1)) >> 1);
    this.energies = allocateVector(times);
    this.lines = allocate<f32>(most * width);
  }

  private row(index: i32): usize {
    return at<f64>(this.matrix, (index * (index + 1)) >> 1);
  }

  /** Fills `matrix`, and returns Schäfer and Strimmer's weight: the correlations' variances over their squares. */
  private correlate(residuals: usize, members: usize, count: i32): f64 {
    const times = this.times;
    const bytes = (<usize>paddedCount(times)) << 2;
    const energies = this.energies;
    memory.fill(energies, 0, bytes);
    let squares = 0.0;
    let productSquares = 0.0;
    for (let i = 0; i < count; i++) {
      const own = residuals + bytes * get<i32>(members, i);
      for (let j = 0; j < i; j++) {
        const r = dotSingles(own, residuals + bytes * get<i32>(members, j), times);
        set<f64>(this.row(i), j, r);
        squares += r * r;
      }
      for (let time = 0; time < times; time++) {
        const energy = get<f32>(own, time) * get<f32>(own, time);
        productSquares += energy * get<f32>(energies, time);
        set<f32>(energies, time, get<f32>(energies, time) + energy);
      }
    }
    return squares > 0 ? (<f64>times * productSquares - squares) / (<f64>(times - 1) * squares) : 1.0;
  }

  whiten(block: usize, residuals: usize, members: usize, count: i32): void {
    const estimate = this.correlate(residuals, members, count);
    this.shrinkage = min(1.0, max(LEAST_SHRINKAGE, this.fixedShrinkage < 0 ? estimate : this.fixedShrinkage));
    const width = this.width;
    const bytes = (<usize>width) << 2;
    for (let i = 0; i < count; i++) {
      const row = this.row(i);
      const line = this.lines + bytes * i;
      memory.copy(line, block + bytes * get<i32>(members, i), bytes);
      for (let j = 0; j < i; j++) {
        const other = this.row(j);
        const factor = ((1.0 - this.shrinkage) * get<f64>(row, j) - dot(row, other, j)) / get<f64>(other, j);
        set<f64>(row, j, factor);
        addScaledSingles(line, this.lines + bytes * j, <f32>-factor, width);
      }
      const pivot = sqrt(max(1.0 - dot(row, row, i), this.shrinkage));
      set<f64>(row, i, pivot);
      shiftAndScale(line, width, 0, <f32>(1.0 / pivot), line);
    }
  }
}
