// A squared-hinge SVM on the few features of a sphere, by Newton's method in the primal form.
import { addScaled, allocate, at, dot, get, roundUp, set } from "../arrays";
import { addProduct, clear } from "./product";

const MOST_STEPS = 100;
const MOST_HALVINGS = 30;

/** Solves in place, given the lower triangle of a positive definite matrix. `factor` is room for its Cholesky factor. */
function solveDefinite(matrix: usize, factor: usize, count: i32, stride: i32, vector: usize): void {
  for (let j = 0; j < count; j++) {
    const pivot = at<f64>(factor, j * stride);
    const scale = 1.0 / sqrt(max(get<f64>(matrix, j * stride + j) - inline.always(dot(pivot, pivot, j)), 1e-300));
    set<f64>(pivot, j, scale);
    set<f64>(vector, j, (get<f64>(vector, j) - inline.always(dot(pivot, vector, j))) * scale);
    for (let i = j + 1; i < count; i++) {
      const row = at<f64>(factor, i * stride);
      set<f64>(row, j, (get<f64>(matrix, i * stride + j) - inline.always(dot(row, pivot, j))) * scale);
    }
  }
  for (let j = count - 1; j >= 0; j--) {
    const value = get<f64>(vector, j) * get<f64>(factor, j * stride + j);
    set<f64>(vector, j, value);
    addScaled(vector, at<f64>(factor, j * stride), -value, j);
  }
}

@unmanaged
export class SphereSvm {
  /** [sample][stride], ending with 1 for the intercept. */
  private readonly rows: usize;
  private readonly changed: usize;
  private readonly weighted: usize;
  private readonly curvature: usize;
  private readonly factor: usize;
  private readonly pull: usize;
  private readonly weights: usize;
  private readonly proposal: usize;
  private readonly proposed: usize;
  private readonly inside: usize;
  private size: i32 = 0;
  private stride: i32 = 0;

  constructor(
    private count: i32,
    private training: i32,
    most: i32,
    private cost: f64,
  ) {
    const stride = roundUp(most + 1, 4);
    this.rows = allocate<f64>(count * stride);
    this.changed = allocate<f64>(count * stride);
    this.weighted = allocate<f64>(count * stride);
    this.curvature = allocate<f64>(stride * stride);
    this.factor = allocate<f64>(stride * stride);
    this.pull = allocate<f64>(stride);
    this.weights = allocate<f64>(stride);
    this.proposal = allocate<f64>(stride);
    this.proposed = allocate<f64>(count);
    this.inside = allocate<bool>(count);
  }

  gather(data: usize, side: i32, members: usize, size: i32): void {
    const stride = roundUp(size + 1, 4);
    const rows = this.rows;
    const count = this.count;
    this.size = size + 1;
    this.stride = stride;
    for (let j = 0; j < size; j++) {
      const values = at<f32>(data, get<i32>(members, j) * side);
      for (let i = 0; i < count; i++) set<f64>(rows, i * stride + j, <f64>get<f32>(values, i));
    }
    for (let j = size; j < stride; j++)
      for (let i = 0; i < count; i++) set<f64>(rows, i * stride + j, j === size ? 1 : 0);
  }

  /** Adds the samples that have come inside the margin to the equations, and takes out those that have left. */
  private update(signs: usize, balance: usize, scores: usize): bool {
    const stride = this.stride;
    let changes = 0;
    for (let i = 0; i < this.training; i++) {
      const inside = get<f64>(signs, i) * get<f64>(scores, i) < 1;
      if (inside === get<bool>(this.inside, i)) continue;
      set<bool>(this.inside, i, inside);
      const weight = f64x2.splat(inside ? get<f64>(balance, i) : -get<f64>(balance, i));
      const sign = f64x2.splat(get<f64>(signs, i));
      for (let j = 0; j < stride; j += 2) {
        const values = v128.load(at<f64>(this.rows, i * stride + j));
        const weighted = f64x2.mul(weight, values);
        v128.store(at<f64>(this.changed, changes * stride + j), values);
        v128.store(at<f64>(this.weighted, changes * stride + j), weighted);
        v128.store(at<f64>(this.pull, j), f64x2.add(v128.load(at<f64>(this.pull, j)), f64x2.mul(sign, weighted)));
      }
      changes++;
    }
    if (changes)
      addProduct<f64>(stride, stride, changes, this.weighted, 1, stride, this.changed, stride, this.curvature, true);
    return changes > 0;
  }

  private loss(weights: usize, signs: usize, balance: usize, scores: usize): f64 {
    let sum = (0.5 / this.cost) * dot(weights, weights, this.size);
    for (let i = 0; i < this.training; i++) {
      const short = max(1 - get<f64>(signs, i) * get<f64>(scores, i), 0);
      sum += get<f64>(balance, i) * short * short;
    }
    return sum;
  }

  /** `scores` holds a guess at the training samples' scores, such as the last sphere's, and gets everyone's. */
  fit(signs: usize, balance: usize, scores: usize): void {
    const size = this.size;
    const stride = this.stride;
    const proposal = this.proposal;
    const proposed = this.proposed;
    clear<f64>(this.curvature, stride * stride);
    clear<f64>(this.pull, stride);
    clear<bool>(this.inside, this.count);
    for (let j = 0; j < size; j++) set<f64>(this.curvature, j * stride + j, 0.5 / this.cost);
    let best = Infinity;
    let settled = false;
    for (let step = 0; step < MOST_STEPS; step++) {
      if (!this.update(signs, balance, scores) && settled) break;
      memory.copy(proposal, this.pull, (<usize>stride) << 3);
      solveDefinite(this.curvature, this.factor, size, stride, proposal);
      for (let i = 0; i < this.training; i++) {
        const row = at<f64>(this.rows, i * stride);
        set<f64>(proposed, i, inline.always(dot(row, proposal, stride)));
      }
      let loss = this.loss(proposal, signs, balance, proposed);
      let halvings = 0;
      for (; loss > best * (1 + 1e-12) && halvings < MOST_HALVINGS; halvings++) {
        for (let j = 0; j < size; j++) set<f64>(proposal, j, (get<f64>(proposal, j) + get<f64>(this.weights, j)) / 2);
        for (let i = 0; i < this.training; i++)
          set<f64>(proposed, i, (get<f64>(proposed, i) + get<f64>(scores, i)) / 2);
        loss = this.loss(proposal, signs, balance, proposed);
      }
      best = loss;
      settled = halvings === 0 || halvings === MOST_HALVINGS;
      memory.copy(this.weights, proposal, (<usize>stride) << 3);
      memory.copy(scores, proposed, (<usize>this.training) << 3);
    }
    for (let i = this.training; i < this.count; i++)
      set<f64>(scores, i, dot(at<f64>(this.rows, i * stride), this.weights, size));
  }
}
