// One number per trial and parcel, in two ways. The task is only ever given one person's runs from one session.
import type { Kernel } from "../../../engine/kernel.js";
import type { Task } from "../../../engine/task.js";
import { Discriminant, type KernelRows, putRows } from "../../../stats/discriminant.js";
import { dot, lengthOf, meanOf } from "../../../stats/linear.js";
import { baselineWeights } from "../../extract/model/windows.js";

export interface ScoreInput {
  /** The trials of each run in turn. */
  patterns: Float32Array[];
  /** For each run, the side of the contrast that each trial is on: 0 for the first. */
  sides: number[][];
  parcels: Int32Array[];
  shrinkage: number;
}

export type ParcelScores = Record<"mean" | "lda", Float32Array>;

/** Centres each run, and returns its rows. */
function centreRuns(kernel: Kernel, { pointer, width }: KernelRows, sides: number[][]): number[][] {
  let first = 0;
  return sides.map((run) => {
    kernel.subtractBaseline(
      pointer + 4 * first * width,
      run.length,
      width,
      kernel.put(Float32Array, baselineWeights(run)),
    );
    return run.map(() => first++);
  });
}

/**
 * Each run is scored once and also trains the weights for the others, so its noise enters the effect twice. With q the
 * share of the training effect that does not carry over, the effect varies 1 + q times as much as independent trials
 * would make it. The model would take that excess for true change between sessions, so the trials are spread to
 * match. The condition means, and with them the ICC, stay as they are.
 */
function allowForReuse(scores: Float32Array, labels: Int32Array, trainingEffect: number): void {
  const means = [0, 1].map((side) =>
    meanOf(scores.filter((score, trial) => labels[trial] === side && !Number.isNaN(score))),
  );
  const lost = Math.min(1, Math.max(0, 1 - (means[0] - means[1]) / trainingEffect));
  const spread = Math.sqrt(1 + lost);
  for (const [trial, side] of labels.entries()) scores[trial] = means[side] + spread * (scores[trial] - means[side]);
}

function scoreParcel({ patterns, sides, shrinkage }: ScoreInput, features: Int32Array, kernel: Kernel): ParcelScores {
  const [mean, lda] = [0, 1].map(() => new Float32Array(patterns.length).fill(Number.NaN));
  const rows = putRows(kernel, patterns, features);
  if (!rows.present) return { mean, lda };
  const runs = centreRuns(kernel, rows, sides);
  const discriminant = new Discriminant(kernel, rows, 2);
  mean.set(discriminant.project(new Float64Array(rows.width).fill(1 / rows.present), runs.flat()));
  const labels = Int32Array.from(sides.flat());
  const trainingEffects: number[] = [];
  for (const held of runs) {
    if (!discriminant.fit(labels.slice().fill(-1, held[0], held[0] + held.length), shrinkage)) continue;
    const weights = discriminant.weights([1, -1]);
    const length = lengthOf(weights);
    const scores = discriminant.project(weights, held).map((score) => score / length);
    lda.set(scores, held[0]);
    if (length)
      trainingEffects.push((dot(weights, discriminant.meanOf(0)) - dot(weights, discriminant.meanOf(1))) / length);
  }
  allowForReuse(lda, labels, meanOf(trainingEffects));
  return { mean, lda };
}

export const scoreTask: Task<ScoreInput, ParcelScores[]> = {
  analysis: "reliability",
  name: "score",
  *run(input, { first, count }, kernel) {
    const scores: ParcelScores[] = [];
    for (const features of input.parcels.slice(first, first + count)) {
      kernel.releaseAll();
      scores.push(scoreParcel(input, features, kernel));
      yield scores.length / count;
    }
    return scores;
  },
};
