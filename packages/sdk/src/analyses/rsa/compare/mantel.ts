// The Mantel test: a model's conditions are shuffled, rows and columns together.
import type { RunContext } from "../../../context.js";
import type { Kernel } from "../../../engine/kernel.js";
import { runStage } from "../../../engine/stage.js";
import type { Task } from "../../../engine/task.js";
import { permutationP } from "../../../resampling/p-value.js";
import { randomAt, shuffle } from "../../../resampling/random.js";
import { joined } from "../../../stats/linear.js";
import { firstIntegers } from "../../../study/rows.js";
import type { Method } from "../descriptor.js";
import { conditionsOf, type Pairs, squareOf } from "../rdm.js";
import { COSTS, Comparer } from "./comparer.js";

export interface MantelInput {
  method: Method;
  seed: number;
  /** Prepared, as are the targets. A shuffle leaves it so. */
  probe: Pairs;
  /** Each target's statistic is the mean over its vectors. */
  targets: Pairs[][];
}

/** Draw 0 leaves the conditions as they are. */
export const orderAt = (conditions: number, seed: number, draw: number): Int32Array =>
  draw ? shuffle(firstIntegers(conditions), randomAt(seed, "mantel", draw)) : firstIntegers(conditions);

/** Returns a function that writes a draw's shuffle of `pairs` to an address. */
export function shufflerOf(kernel: Kernel, pairs: Pairs, seed: number): (draw: number, out: number) => void {
  const conditions = conditionsOf(pairs.length);
  const [square, order] = [kernel.put(Float32Array, squareOf(pairs)), kernel.reserve(4 * conditions)];
  return (draw, out) => {
    kernel.view(Int32Array, order, conditions).set(orderAt(conditions, seed, draw));
    kernel.permutePairs(square, conditions, order, out);
  };
}

export const mantelTask: Task<MantelInput, Float64Array> = {
  analysis: "rsa",
  name: "mantel",
  *run({ method, seed, probe, targets }, { first, count }, kernel) {
    const comparer = new Comparer(kernel, method, probe.length);
    const places = targets.map((vectors) => vectors.map((pairs) => comparer.put(pairs)));
    const shuffleInto = shufflerOf(kernel, probe, seed);
    const shuffled = comparer.reserve();
    const values = new Float64Array(count * targets.length);
    for (let done = 0, at = 0; done < count; done++) {
      shuffleInto(first + done, shuffled);
      for (const vectors of places) {
        for (const place of vectors) values[at] += kernel.comparePairs(comparer.handle, place, shuffled, probe.length);
        values[at++] /= vectors.length;
      }
      if (done % 16 === 15) yield done / count;
    }
    return values;
  },
};

/** For each target, its statistic in each draw from 0. */
export async function mantelDraws(input: MantelInput, draws: number, context: RunContext): Promise<Float64Array[]> {
  const { method, probe, targets } = input;
  const workPerItem = probe.length * (20 + targets.flat().length * (method === "kendall" ? COSTS.tau : 4));
  const stage = { label: "Permuting conditions", task: mantelTask, input, count: draws + 1, workPerItem };
  const values = joined(await runStage(stage, context));
  const blank = new Float64Array(draws + 1);
  return targets.map((_, target) => blank.map((_, draw) => values[draw * targets.length + target]));
}

/** Sums in another order differ by rounding, and a category model has many shuffles that tie with the data. */
const TIE = 1e-6;

/** One-sided, for draw 0. */
export const pOfDraws = (draws: Float64Array): number => permutationP(draws.slice(1).sort(), draws[0] - TIE);

/** Each target's p against the largest statistic of any. */
export function familywisePs(targets: Float64Array[]): number[] {
  const maxima = targets.reduce((most, draws) => most.map((value, draw) => Math.max(value, draws[draw])));
  const sorted = maxima.slice(1).sort();
  return targets.map(([observed]) => permutationP(sorted, observed - TIE));
}
