/**
 * A fixed-effects mean over runs. Each run counts by what its design can tell, which does not depend on its noise,
 * so the mean is unbiased. Where a run has no signal the others stand in.
 */
export class Pool {
  readonly #weights: Float32Array;
  readonly #effects: Float32Array;
  readonly #variances: Float32Array;

  constructor(features: number) {
    [this.#weights, this.#effects, this.#variances] = [0, 1, 2].map(() => new Float32Array(features));
  }

  add({ effect, variance }: { effect: Float32Array; variance?: Float32Array }, weight: number): void {
    const [weights, effects, variances] = [this.#weights, this.#effects, this.#variances];
    for (let feature = 0; feature < effect.length; feature++) {
      if (Number.isNaN(effect[feature])) continue;
      weights[feature] += weight;
      effects[feature] += weight * effect[feature];
      if (variance) variances[feature] += weight * weight * variance[feature];
    }
  }

  get effect(): Float32Array {
    return this.#effects.map((sum, feature) => sum / this.#weights[feature]);
  }

  get t(): Float32Array {
    return this.#effects.map((sum, feature) => sum / Math.sqrt(this.#variances[feature] || Number.NaN));
  }
}
