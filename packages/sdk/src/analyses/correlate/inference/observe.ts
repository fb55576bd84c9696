import type { RunContext } from "../../../context.js";
import type { Model } from "../../../design/model.js";
import { runStage } from "../../../engine/stage.js";
import type { Task } from "../../../engine/task.js";
import { type Rows, TileWindow, tileCount, tileWidth } from "../../../engine/tiles.js";
import { joined } from "../../../stats/linear.js";
import { pooledStatistic, putStatistic, statisticOf } from "./probes.js";

/** One value per feature, in full precision. */
export interface Observed {
  /** The partial correlation; the multiple correlation when several terms are tested. */
  r: Float32Array;
  /** The test statistic on the scale of r. It is r itself unless variances are unequal. */
  statistic: Float32Array;
  mean: Float32Array;
}

export const observeTask: Task<{ rows: Rows; model: Model }, Observed> = {
  analysis: "correlate",
  name: "observe",
  *run({ rows, model }, batch, kernel) {
    const tiles = new TileWindow(kernel, rows);
    const offset = batch.first * tiles.width;
    const size = Math.min(batch.count * tiles.width, tiles.features - offset);
    const fit = tiles.fit(model.basis);
    const maps = (model.varianceGroups ? [pooledStatistic, statisticOf] : [statisticOf]).map((make) => {
      const statistic = make(model);
      return {
        handle: kernel.createExactStatistic(tiles.handle, fit, ...putStatistic(kernel, statistic)),
        probes: kernel.put(Float64Array, joined(statistic.probes)),
        lines: kernel.reserve(4 * statistic.probes.length * tiles.width),
        values: new Float32Array(size),
      };
    });
    const [mean, means] = [new Float32Array(size), kernel.reserve(4 * tiles.width)];
    for (let done = 0; done < size; done += tiles.width) {
      const count = tiles.load(offset + done);
      for (const { handle, probes, lines, values } of maps) {
        kernel.exactStatistic(handle, probes, lines, means);
        values.set(kernel.view(Float32Array, lines, count), done);
      }
      mean.set(kernel.view(Float32Array, means, count), done);
      yield done / size;
    }
    return { r: maps[0].values, statistic: maps[maps.length - 1].values, mean };
  },
};

export async function observe(rows: Rows, model: Model, context: RunContext): Promise<Observed> {
  const parts = await runStage(
    {
      label: "Correlating",
      task: observeTask,
      input: { rows, model },
      count: tileCount(rows),
      workPerItem: 20 * (model.basis.length + 4) * rows.length * tileWidth(rows),
    },
    context,
  );
  const whole = (layer: keyof Observed) => {
    const values = new Float32Array(rows[0].length);
    let filled = 0;
    for (const part of parts) {
      values.set(part[layer], filled);
      filled += part[layer].length;
    }
    return values;
  };
  const r = whole("r");
  return { r, statistic: model.varianceGroups ? whole("statistic") : r, mean: whole("mean") };
}
