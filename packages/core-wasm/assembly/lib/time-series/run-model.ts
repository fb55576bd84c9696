// One run's model, applied to 16 features at a time.
import { allocate, at, dot, get, set } from "../arrays";
import { coefficientAt, levelNear, SerialDesign } from "./serial";
import { Basis, ROW_BYTES, rowOf, STRIP } from "./strip";

/** Output rows: mean over SD, the AR(1) coefficient, each contrast's effect and variance, then each trial. */
const FIRST_CONTRAST: i32 = 2;

@unmanaged
export class RunModel {
  private readonly nuisance: Basis;
  private readonly task: Basis;
  private readonly serial: SerialDesign | null;
  private readonly series: usize;
  private readonly ordinary: usize;
  private readonly correction: usize;
  private readonly lane: usize;
  private readonly usable: usize = allocate<f32>(STRIP);
  private readonly levels: usize = allocate<i32>(STRIP);
  private readonly squares: usize = allocate<f32>(STRIP);
  readonly rows: i32;
  readonly out: usize;

  constructor(
    basis: usize,
    nuisanceColumns: i32,
    readonly columns: i32,
    readonly times: i32,
    readonly gaps: usize,
    readonly contrasts: usize,
    readonly contrastCount: i32,
    readonly windows: usize,
    readonly trials: i32,
    readonly inPercent: bool,
  ) {
    this.nuisance = new Basis(basis, nuisanceColumns, times);
    this.task = new Basis(at<f64>(basis, nuisanceColumns * times), columns - nuisanceColumns, times);
    this.serial = contrastCount ? new SerialDesign(basis, columns, times, gaps, contrasts, contrastCount) : null;
    this.series = allocate<f32>(times * STRIP);
    this.ordinary = allocate<f32>(columns * STRIP);
    this.correction = allocate<f32>(columns * STRIP);
    this.lane = allocate<f64>(columns);
    const rows = FIRST_CONTRAST + 2 * contrastCount + trials;
    this.rows = rows;
    this.out = allocate<f32>(rows * STRIP);
  }

  /** Takes four features about their means, and says which of them vary and are finite throughout. */
  private load(source: usize, stride: i32, offset: usize): void {
    const first = v128.load(source + offset);
    let sum = f32x4.splat(0);
    let squares = f32x4.splat(0);
    for (let time = 0; time < this.times; time++) {
      const change = f32x4.sub(v128.load(at<f32>(source, time * stride) + offset), first);
      v128.store(rowOf(this.series, time) + offset, change);
      sum = f32x4.add(sum, change);
      squares = f32x4.add(squares, f32x4.mul(change, change));
    }
    const count = f32x4.splat(<f32>this.times);
    const shift = f32x4.div(sum, count);
    const mean = f32x4.add(first, shift);
    const spread = f32x4.sqrt(f32x4.sub(f32x4.div(squares, count), f32x4.mul(shift, shift)));
    const varies = v128.and(f32x4.gt(spread, f32x4.splat(0)), f32x4.lt(spread, f32x4.splat(Infinity)));
    const usable = this.inPercent ? v128.and(varies, f32x4.gt(mean, spread)) : varies;
    v128.store(this.usable + offset, usable);
    v128.store(this.out + offset, v128.bitselect(f32x4.div(mean, spread), f32x4.splat(NaN), varies));
    const scale = this.inPercent ? f32x4.div(f32x4.splat(100), mean) : f32x4.splat(1);
    for (let time = 0; time < this.times; time++) {
      const place = rowOf(this.series, time) + offset;
      v128.store(place, v128.and(f32x4.mul(f32x4.sub(v128.load(place), shift), scale), usable));
    }
  }

  private averageWindows(offset: usize): void {
    for (let trial = 0; trial < this.trials; trial++) {
      const first = get<i32>(this.windows, 2 * trial);
      const count = get<i32>(this.windows, 2 * trial + 1);
      let sum = f32x4.splat(0);
      for (let time = first; time < first + count; time++) {
        sum = f32x4.add(sum, v128.load(rowOf(this.series, time) + offset));
      }
      v128.store(rowOf(this.out, this.rows - this.trials + trial) + offset, f32x4.div(sum, f32x4.splat(<f32>count)));
    }
  }

  private chooseLevels(offset: usize): void {
    let squares = f32x4.splat(0);
    let lagged = f32x4.splat(0);
    let before = f32x4.splat(0);
    for (let time = 0; time < this.times; time++) {
      const residual = v128.load(rowOf(this.series, time) + offset);
      squares = f32x4.add(squares, f32x4.mul(residual, residual));
      if (get<i32>(this.gaps, time) === 1) lagged = f32x4.add(lagged, f32x4.mul(residual, before));
      before = residual;
    }
    const coefficients = rowOf(this.out, 1) + offset;
    v128.store(coefficients, f32x4.div(lagged, squares));
    for (let lane = 0; lane < 4; lane++) {
      const level = levelNear(get<f32>(coefficients, lane));
      set<i32>(this.levels + offset, lane, level);
      set<f32>(coefficients, lane, <f32>coefficientAt(level));
    }
  }

