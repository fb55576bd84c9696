// The largest statistic and cluster of crossed draws, and how many of those draws a study needs.
import type { RunContext } from "../../../context.js";
import type { Model } from "../../../design/model.js";
import { eachApart } from "../../../engine/keeping.js";
import { runStage, type Stage } from "../../../engine/stage.js";
import type { Task } from "../../../engine/task.js";
import { type Rows, TileWindow, tileCount, tileWidth } from "../../../engine/tiles.js";
import { blockAt, type Crossing, designEffect, halvesOf, likenessOf } from "../../../resampling/crossed.js";
import { joined } from "../../../stats/linear.js";
import { mayCross } from "./may-cross.js";
import { combined, type NullDraws, NullSummary } from "./null-summary.js";
import { formsClusters, type Test } from "./test.js";

/** The pilot's blocks are numbered apart from the test's, and never enter it, so the test stays exact. */
const PILOT = { firstBlock: 2 ** 24, side: 16, blocks: 12, features: 30_000, stretches: 4 };
/** Past this many crossed draws for each independent one, too little is saved. */
const MOST_PER_DRAW = 8;

interface CrossedInput {
  rows: Rows;
  model: Model;
  test: Test;
  /** For the pilot: the tiles that it looks at. */
  pilotTiles?: number[];
}

export const crossedDrawsTask: Task<CrossedInput & { side: number }, NullDraws> = {
  analysis: "correlate",
  name: "crossed-draws",
  *run({ rows, model, test, pilotTiles, side }, { first, count }, kernel) {
    const tiles = new TileWindow(kernel, rows);
    const summary = new NullSummary(kernel, model, test, tiles.features, count * side ** 2);
    const halves = halvesOf(test.shuffler);
    const members = kernel.put(Int32Array, halves.members.flat());
    const fit = tiles.fit(model.basis);
    const sweep = kernel.createCrossedSweep(tiles.handle, fit, summary.handle, members, halves.members[0].length, side);
    const probes = kernel.reserve(8 * side * model.people);
    const firstBlock = first + (pilotTiles ? PILOT.firstBlock : 0);
    for (let block = 0; block < count; block++) {
      const drawn = blockAt(test.shuffler, halves, side, firstBlock + block, model.probes[0]);
      kernel.view(Float64Array, probes, side * model.people).set(joined(drawn));
      kernel.setCrossedBlock(sweep, block, probes);
    }

    const visited = pilotTiles ?? [...Array(tileCount(rows)).keys()];
    for (const [done, tile] of visited.entries()) {
      tiles.load(tile * tiles.width);
      kernel.sweepCrossedDraws(sweep, tile * tiles.width);
      yield (done + 1) / visited.length;
    }
    return yield* summary.finish(firstBlock === 0 ? 1 : 0);
  },
};

export function crossedStage(
  input: CrossedInput,
  { side, blocks }: Crossing,
): Stage<CrossedInput & { side: number }, NullDraws> {
  const { rows, model, test, pilotTiles } = input;
  const features = pilotTiles ? pilotTiles.length * tileWidth(rows) : rows[0].length;
  const hits = formsClusters(test) ? test.clusterP * features : 0;
  return {
    label: pilotTiles ? "Counting the permutations needed" : "Permuting",
    task: crossedDrawsTask,
    input: { ...input, side },
    count: blocks,
    workPerItem: side * (model.people + 25) * (features + 200),
    bytesPerItem: 2 * side * model.people + side ** 2 * (28 + 24 * hits),
  };
}

/** Stretches of tiles spread over the map, each long enough to hold clusters. */
function pilotTilesOf(rows: Rows): number[] {
  const tiles = tileCount(rows);
  const length = Math.ceil(PILOT.features / PILOT.stretches / tileWidth(rows));
  const period = Math.max(length, Math.floor(tiles / PILOT.stretches));
  const skipped = Math.floor((period - length) / 2);
  return [...Array(tiles).keys()].filter((tile) => tile >= skipped && (tile - skipped) % period < length);
}

/** The blocks that match the precision of `test.draws` independent draws, unless those are to be used. */
export async function crossingFor(
  rows: Rows,
  models: Model[],
  test: Test,
  context: RunContext,
): Promise<Crossing | undefined> {
  const units = test.shuffler.structure.units.length;
  const haveOneProbe = models.every((model) => model.probes.length === 1 && !model.varianceGroups);
  if (!haveOneProbe || !mayCross(rows[0].length, units, test.draws, test.methods)) return undefined;
  const pilotTiles = pilotTilesOf(rows);
  const likenesses = await eachApart(models, context, async (model, context) => {
    const parts = await runStage(crossedStage({ rows, model, test, pilotTiles }, PILOT), context);
    const pilot = combined(parts, joined);
    return test.methods.map((method) => likenessOf(pilot[method], PILOT.side));
  });
  // Larger blocks save products and need more draws. With clusters, it is the draws that cost.
  const crossings = (formsClusters(test) ? [16] : [16, 32]).flatMap((side) => {
    const perDraw = designEffect(Math.max(...likenesses.flat()), side, units);
    // An even number keeps two threads equally busy.
    return perDraw > MOST_PER_DRAW ? [] : { side, blocks: 2 * Math.ceil((perDraw * (test.draws + 1)) / side ** 2 / 2) };
  });
  return crossings.sort((a, b) => a.side * a.blocks - b.side * b.blocks).at(0);
}
