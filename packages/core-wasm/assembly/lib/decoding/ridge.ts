import { addScaled, allocate, at, dot, get, roundUp, set } from "../arrays";
import { decompose } from "./eigen";
import { addProduct, clear, narrowDot, transpose } from "./product";

/** Inverts in place. A direction that the covariates alone fix has no residual, and gets zeros. */
function invert(matrix: usize, count: i32, side: i32, least: f64): void {
  for (let k = 0; k < count; k++) {
    const row = at<f64>(matrix, k * side);
    const scale = get<f64>(row, k) > least ? 1.0 / get<f64>(row, k) : 0.0;
    set<f64>(row, k, 1);
    for (let j = 0; j < count; j++) set<f64>(row, j, get<f64>(row, j) * scale);
    for (let i = 0; i < count; i++) {
      if (i === k) continue;
      const factor = get<f64>(matrix, i * side + k);
      set<f64>(matrix, i * side + k, 0);
      addScaled(at<f64>(matrix, i * side), row, -factor, count);
    }
  }
}

/** The eigenvectors of the training samples' Gram matrix, which serve every penalty and every target. */
@unmanaged
export class Spectrum {
  /** Negative along the covariates, which are not penalised; 0 where the data do not vary. */
  readonly values: usize;
  /** [vector][sample] and [sample][vector] */
  readonly vectors: usize;
  readonly samples: usize;
  private readonly kept: usize;
  private readonly shrunk: usize;
  private readonly block: usize;
  private readonly lines: usize;
  private readonly operator: usize;

  constructor(
    gram: usize,
    private count: i32,
    private side: i32,
    basis: usize,
    rank: i32,
    people: i32,
  ) {
    const cells = (side + 4) * side;
    this.values = allocate<f64>(side);
    this.vectors = allocate<f64>(cells);
    this.samples = allocate<f64>(cells);
    this.kept = allocate<f64>(side);
    this.shrunk = allocate<f64>(cells);
    this.block = allocate<f64>(cells);
    this.lines = allocate<f64>(cells);
    this.operator = allocate<f32>(cells);
    let trace = 0.0;
    for (let i = 0; i < count; i++) trace += get<f64>(gram, i * side + i);
    const typical = trace > 0 ? trace / <f64>count : 1.0;
    for (let i = 0; i < count; i++) {
      const row = at<f64>(this.lines, i * side);
      memory.copy(row, at<f64>(gram, i * side), (<usize>count) << 3);
      for (let j = 0; j < rank; j++) {
        addScaled(row, at<f64>(basis, j * people), -typical * get<f64>(basis, j * people + i), count);
      }
    }
    decompose(this.lines, count, side, this.values, this.vectors);
    transpose(this.vectors, this.samples, count, side);
    for (let j = 0; j < count; j++) {
      // The Gram matrix was summed from 32-bit products, so less than this is rounding.
      const value = get<f64>(this.values, j);
      if (value > -0.5 * typical && value < 2e-6 * typical) set<f64>(this.values, j, 0);
    }
  }

  /** Fills `operator`, which turns a target's coordinates into its residuals with each block left out in turn. */
  private leaveOut(penalty: f64, starts: usize, blocks: i32): void {
    const count = this.count;
    const side = this.side;
    const kept = this.kept;
    let least = 0.0;
    for (let j = 0; j < count; j++) {
      const value = get<f64>(this.values, j);
      set<f64>(kept, j, value < 0 ? 0 : penalty / (value + penalty));
      least = max(least, 1e-10 * get<f64>(kept, j));
    }
    for (let block = 0; block < blocks; block++) {
      const first = get<i32>(starts, block);
      const size = get<i32>(starts, block + 1) - first;
      const own = at<f64>(this.samples, first * side);
      const shrunk = this.shrunk;
      for (let i = 0; i < size * side; i += side) {
        for (let j = 0; j < count; j += 2) {
          v128.store(at<f64>(shrunk, i + j), f64x2.mul(v128.load(at<f64>(own, i + j)), v128.load(at<f64>(kept, j))));
        }
      }
      const lines = this.lines;
      clear<f64>(lines, size * side);
      if (size === 1) {
        const share = dot(shrunk, own, count);
        if (share > least) addScaled(lines, shrunk, 1.0 / share, count);
      } else {
        clear<f64>(this.block, roundUp(size, 4) * side);
        addProduct<f64>(size, size, count, shrunk, side, 1, at<f64>(this.vectors, first), side, this.block, false);
        invert(this.block, size, side, least);
        addProduct<f64>(size, count, size, this.block, side, 1, shrunk, side, lines, false);
      }
      for (let j = 0; j < count; j++) {
        const out = at<f32>(this.operator, j * side + first);
        for (let i = 0; i < size; i++) set<f32>(out, i, <f32>get<f64>(lines, i * side + j));
      }
    }
  }

  /** Each target's squared error when every block is predicted by a ridge fit to the others. */
  errors(penalty: f64, starts: usize, blocks: i32, coordinates: usize, targets: i32, spare: usize, out: usize): void {
    const side = this.side;
    this.leaveOut(penalty, starts, blocks);
    for (let first = 0; first < targets; first += SLAB) {
      const rows = min(SLAB, targets - first);
      clear<f32>(spare, roundUp(rows, 4) * side);
      const from = at<f32>(coordinates, first * side);
      addProduct<f32>(rows, this.count, this.count, from, side, 1, this.operator, side, spare, false);
      for (let row = 0; row < rows; row++) {
        set<f64>(out, first + row, narrowDot(at<f32>(spare, row * side), at<f32>(spare, row * side), side));
      }
    }
  }
}

/** Targets taken at a time; `spare` holds this many lines of 32-bit floats. */
const SLAB = 64;
