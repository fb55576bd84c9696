import type { RunContext } from "../../../context.js";
import type { Model } from "../../../design/model.js";
import { runStage, type Stage } from "../../../engine/stage.js";
import type { Task } from "../../../engine/task.js";
import { type Rows, TileWindow } from "../../../engine/tiles.js";
import { joined } from "../../../stats/linear.js";
import { crossedStage } from "./crossed-draws.js";
import { combined, type NullDraws, NullSummary, sweepShare } from "./null-summary.js";
import { nullStatisticOf, probesAt, putStatistic, statisticOf } from "./probes.js";
import { formsClusters, type Test } from "./test.js";
import { weightedFit } from "./weighted-fit.js";

/** Small enough for the null distribution to be seen growing, large enough to repay loading the tiles. */
const LIVE_BATCH = { draws: 320, halfProducts: 192 };

interface NullInput {
  rows: Rows;
  model: Model;
  test: Test;
}

export const nullDrawsTask: Task<NullInput, NullDraws> = {
  analysis: "correlate",
  name: "null-draws",
  *run({ rows, model, test }, { first, count }, kernel) {
    const tiles = new TileWindow(kernel, rows);
    const fit = weightedFit(rows, model);
    const statistic = nullStatisticOf(model, fit);
    const summary = new NullSummary(kernel, model, test, tiles.features, count);
    const fitted = tiles.fit(fit.readers, fit.writers);
    const sweep = kernel.createNullSweep(tiles.handle, fitted, summary.handle, ...putStatistic(kernel, statistic));
    const probes = kernel.reserve(8 * statistic.probes.length * model.people);
    const probeValues = kernel.view(Float64Array, probes, statistic.probes.length * model.people);
    for (let draw = 0; draw < count; draw++) {
      const drawn = probesAt(statistic, model.basis, test.shuffler, 1 + first + draw);
      for (const [j, probe] of drawn.entries()) probeValues.set(probe, j * model.people);
      kernel.setNullProbes(sweep, draw, probes);
    }
    yield* tiles.sweep((feature) => kernel.sweepNullDraws(sweep, feature), sweepShare(test));
    return yield* summary.finish();
  },
};

function independentStage(input: NullInput): Stage<NullInput, NullDraws> {
  const { rows, model, test } = input;
  const features = rows[0].length;
  const products = statisticOf(model).probes.length * model.people;
  const wholeMaps = test.methods.includes("tfce") ? features : 0;
  const hits = formsClusters(test) ? test.clusterP * features : 0;
  return {
    label: "Permuting",
    task: nullDrawsTask,
    input,
    count: test.draws,
    workPerItem: products * (features + 200) + 700 * wholeMaps,
    bytesPerItem: 2 * products + 2 * wholeMaps + 24 * hits,
  };
}

/** Every null draw for one score, in order. `observed` is its strongest statistic, for the live histogram. */
export async function drawNulls(
  rows: Rows,
  model: Model,
  test: Test,
  observed: number,
  context: RunContext,
): Promise<NullDraws> {
  const input = { rows, model, test };
  const stage = test.crossing ? crossedStage(input, test.crossing) : independentStage(input);
  const liveBatch = Math.max(
    test.crossing ? LIVE_BATCH.halfProducts / test.crossing.side : LIVE_BATCH.draws,
    Math.ceil(stage.count / 40),
  );
  const values: number[] = [];
  const parts = await runStage(
    {
      ...stage,
      largestBatch: context.liveNull ? liveBatch : undefined,
      onBatch({ maxt }) {
        for (const value of maxt) values.push(value);
        return { nullDistribution: { label: "Strongest r with shuffled scores", values, observed } };
      },
    },
    context,
  );
  return combined(parts, joined);
}
