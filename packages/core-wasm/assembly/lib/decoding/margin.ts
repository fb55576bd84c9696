// Support vector machines in their dual form, by coordinate descent.
import { addScaled, allocate, at, dot, get, set } from "../arrays";
import { clear } from "./product";

const MOST_SWEEPS = 2000;

/** Works on the Gram matrix as if it were centred on the samples that train, plus 1 for the intercept. */
@unmanaged
export class Margin {
  readonly dual: usize;
  private readonly rowMeans: usize;
  private readonly fitted: usize;
  private readonly order: usize;
  private members: i32 = 0;
  private grandMean: f64 = 0;
  private total: f64 = 0;
  private meanFitted: f64 = 0;

  constructor(
    private gram: usize,
    private count: i32,
    private side: i32,
  ) {
    this.dual = allocate<f64>(side);
    this.rowMeans = allocate<f64>(side);
    this.fitted = allocate<f64>(side);
    this.order = allocate<i32>(side);
  }

  /** Starts afresh on the samples whose `training` is 1. */
  start(training: usize): void {
    clear<f64>(this.dual, this.side);
    clear<f64>(this.fitted, this.side);
    this.members = 0;
    this.total = 0;
    this.meanFitted = 0;
    for (let i = 0; i < this.count; i++) if (get<f64>(training, i) > 0) set<i32>(this.order, this.members++, i);
    for (let i = 0; i < this.count; i++) {
      set<f64>(this.rowMeans, i, dot(at<f64>(this.gram, i * this.side), training, this.count) / <f64>this.members);
    }
    this.grandMean = dot(this.rowMeans, training, this.count) / <f64>this.members;
  }

  private score(i: i32): f64 {
    return get<f64>(this.fitted, i) - this.meanFitted - this.total * (get<f64>(this.rowMeans, i) - this.grandMean - 1);
  }

  /**
   * Goes on from the last solution. With `weights`, targets are ±1 and the loss is the weighted squared hinge;
   * without, it is what an error exceeds `tube` by. False if it did not converge.
   */
  solve(target: usize, weights: usize, cost: f64, tube: f64, tolerance: f64, scores: usize): bool {
    const order = this.order;
    let worst = Infinity;
    let state: u32 = 1;
    for (let sweep = 0; sweep < MOST_SWEEPS && worst > tolerance; sweep++) {
      worst = 0;
      for (let left = this.members; left > 0; left--) {
        // A fixed order converges many times more slowly. This one changes by sweep, and is the same in every run.
        state = state * 1664525 + 1013904223;
        const pick = <i32>((<u64>state * <u64>left) >> 32);
        const i = get<i32>(order, pick);
        set<i32>(order, pick, get<i32>(order, left - 1));
        set<i32>(order, left - 1, i);
        const y = get<f64>(target, i);
        const old = get<f64>(this.dual, i);
        const give = weights ? 0.5 / (cost * get<f64>(weights, i)) : 0.0;
        const curve =
          get<f64>(this.gram, i * this.side + i) - 2 * get<f64>(this.rowMeans, i) + this.grandMean + 1 + give;
        const free = old + (y - this.score(i) - give * old) / curve;
        const next = weights ? y * max(y * free, 0) : copysign(min(max(abs(free) - tube / curve, 0), cost), free);
        if (next === old) continue;
        worst = max(worst, abs(next - old) * curve);
        set<f64>(this.dual, i, next);
        addScaled(this.fitted, at<f64>(this.gram, i * this.side), next - old, this.count);
        this.total += next - old;
        this.meanFitted += (next - old) * get<f64>(this.rowMeans, i);
      }
    }
    for (let i = 0; i < this.count; i++) set<f64>(scores, i, this.score(i));
    return worst <= tolerance;
  }
}
