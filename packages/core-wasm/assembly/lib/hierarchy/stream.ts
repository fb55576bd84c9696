import { fillNormal } from "../../noise";
import { allocate, at, get, set } from "../arrays";

const SPARE_NORMALS = 256;
const WORDS = 4294967296.0;
/** Two vectors, to be read by a lane that is known only at run time. */
const LANES = memory.data(32, 16);

/** The random numbers of one chain: four lanes of Blackman and Vigna's xoshiro128+. */
@unmanaged
export class Stream {
  private normals: usize = allocate<f32>(SPARE_NORMALS);
  private normalsLeft: i32 = 0;

  /** `state` holds sixteen random words. */
  constructor(private state: usize) {}

  private next(): v128 {
    const state = this.state;
    const a = v128.load(state);
    const b = v128.load(state, 16);
    const d = v128.load(state, 48);
    const ca = v128.xor(v128.load(state, 32), a);
    const db = v128.xor(d, b);
    v128.store(state, v128.xor(a, db));
    v128.store(state, v128.xor(b, ca), 16);
    v128.store(state, v128.xor(ca, i32x4.shl(b, 9)), 32);
    v128.store(state, v128.or(i32x4.shl(db, 11), i32x4.shr_u(db, 21)), 48);
    return i32x4.add(a, d);
  }

  /** Between 0 and 1, ends excluded. */
  uniform(): f64 {
    return (<f64>(<u32>i32x4.extract_lane(inline.always(this.next()), 0)) + 0.5) / WORDS;
  }

  private fillNormals(target: usize, count: i32): void {
    const key = this.next();
    fillNormal(target, count, i32x4.extract_lane(key, 0), i32x4.extract_lane(key, 1));
  }

  normal(): f64 {
    if (this.normalsLeft === 0) {
      this.fillNormals(this.normals, SPARE_NORMALS);
      this.normalsLeft = SPARE_NORMALS;
    }
    return get<f32>(this.normals, --this.normalsLeft);
  }

  /** Marsaglia and Tsang's full test of the candidate d(1 + t)³, and fresh candidates until one passes. */
  private settleGamma(d: f64, firstT: f64, firstMargin: f64): f32 {
    let t = firstT;
    let margin = firstMargin;
    while (t <= -1.0 || 1.0 - margin >= Math.exp(3.0 * d * (Math.log(1.0 + t) - t * (1.0 - t * (0.5 - t / 3.0))))) {
      t = this.normal() / Math.sqrt(9.0 * d);
      margin = this.uniform();
      if (margin * min(1.0, 1.0 + t) > 0.75 * d * t * t * t * t) break;
    }
    return <f32>(d * (1.0 + t) * (1.0 + t) * (1.0 + t));
  }

  /**
   * Fills `target` with f32 draws from Gamma(shape, 1), for a shape above 1 and a count that is a multiple of 4.
   * A candidate is refused with a chance below ¾·d·t⁴ / min(1, 1 + t), so all but about 1% pass without a logarithm.
   */
  fillGamma(target: usize, count: i32, shape: f64): void {
    this.fillNormals(target, count);
    const d = shape - 1.0 / 3.0;
    const ds = f32x4.splat(<f32>d);
    const toT = f32x4.splat(<f32>(1.0 / Math.sqrt(9.0 * d)));
    const bound = f32x4.splat(<f32>(0.75 * d));
    const ones = f32x4.splat(1);
    const end = at<f32>(target, count);
    let place = target;
    while (place < end) {
      let t: v128;
      let margin: v128;
      let doubtful: i32;
      // The inner loop holds no call, so nothing is spilled in it.
      do {
        t = f32x4.mul(v128.load(place), toT);
        margin = f32x4.sub(v128.or(i32x4.shr_u(inline.always(this.next()), 9), ones), ones);
        const root = f32x4.add(ones, t);
        const square = f32x4.mul(t, t);
        v128.store(place, f32x4.mul(f32x4.mul(ds, root), f32x4.mul(root, root)));
        place += 16;
        const risk = f32x4.mul(bound, f32x4.mul(square, square));
        doubtful = i32x4.bitmask(f32x4.le(f32x4.mul(margin, f32x4.pmin(ones, root)), risk));
      } while (doubtful === 0 && place < end);
      v128.store(LANES, t);
      v128.store(LANES, margin, 16);
      for (; doubtful !== 0; doubtful &= doubtful - 1) {
        const lane = ctz(doubtful);
        set<f32>(place - 16, lane, this.settleGamma(d, get<f32>(LANES, lane), get<f32>(LANES, lane + 4)));
      }
    }
  }
}