  /** Multiplies the residuals by the inverse of the noise's correlation matrix, which is tridiagonal. */
  private weighResiduals(offset: usize): void {
    const rho = v128.load(rowOf(this.out, 1) + offset);
    let before = v128.load(this.series + offset);
    let pending = before;
    let squares = f32x4.mul(before, before);
    for (let time = 1; time < this.times; time++) {
      let link = rho;
      // A link too weak to matter is cut, before it becomes a slow denormal number.
      for (let gap = get<i32>(this.gaps, time); gap > 1; gap--) {
        link = f32x4.mul(link, rho);
        link = v128.and(link, f32x4.gt(f32x4.abs(link), f32x4.splat(1e-12)));
      }
      const residual = v128.load(rowOf(this.series, time) + offset);
      const news = f32x4.sub(residual, f32x4.mul(link, before));
      const weighed = f32x4.div(news, f32x4.sub(f32x4.splat(1), f32x4.mul(link, link)));
      squares = f32x4.add(squares, f32x4.mul(news, weighed));
      v128.store(rowOf(this.series, time - 1) + offset, f32x4.sub(pending, f32x4.mul(link, weighed)));
      pending = weighed;
      before = residual;
    }
    v128.store(rowOf(this.series, this.times - 1) + offset, pending);
    v128.store(this.squares + offset, squares);
  }

  /** The generalised estimate is the ordinary one plus the generalised fit to the ordinary residuals. */
  private estimate(serial: SerialDesign, feature: i32): void {
    const columns = this.columns;
    const factor = serial.factorAt(get<i32>(this.levels, feature));
    for (let index = 0; index < columns; index++) {
      set<f64>(this.lane, index, get<f32>(rowOf(this.correction, index), feature));
    }
    serial.solve(factor, this.lane);
    const unexplained = <f64>get<f32>(this.squares, feature) - dot(this.lane, this.lane, columns);
    const ratios = at<f64>(factor, columns * (columns + this.contrastCount));
    set<f32>(rowOf(this.out, 1), feature, <f32>get<f64>(ratios, this.contrastCount));
    for (let contrast = 0; contrast < this.contrastCount; contrast++) {
      const solved = at<f64>(factor, (columns + contrast) * columns);
      let effect = dot(solved, this.lane, columns);
      for (let index = this.nuisance.count; index < columns; index++) {
        const weight = get<f64>(this.contrasts, contrast * columns + index);
        effect += weight * <f64>get<f32>(rowOf(this.ordinary, index), feature);
      }
      const row = rowOf(this.out, FIRST_CONTRAST + 2 * contrast);
      set<f32>(row, feature, <f32>effect);
      set<f32>(row + ROW_BYTES, feature, <f32>(max(0.0, unexplained) * get<f64>(ratios, contrast)));
    }
  }

  private fitContrasts(serial: SerialDesign): void {
    this.task.remove(this.series, rowOf(this.ordinary, this.nuisance.count));
    for (let offset: usize = 0; offset < ROW_BYTES; offset += 16) {
      this.chooseLevels(offset);
      this.weighResiduals(offset);
    }
    this.nuisance.project(this.series, this.correction);
    this.task.project(this.series, rowOf(this.correction, this.nuisance.count));
    for (let feature = 0; feature < STRIP; feature++) {
      if (get<i32>(this.usable, feature)) this.estimate(serial, feature);
    }
  }

  /** Fits 16 features whose images lie `stride` values apart, and writes each output row `outStride` apart. */
  fit(source: usize, stride: i32, target: usize, outStride: i32): void {
    for (let offset: usize = 0; offset < ROW_BYTES; offset += 16) this.load(source, stride, offset);
    this.nuisance.remove(this.series, this.ordinary);
    for (let offset: usize = 0; offset < ROW_BYTES; offset += 16) this.averageWindows(offset);
    const serial = this.serial;
    if (serial) this.fitContrasts(serial);
    for (let row = 0; row < this.rows; row++) {
      for (let offset: usize = 0; offset < ROW_BYTES; offset += 16) {
        const values = v128.load(rowOf(this.out, row) + offset);
        const kept = row ? v128.bitselect(values, f32x4.splat(NaN), v128.load(this.usable + offset)) : values;
        v128.store(at<f32>(target, row * outStride) + offset, kept);
      }
    }
  }
}
