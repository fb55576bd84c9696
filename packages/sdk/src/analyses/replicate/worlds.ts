// Shuffling the score gives maps of noise with the study's own correlations between features. Deconvolved as they are,
// they show what noise could give. With known effects added, they show how far deconvolution errs in such a study.
import type { RunContext } from "../../context.js";
import type { Model } from "../../design/model.js";
import type { Kernel } from "../../engine/kernel.js";
import { runStage } from "../../engine/stage.js";
import type { Batch, Task } from "../../engine/task.js";
import { type Rows, TileWindow } from "../../engine/tiles.js";
import type { Shuffler } from "../../resampling/shuffles.js";
import { meanOf } from "../../stats/linear.js";
import { pooledStatistic, probesAt, putStatistic } from "../correlate/inference/probes.js";

/** The points of the kernel's grid of true effects, in units of z. */
export const GRID = { points: 64, step: 0.25 } as const;
/** In a list of effects, a feature that deconvolution leaves out. */
export const LEFT_OUT = -128;

const SPREAD_DRAWS = 200;
/** The cost of two fits, in the engine's multiply-adds. */
const FIT_WORK = 3e7;

export interface Shuffled {
  rows: Rows;
  model: Model;
  shuffler: Shuffler;
  /** Takes atanh r to a z of variance 1. */
  scale: number;
}

/** For one shuffle, tables of [alpha][grid point]: how many hits have each true effect. */
export interface World {
  /** As estimated on the noise alone. */
  noise: Float32Array;
  /** As estimated once effects are planted, and as they really are. */
  estimate: Float32Array;
  truth: Float32Array;
}

/** Calls `visit` with the address of each draw's map of z, and with its Σz². */
function* eachNullMap(
  { rows, model, shuffler, scale }: Shuffled,
  { first, count }: Batch,
  kernel: Kernel,
  visit: (map: number, squares: number) => void,
): Generator<number> {
  const tiles = new TileWindow(kernel, rows);
  const statistic = pooledStatistic(model);
  const summary = kernel.createNullSummary(count, 0, 1);
  const fit = tiles.fit(model.basis);
  const sweep = kernel.createNullSweep(tiles.handle, fit, summary, ...putStatistic(kernel, statistic));
  const probe = kernel.reserve(8 * model.people);
  for (let draw = 0; draw < count; draw++) {
    kernel.view(Float64Array, probe, model.people).set(probesAt(statistic, model.basis, shuffler, 1 + first + draw)[0]);
    kernel.setNullProbes(sweep, draw, probe);
  }
  kernel.keepNullMaps(summary, tiles.features);
  yield* tiles.sweep((feature) => kernel.sweepNullDraws(sweep, feature), 0.5);
  const map = kernel.reserve(4 * (tiles.features + 8));
  for (let draw = 0; draw < count; draw++) {
    visit(map, kernel.fisherScale(kernel.nullMap(summary, draw), tiles.features, scale, map));
    yield 0.5 + (draw + 1) / count / 2;
  }
}

export const nullSpreadTask: Task<Shuffled, number[]> = {
  analysis: "replicate",
  name: "null-spread",
  *run(input, batch, kernel) {
    const sums: number[] = [];
    yield* eachNullMap(input, batch, kernel, (_, squares) => sums.push(squares));
    return sums;
  },
};

type Planting = Shuffled & { cuts: number[]; effects: Int8Array };

export const worldsTask: Task<Planting, World[]> = {
  analysis: "replicate",
  name: "worlds",
  *run(input, batch, kernel) {
    const { cuts, effects } = input;
    const deconvolver = kernel.createDeconvolver(kernel.put(Float32Array, cuts), cuts.length);
    const planted = kernel.put(Int8Array, effects);
    const length = cuts.length * GRID.points;
    const tables = [0, 1, 2].map(() => kernel.reserve(4 * length));
    const worlds: World[] = [];
    yield* eachNullMap(input, batch, kernel, (map) => {
      kernel.deconvolve(deconvolver, map, planted, effects.length, false, tables[0], tables[2]);
      kernel.deconvolve(deconvolver, map, planted, effects.length, true, tables[1], tables[2]);
      const [noise, estimate, truth] = tables.map((table) => kernel.view(Float32Array, table, length).slice());
      worlds.push({ noise, estimate, truth });
    });
    return worlds;
  },
};

const costOf = ({ rows }: Shuffled, more = 0) => ({
  workPerItem: (rows.length + 200) * rows[0].length + more,
  bytesPerItem: 2 * (rows[0].length + rows.length),
});

/** The variance of z under shuffles of whole families, over the features that vary. */
export async function nullVariance(input: Shuffled, varying: number, context: RunContext): Promise<number> {
  const stage = { label: "Shuffling families", task: nullSpreadTask, input, count: SPREAD_DRAWS, ...costOf(input) };
  return meanOf((await runStage(stage, context)).flat()) / varying;
}

export async function simulateWorlds(input: Planting, count: number, context: RunContext): Promise<World[]> {
  const stage = { label: "Deconvolving shuffles", task: worldsTask, input, count, ...costOf(input, FIT_WORK) };
  return (await runStage(stage, context)).flat();
}
