import type { Kernel } from "../../../engine/kernel.js";
import { sharedArray } from "../../../memory.js";
import { METHODS, type Method } from "../descriptor.js";
import type { Pairs } from "../rdm.js";

/** Rough multiply-adds to rank a pair, or to count it in Kendall's tau. */
export const COSTS = { rank: 100, tau: 1000 };

/** The kernel's comparisons, for vectors of one length. */
export class Comparer {
  readonly handle: number;
  readonly #scratch: number[];

  constructor(
    readonly kernel: Kernel,
    method: Method,
    readonly count: number,
  ) {
    this.handle = kernel.createComparer(METHODS.indexOf(method), count);
    this.#scratch = [this.reserve(), this.reserve()];
  }

  reserve(): number {
    return this.kernel.reservePairs(this.count);
  }

  put(pairs: Pairs, place = this.reserve()): number {
    this.kernel.view(Float32Array, place, this.count).set(pairs);
    return place;
  }

  #take(place: number): Pairs {
    const pairs = sharedArray(Float32Array, this.count);
    pairs.set(this.kernel.view(Float32Array, place, this.count));
    return pairs;
  }

  /** A unit vector, or ranks for Kendall's tau. Undefined if the values do not vary. */
  prepare(pairs: Pairs): Pairs | undefined {
    const place = this.put(pairs, this.#scratch[0]);
    return this.kernel.preparePairs(this.handle, place, this.count, place) ? this.#take(place) : undefined;
  }

  /** Of two prepared vectors. */
  compare(a: Pairs, b: Pairs): number {
    const [first, second] = this.#scratch;
    return this.kernel.comparePairs(this.handle, this.put(a, first), this.put(b, second), this.count);
  }

  /** A weighted sum. */
  combine(vectors: readonly Pairs[], weights: ArrayLike<number>): Pairs {
    const [sum, term] = this.#scratch;
    this.kernel.view(Float32Array, sum, this.count).fill(0);
    for (const [at, vector] of vectors.entries())
      this.kernel.addPairs(sum, this.put(vector, term), weights[at], this.count);
    return this.#take(sum);
  }

  mean(vectors: readonly Pairs[]): Pairs {
    return this.combine(vectors, new Float64Array(vectors.length).fill(1 / vectors.length));
  }
}
