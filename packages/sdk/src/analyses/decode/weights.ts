import { centred, dot, joined, meanOf } from "../../stats/linear.js";
import type { Fit } from "./models/learner.js";
import type { Share } from "./share.js";

/** One column's maps, over all the problem's features. */
export interface Weights {
  /** For the features as the model saw them. */
  filter: Float32Array;
  /** For maps in their own units. */
  raw: Float32Array;
  /** Each prepared feature's slope on the decoder's score (Haufe et al., 2014). */
  pattern: Float32Array;
  /** The score of the mean map. */
  level: number;
}

export function* weightsOf(share: Share, { scores, duals, weights }: Fit): Generator<number, Weights[]> {
  const { kernel, problem, split } = share;
  const features = share.rows[0].length;
  const [filters, patterns] = [0, 1].map(() => scores.map(() => new Float64Array(features)));
  const factors = new Float32Array(features);
  const slopes = scores.map(centred).map((line) => {
    const squares = dot(line, line) || 1;
    return line.map((value) => value / squares);
  });
  const lines = kernel.put(Float64Array, joined([...slopes, ...(duals ?? [])]));
  const maps = [...patterns, ...(duals ? filters : [])];
  let out = 0;
  yield* share.prepare((tile) => {
    const { first, count, width } = tile;
    out ||= kernel.reserve(4 * width * maps.length);
    kernel.residualProducts(tile.residuals, lines, maps.length, out);
    factors.set(kernel.view(Float32Array, tile.factors, count), first);
    const gains = kernel.view(Float64Array, tile.gains, count);
    for (const [at, map] of maps.entries()) {
      const products = kernel.view(Float32Array, out + 4 * width * at, count);
      for (let j = 0; j < count; j++) map[first + j] = gains[j] * products[j];
    }
  });
  const spread = (values: Float64Array) => {
    if (!split.features) return new Float32Array(values);
    const all = new Float32Array(problem.rows[0].length);
    for (const [place, feature] of split.features.entries()) all[feature] = values[place];
    return all;
  };
  return (weights ?? filters).map((given, column) => {
    const filter = problem.model === "mean" ? centred(given) : given;
    const raw = filter.map((weight, feature) => (problem.scale ? weight * factors[feature] : weight));
    return {
      filter: spread(filter),
      raw: spread(raw),
      pattern: spread(patterns[column]),
      level: meanOf(scores[column]),
    };
  });
}
