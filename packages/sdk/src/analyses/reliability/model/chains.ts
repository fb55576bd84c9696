import type { Kernel } from "../../../engine/kernel.js";
import type { Task } from "../../../engine/task.js";
import { randomAt } from "../../../resampling/random.js";

/** What the kernel records at each step, in its order. Spreads and means are those of the measure. */
export const PARAMETERS = [
  "r",
  "firstSpread",
  "secondSpread",
  "firstMean",
  "df",
  "logScale",
  "scaleSpread",
  "baselineR",
] as const;
export type Parameter = (typeof PARAMETERS)[number];

/** One model's data, on the scale that the priors assume. */
export interface ModelData {
  /** Even: an odd number of people is made up with one who has no trials. */
  people: number;
  conditions: number;
  /** Trials in each group. Conditions run fastest, then people, then the two sessions. */
  counts: Int32Array;
  /** The groups' trials, end to end. */
  values: Float64Array;
  student: boolean;
  equalNoise: boolean;
  /** Takes the place of the second session, as a value per person that has no trial noise. NaN is missing. */
  scores?: Float64Array;
}

export interface ChainsInput {
  models: ModelData[];
  chains: number;
  draws: number;
  seed: number;
}

/** Enough to leave a standardised score as it is, and small enough not to cost the other terms their digits. */
const SCORE_PRECISION = 1e6;
const KEY_WORDS = 16;
const TRIALS_PER_YIELD = 500_000;

/** The sampler forgets its start within tens of steps and has nothing to tune. */
export const warmUpFor = (draws: number): number => Math.max(100, Math.ceil(draws / 5));

/** Rough multiply-adds in one step. */
export const stepWork = ({ values, people, student }: ModelData): number =>
  (student ? 40 * values.length : 0) + 8000 * people;

function startChain(model: ModelData, seed: number, index: number, kernel: Kernel): number {
  // Every region takes the same streams, so its answer does not depend on which others are fitted with it.
  const random = randomAt(seed, "chain", index);
  const key = kernel.put(Uint32Array, Array.from({ length: KEY_WORDS }, random.bits));
  const [counts, values] = [kernel.put(Int32Array, model.counts), kernel.put(Float64Array, model.values)];
  const chain = kernel.createChain(
    model.people,
    model.conditions,
    counts,
    values,
    model.student,
    model.equalNoise,
    key,
  );
  model.scores?.forEach((score, person) => {
    if (!Number.isNaN(score)) kernel.observeCell(chain, model.people + person, score, SCORE_PRECISION);
  });
  return chain;
}

/** An item is one chain of one model. It gives its kept draws, a parameter at a time. */
export const chainsTask: Task<ChainsInput, Float64Array[][]> = {
  analysis: "reliability",
  name: "chains",
  *run({ models, chains, draws, seed }, { first, count }, kernel) {
    const steps = warmUpFor(draws) + draws;
    const outputs: Float64Array[][] = [];
    for (let item = first; item < first + count; item++) {
      kernel.releaseAll();
      const model = models[Math.floor(item / chains)];
      const chain = startChain(model, seed, item % chains, kernel);
      const out = kernel.reserve(8 * steps * PARAMETERS.length);
      const stride = Math.ceil(TRIALS_PER_YIELD / (stepWork(model) / 40));
      for (let step = 0; step < steps; step += stride) {
        yield (item - first + step / steps) / count;
        kernel.advanceChain(chain, Math.min(stride, steps - step), out + 8 * step, steps);
      }
      const kept = (line: number) => kernel.view(Float64Array, out + 8 * ((line + 1) * steps - draws), draws).slice();
      outputs.push(PARAMETERS.map((_, line) => kept(line)));
    }
    return outputs;
  },
};
