import { addScaled, allocate, at, dot, get, set } from "./arrays";
import { addSquare, STRIP_BYTES, Tile } from "./tile";

/** Splits of the people, each with its own fit of the covariates. A fold with no test people is the whole sample. */
@unmanaged
export class Folds {
  private spare: usize;

  constructor(
    public people: i32,
    public count: i32,
    /** Fold f tests tested[starts[f]] up to tested[starts[f + 1]]. */
    private starts: usize,
    private tested: usize,
    /** [fold][rank][person]: orthonormal over the training people, and evaluated for everyone. */
    private bases: usize,
    private rank: i32,
  ) {
    this.spare = allocate<f64>(max(people, 8));
  }

  testCount(fold: i32): i32 {
    return get<i32>(this.starts, fold + 1) - get<i32>(this.starts, fold);
  }

  private testPeople(fold: i32): usize {
    return at<i32>(this.tested, get<i32>(this.starts, fold));
  }

  private basis(fold: i32, column: i32): usize {
    return at<f64>(this.bases, (fold * this.rank + column) * this.people);
  }

  private zeroTestPeople(fold: i32, values: usize): void {
    const tested = this.testPeople(fold);
    for (let t = this.testCount(fold) - 1; t >= 0; t--) set<f64>(values, get<i32>(tested, t), 0);
  }

  /** The training people's values, with the others as zeros. It lasts until the next call. */
  private training(fold: i32, values: usize): usize {
    memory.copy(this.spare, values, (<usize>this.people) << 3);
    this.zeroTestPeople(fold, this.spare);
    return this.spare;
  }

  /** Fits the covariates in the training people, and subtracts that fit from everyone. */
  removeFit(fold: i32, values: usize): void {
    const training = this.training(fold, values);
    for (let j = 0; j < this.rank; j++) {
      addScaled(values, this.basis(fold, j), -dot(training, this.basis(fold, j), this.people), this.people);
    }
  }

  /** The score's unit residual in the training people, or zeros if it has none. */
  probe(fold: i32, score: usize, out: usize): void {
    const people = this.people;
    memory.copy(out, score, (<usize>people) << 3);
    this.removeFit(fold, out);
    this.zeroTestPeople(fold, out);
    const squares = dot(out, out, people);
    const scale = squares > 1e-20 * dot(score, score, people) ? 1.0 / sqrt(squares) : 0.0;
    for (let i = 0; i < people; i++) set<f64>(out, i, get<f64>(out, i) * scale);
  }

  /** Adds to sums[8] the square of Σ weights[i] × strip[i] over a fold's test people. */
  private addFittedSquares(fold: i32, strip: usize, weights: usize, sums: usize): void {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let next = this.testPeople(fold), end = this.testPeople(fold + 1); next < end; next += 4) {
      const weight = v128.load64_splat(at<f64>(weights, load<i32>(next)));
      const values = strip + load<usize>(next) * STRIP_BYTES;
      a = f64x2.add(a, f64x2.mul(weight, v128.load(values)));
      b = f64x2.add(b, f64x2.mul(weight, v128.load(values, 16)));
      c = f64x2.add(c, f64x2.mul(weight, v128.load(values, 32)));
      d = f64x2.add(d, f64x2.mul(weight, v128.load(values, 48)));
    }
    v128.store(sums, addSquare(v128.load(sums), a));
    v128.store(sums, addSquare(v128.load(sums, 16), b), 16);
    v128.store(sums, addSquare(v128.load(sums, 32), c), 32);
    v128.store(sums, addSquare(v128.load(sums, 48), d), 48);
  }

  private testSquares(fold: i32, strip: usize, sums: usize): void {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let next = this.testPeople(fold), end = this.testPeople(fold + 1); next < end; next += 4) {
      const values = strip + load<usize>(next) * STRIP_BYTES;
      a = addSquare(a, v128.load(values));
      b = addSquare(b, v128.load(values, 16));
      c = addSquare(c, v128.load(values, 32));
      d = addSquare(d, v128.load(values, 48));
    }
    v128.store(sums, a);
    v128.store(sums, b, 16);
    v128.store(sums, c, 32);
    v128.store(sums, d, 48);
  }

  /**
   * out[feature × stride + fold] = one over the length of the feature's training residual, or 0 when its square is
   * under `least`. The tile's residuals have unit length and are orthogonal to the covariates over everyone, so the
   * test people alone tell what is left. Without `refit` the length is that of the training people's values as they
   * are, which no sign flip changes.
   */
  trainingScales(tile: Tile, least: f64, refit: bool, out: usize, stride: i32): void {
    const sums = this.spare;
    const one = f32x4.splat(1);
    for (let first = 0; first < tile.features; first += 8) {
      const strip = tile.strip(first);
      for (let fold = 0; fold < this.count; fold++) {
        this.testSquares(fold, strip, sums);
        for (let j = 0; refit && j < this.rank; j++) this.addFittedSquares(fold, strip, this.basis(fold, j), sums);
        for (let v = 0; v < 8; v++) set<f32>(out, (first + v) * stride + fold, <f32>(1.0 - get<f64>(sums, v)));
      }
    }
    for (let place = out, end = at<f32>(out, tile.columns * stride); place < end; place += 16) {
      const left = v128.load(place);
      v128.store(place, v128.and(f32x4.div(one, f32x4.sqrt(left)), f32x4.gt(left, f32x4.splat(<f32>least))));
    }
  }

  /**
   * One fold's share of the pooled correlation. Both vectors lose their training fit, `brain` is divided by its
   * training SD, and both are centred among the people measured, in place. Those are the test people, or everyone
   * for the whole sample. Writes Σ brain × score, Σ brain² and Σ score².
   */
  measure(fold: i32, brain: usize, score: usize, centre: bool, sums: usize): void {
    const people = this.people;
    const raw = dot(brain, brain, people);
    this.removeFit(fold, brain);
    this.removeFit(fold, score);
    const tests = this.testCount(fold);
    const training = this.training(fold, brain);
    let total: f64 = 0;
    for (let i = 0; i < people; i++) total += get<f64>(training, i);
    const squares = dot(training, training, people) - (total * total) / <f64>(people - tests);
    const scale = squares > 1e-12 * raw ? sqrt(<f64>(people - tests - 1) / squares) : 0.0;

    const tested = this.testPeople(fold);
    const measured = tests ? tests : people;
    let brainMean: f64 = 0;
    let scoreMean: f64 = 0;
    for (let t = 0; centre && t < tests; t++) {
      brainMean += get<f64>(brain, get<i32>(tested, t)) / <f64>tests;
      scoreMean += get<f64>(score, get<i32>(tested, t)) / <f64>tests;
    }
    let both: f64 = 0;
    let brainSquares: f64 = 0;
    let scoreSquares: f64 = 0;
    for (let t = 0; t < measured; t++) {
      const person = tests ? get<i32>(tested, t) : t;
      const s = (get<f64>(brain, person) - brainMean) * scale;
      const y = get<f64>(score, person) - scoreMean;
      set<f64>(brain, person, s);
      set<f64>(score, person, y);
      both += s * y;
      brainSquares += s * s;
      scoreSquares += y * y;
    }
    set<f64>(sums, 0, both);
    set<f64>(sums, 1, brainSquares);
    set<f64>(sums, 2, scoreSquares);
  }
}
