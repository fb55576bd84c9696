// How alike two vectors of pairs are. Each is prepared once, and may then be compared with many.
import { allocate, at, get, set } from "../arrays";
import { Ranker } from "./ranks";
import { clearPadding, dotSingles, highPair, lowPair, shiftAndScale, sumOfPair } from "./vectors";

/** In the order of the SDK's METHODS. */
export enum Method {
  Pearson,
  Spearman,
  Kendall,
  Cosine,
}

/** A spread this small beside the mean is rounding, not data. */
const FLAT = 1e-6;

/** Sums in f64, about the first value: distances may be far from 1, and their spread far below their level. */
function standardise(values: usize, count: i32, centres: bool, out: usize): bool {
  const origin = centres ? <f64>load<f32>(values) : 0.0;
  const origins = f64x2.splat(origin);
  let sums = f64x2.splat(0);
  let squareSums = sums;
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    const four = v128.load(at<f32>(values, i));
    const low = f64x2.sub(inline.always(lowPair(four)), origins);
    const high = f64x2.sub(inline.always(highPair(four)), origins);
    sums = f64x2.add(sums, f64x2.add(low, high));
    squareSums = f64x2.add(squareSums, f64x2.add(f64x2.mul(low, low), f64x2.mul(high, high)));
  }
  let sum = sumOfPair(sums);
  let squares = sumOfPair(squareSums);
  for (; i < count; i++) {
    const value = <f64>get<f32>(values, i) - origin;
    sum += value;
    squares += value * value;
  }
  const mean = centres ? origin + sum / <f64>count : 0.0;
  if (centres) squares -= (sum * sum) / <f64>count;
  if (!(squares > <f64>count * FLAT * FLAT * mean * mean)) return false;
  shiftAndScale(values, count, <f32>mean, <f32>(1.0 / sqrt(squares)), out);
  clearPadding(out, count);
  return true;
}

/** A whole number below `count` that orders and ties as the centred rank does. */
function levelOf(ranks: usize, index: i32, count: i32): i32 {
  return (<i32>get<f32>(ranks, index) + count - 1) >> 1;
}

@unmanaged
export class Comparer {
  ranker: Ranker;
  /** For Kendall's tau: four lines of counts. */
  tallies: usize;

  constructor(
    public method: Method,
    capacity: i32,
  ) {
    this.ranker = new Ranker(method === Method.Spearman || method === Method.Kendall ? capacity : 0);
    this.tallies = allocate<i32>(method === Method.Kendall ? 4 * (capacity + 1) : 0);
  }

  /** Writes a unit vector, or ranks for Kendall's tau. False if the values do not vary. `out` may be `values`. */
  prepare(values: usize, count: i32, out: usize): bool {
    const method = this.method;
    if (method === Method.Pearson || method === Method.Cosine) {
      return standardise(values, count, method === Method.Pearson, out);
    }
    this.ranker.rank(values, count, out);
    clearPadding(out, count);
    const squares = dotSingles(out, out, count);
    if (method === Method.Spearman && squares > 0) shiftAndScale(out, count, 0, <f32>(1.0 / sqrt(squares)), out);
    return squares > 0;
  }

  compare(a: usize, b: usize, count: i32): f64 {
    return this.method === Method.Kendall ? this.tauA(a, b, count) : dotSingles(a, b, count);
  }

  /** Goes up through `a` a tie at a time, with the values of `b` met so far in a Fenwick tree. */
  private tauA(a: usize, b: usize, count: i32): f64 {
    const ends = this.tallies;
    const tree = at<i32>(ends, count + 1);
    const met = at<i32>(tree, count + 1);
    const inOrder = at<i32>(met, count + 1);
    memory.fill(ends, 0, inOrder - ends);
    for (let i = 0; i < count; i++) addTo(ends, levelOf(a, i, count) + 1, 1);
    for (let level = 1; level <= count; level++) addTo(ends, level, get<i32>(ends, level - 1));
    for (let i = 0; i < count; i++) set<i32>(inOrder, addTo(ends, levelOf(a, i, count), 1), levelOf(b, i, count));

    let surplus: i64 = 0;
    for (let level = 0, first = 0; first < count; level++) {
      const end = get<i32>(ends, level);
      for (let i = first; i < end; i++) {
        const own = get<i32>(inOrder, i);
        let below = 0;
        for (let node = own; node > 0; node &= node - 1) below += get<i32>(tree, node);
        surplus += 2 * below + get<i32>(met, own) - first;
      }
      for (; first < end; first++) {
        const own = get<i32>(inOrder, first);
        addTo(met, own, 1);
        for (let node = own + 1; node <= count; node += node & -node) addTo(tree, node, 1);
      }
    }
    return <f64>surplus / (0.5 * <f64>count * <f64>(count - 1));
  }
}

/** Returns the count as it was. */
function addTo(counts: usize, index: i32, amount: i32): i32 {
  const before = get<i32>(counts, index);
  set<i32>(counts, index, before + amount);
  return before;
}
