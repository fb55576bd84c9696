// Least squares under AR(1) noise. Images that lie g apart correlate by rho^g, so censored images leave no seam.
import { addScaled, allocate, at, dot, get, set } from "../arrays";

/** The coefficient is taken from a grid, so that features which share a value share one factorisation. */
const LEVELS: i32 = 146;

export function coefficientAt(level: i32): f64 {
  return <f64>(level - 50) / 100.0;
}

/** An orthonormal design, and what each AR(1) coefficient makes of it. All of it is f64. */
@unmanaged
export class SerialDesign {
  private readonly expected: usize = allocate<f64>(LEVELS);
  private readonly factors: usize = allocate<usize>(LEVELS);
  private readonly links: usize;
  private readonly scratch: usize;

  /** `gaps` holds each image's distance from the one before, and 0 for the first. */
  constructor(
    readonly basis: usize,
    readonly columns: i32,
    readonly times: i32,
    readonly gaps: usize,
    readonly contrasts: usize,
    readonly contrastCount: i32,
  ) {
    this.links = allocate<f64>(times);
    this.scratch = allocate<f64>(columns * times);
    this.tabulateExpected();
  }

  private column(matrix: usize, index: i32): usize {
    return at<f64>(matrix, index * this.times);
  }

  private setLinks(level: i32): void {
    const rho = coefficientAt(level);
    for (let time = 1; time < this.times; time++) {
      const gap = get<i32>(this.gaps, time);
      set<f64>(this.links, time, gap === 1 ? rho : Math.pow(rho, <f64>gap));
    }
  }

  /** The noise's correlation matrix times a column, by a pass in each direction. */
  private correlate(source: usize, target: usize): void {
    let carried = 0.0;
    for (let time = 0; time < this.times; time++) {
      carried = get<f64>(source, time) + get<f64>(this.links, time) * carried;
      set<f64>(target, time, carried);
    }
    carried = 0.0;
    for (let time = this.times - 1; time > 0; time--) {
      carried = get<f64>(this.links, time) * (get<f64>(source, time) + carried);
      set<f64>(target, time - 1, get<f64>(target, time - 1) + carried);
    }
  }

  /**
   * Residuals are less autocorrelated than the noise, since the design takes up slow changes. With R the residual
   * projection, V the noise's correlation and A the matrix that averages an image's neighbours, this is
   * tr(RARV) / tr(RV) at each level: the lag-one autocorrelation to expect of residuals.
   */
  private tabulateExpected(): void {
    const times = this.times;
    const neighbours = allocate<f64>(times);
    const weights = allocate<f64>(this.columns * times);
    let pairs = 0.0;
    for (let time = 1; time < times; time++) pairs += <f64>(get<i32>(this.gaps, time) === 1);
    for (let index = 0; index < this.columns; index++) {
      const own = this.column(this.basis, index);
      memory.fill(neighbours, 0, (<usize>times) << 3);
      for (let time = 1; time < times; time++) {
        if (get<i32>(this.gaps, time) !== 1) continue;
        set<f64>(neighbours, time - 1, get<f64>(neighbours, time - 1) + 0.5 * get<f64>(own, time));
        set<f64>(neighbours, time, 0.5 * get<f64>(own, time - 1));
      }
      addScaled(this.column(weights, index), neighbours, -2.0, times);
      for (let other = 0; other < this.columns; other++) {
        const column = this.column(this.basis, other);
        addScaled(this.column(weights, index), column, dot(column, neighbours, times), times);
      }
    }
    for (let level = 0; level < LEVELS; level++) {
      this.setLinks(level);
      let lagged = pairs * coefficientAt(level);
      let variance = <f64>times;
      for (let index = 0; index < this.columns; index++) {
        this.correlate(this.column(this.basis, index), this.scratch);
        lagged += dot(this.column(weights, index), this.scratch, times);
        variance -= dot(this.column(this.basis, index), this.scratch, times);
      }
      const floor = level ? get<f64>(this.expected, level - 1) : -1.0;
      set<f64>(this.expected, level, max(floor, lagged / variance));
    }
  }

  /** The level whose residuals would be most like these. Where the design cannot tell levels apart, it is zero. */
  levelOf(autocorrelation: f64): i32 {
    if (get<f64>(this.expected, LEVELS - 1) - get<f64>(this.expected, 0) < 0.1) return 50;
    let low = 0;
    let high = LEVELS - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (2.0 * autocorrelation > get<f64>(this.expected, middle) + get<f64>(this.expected, middle + 1))
        low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Solves in place, by the first `count` rows of a factor. */
  solve(factor: usize, values: usize, count: i32): void {
    for (let index = 0; index < count; index++) {
      const row = at<f64>(factor, index * this.columns);
      set<f64>(values, index, (get<f64>(values, index) - dot(row, values, index)) / get<f64>(row, index));
    }
  }

  /** The rows of the whitened design's Cholesky factor, followed by a row for each contrast solved by it. */
  factorAt(level: i32): usize {
    if (get<usize>(this.factors, level)) return get<usize>(this.factors, level);
    const columns = this.columns;
    const factor = allocate<f64>(columns * (columns + this.contrastCount));
    this.setLinks(level);
    for (let time = 0; time < this.times; time++) {
      const link = get<f64>(this.links, time);
      const scale = 1.0 / Math.sqrt(1.0 - link * link);
      for (let index = time; index < columns * this.times; index += this.times) {
        const before = time ? get<f64>(this.basis, index - 1) : 0.0;
        set<f64>(this.scratch, index, (get<f64>(this.basis, index) - link * before) * scale);
      }
    }
    for (let index = 0; index < columns; index++) {
      const row = at<f64>(factor, index * columns);
      for (let other = 0; other <= index; other++) {
        set<f64>(row, other, dot(this.column(this.scratch, index), this.column(this.scratch, other), this.times));
      }
      this.solve(factor, row, index);
      set<f64>(row, index, Math.sqrt(get<f64>(row, index) - dot(row, row, index)));
    }
    memory.copy(at<f64>(factor, columns * columns), this.contrasts, (<usize>(this.contrastCount * columns)) << 3);
    for (let index = 0; index < this.contrastCount; index++) {
      this.solve(factor, at<f64>(factor, (columns + index) * columns), columns);
    }
    set<usize>(this.factors, level, factor);
    return factor;
  }
}
