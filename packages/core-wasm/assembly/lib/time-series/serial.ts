// Least squares under AR(1) noise. Images that lie g apart correlate by rho^g, so censored images leave no seam.
import { addScaled, allocate, at, dot, get, set } from "../arrays";

/** The coefficient is taken from a grid, so that features which share a value share one factorisation. */
const LEVELS: i32 = 146;

export function coefficientAt(level: i32): f64 {
  return <f64>(level - 50) / 100.0;
}

export function levelNear(coefficient: f64): i32 {
  return coefficient > -0.5 ? <i32>Math.round(100.0 * min(0.95, coefficient)) + 50 : 0;
}

/** Each image's correlation with the one before. */
function setLinks(links: usize, gaps: usize, times: i32, level: i32): void {
  const rho = coefficientAt(level);
  for (let time = 1; time < times; time++) {
    const gap = get<i32>(gaps, time);
    set<f64>(links, time, gap === 1 ? rho : Math.pow(rho, <f64>gap));
  }
}

/** An orthonormal design, and what each AR(1) coefficient makes of it. All of it is f64. */
@unmanaged
export class SerialDesign {
  private readonly expected: usize = allocate<f64>(LEVELS);
  private readonly factors: usize = allocate<usize>(LEVELS);
  private readonly links: usize;
  private readonly scales: usize;
  private readonly spare: usize;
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
    this.scales = allocate<f64>(times);
    this.spare = allocate<f64>(times);
    this.scratch = allocate<f64>(columns * times);
    this.tabulateExpected();
  }

  private column(matrix: usize, index: i32): usize {
    return at<f64>(matrix, index * this.times);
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
      setLinks(this.links, this.gaps, times, level);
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

  /** The level of noise that leaves residuals at this level. Where the design cannot tell, it is taken as seen. */
  noiseLevel(seen: i32): i32 {
    if (get<f64>(this.expected, LEVELS - 1) - get<f64>(this.expected, 0) < 0.1) return seen;
    const twice = 2.0 * coefficientAt(seen);
    let level = 0;
    while (level < LEVELS - 1 && twice > get<f64>(this.expected, level) + get<f64>(this.expected, level + 1)) level++;
    return level;
  }

  /** Solves in place by a Cholesky factor. */
  solve(factor: usize, values: usize): void {
    for (let index = 0; index < this.columns; index++) {
      const row = at<f64>(factor, index * this.columns);
      set<f64>(values, index, (get<f64>(values, index) - dot(row, values, index)) / get<f64>(row, index));
    }
  }

  /** Whitens the design and orthonormalises it, which gives the Cholesky factor of its cross-products. */
  private factorise(factor: usize): void {
    const times = this.times;
    for (let index = 0; index < this.columns; index++) {
      const source = this.column(this.basis, index);
      const own = this.column(this.scratch, index);
      for (let time = 0; time < times; time++) {
        const carried = time ? get<f64>(this.links, time) * get<f64>(source, time - 1) : 0.0;
        set<f64>(own, time, (get<f64>(source, time) - carried) * get<f64>(this.scales, time));
      }
      const row = at<f64>(factor, index * this.columns);
      for (let other = 0; other < index; other++) {
        set<f64>(row, other, dot(own, this.column(this.scratch, other), times));
        addScaled(own, this.column(this.scratch, other), -get<f64>(row, other), times);
      }
      const length = Math.sqrt(dot(own, own, times));
      set<f64>(row, index, length);
      for (let time = 0; time < times; time++) set<f64>(own, time, get<f64>(own, time) / length);
    }
  }

  /** Turns weights on whitened images into weights on the images themselves. */
  private unwhiten(weights: usize): void {
    let later = 0.0;
    for (let time = this.times - 1; time >= 0; time--) {
      const scaled = get<f64>(weights, time) * get<f64>(this.scales, time);
      set<f64>(weights, time, scaled - later);
      later = scaled * get<f64>(this.links, time);
    }
  }

  private varianceOf(weights: usize): f64 {
    this.correlate(weights, this.spare);
    return dot(weights, this.spare, this.times);
  }

  /**
   * Whitening by the coefficient that is seen leaves some correlation behind. So each contrast's variance, and the
   * sum of squares to expect, are worked out under the coefficient of the noise itself. This stores their ratio.
   */
  private calibrate(seen: i32, solved: usize, ratios: usize): void {
    const times = this.times;
    for (let index = 0; index < this.columns; index++) this.unwhiten(this.column(this.scratch, index));
    memory.copy(this.spare, this.links, (<usize>times) << 3);
    setLinks(this.links, this.gaps, times, this.noiseLevel(seen));
    let squares = 0.0;
    for (let time = 0; time < times; time++) {
      const used = get<f64>(this.spare, time);
      squares += (1.0 - 2.0 * used * get<f64>(this.links, time) + used * used) / (1.0 - used * used);
    }
    for (let index = 0; index < this.columns; index++) squares -= this.varianceOf(this.column(this.scratch, index));
    // The scales have done their work, and their memory serves for each contrast's weights.
    const weights = this.scales;
    for (let contrast = 0; contrast < this.contrastCount; contrast++) {
      memory.fill(weights, 0, (<usize>times) << 3);
      for (let index = 0; index < this.columns; index++) {
        addScaled(weights, this.column(this.scratch, index), get<f64>(solved, contrast * this.columns + index), times);
      }
      set<f64>(ratios, contrast, this.varianceOf(weights) / squares);
    }
  }

  /**
   * For residuals at this level: the rows of the whitened design's Cholesky factor, a row for each contrast solved by
   * it, each contrast's variance per unit of whitened sum of squares, and last the coefficient of the noise.
   */
  factorAt(level: i32): usize {
    if (get<usize>(this.factors, level)) return get<usize>(this.factors, level);
    const columns = this.columns;
    const count = this.contrastCount;
    const factor = allocate<f64>(columns * (columns + count) + count + 1);
    setLinks(this.links, this.gaps, this.times, level);
    for (let time = 0; time < this.times; time++) {
      const link = get<f64>(this.links, time);
      set<f64>(this.scales, time, 1.0 / Math.sqrt(1.0 - link * link));
    }
    this.factorise(factor);
    const solved = at<f64>(factor, columns * columns);
    memory.copy(solved, this.contrasts, (<usize>(count * columns)) << 3);
    for (let index = 0; index < count; index++) this.solve(factor, at<f64>(solved, index * columns));
    const ratios = at<f64>(solved, count * columns);
    this.calibrate(level, solved, ratios);
    set<f64>(ratios, count, coefficientAt(this.noiseLevel(level)));
    set<usize>(this.factors, level, factor);
    return factor;
  }
}
