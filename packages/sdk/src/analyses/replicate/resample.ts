import type { RunContext } from "../../context.js";
import { runStage } from "../../engine/stage.js";
import type { Task } from "../../engine/task.js";
import { type Rows, TileWindow, tileCount, tileWidth } from "../../engine/tiles.js";
import { joined, type Vector } from "../../stats/linear.js";
import type { Draws } from "./draws.js";
import type { CurvePoint } from "./result.js";

export interface Resampling {
  rows: Rows;
  basis: Vector[];
  design: Vector[];
  sizes: number[];
  /** The whole study's r, and its critical r at each alpha. */
  observed: Float32Array;
  studyCuts: number[];
  whole: Draws;
  pairs: Draws[];
}

export type Resampled = Omit<
  CurvePoint,
  "n" | "power" | "powerCi" | "noisePower" | "apparentOnNoise" | "biased" | "extrapolated"
>;

// The totals that the kernel's countErrors and countPairs keep.
const SIZE_TOTALS = 4;
const CUT_TOTALS = 6;
const PAIR_TOTALS = 2;

function layoutOf({ sizes, studyCuts }: Pick<Resampling, "sizes" | "studyCuts">) {
  const perSize = SIZE_TOTALS + CUT_TOTALS * studyCuts.length;
  const pairStart = (kind: number) => sizes.length * (perSize + kind * PAIR_TOTALS * studyCuts.length);
  return { perSize, pairStart, length: pairStart(2) };
}

/** Each tile keeps its own totals, so that they are added in the same order however tiles are batched. */
export const resampleTask: Task<Resampling, Float64Array[]> = {
  analysis: "replicate",
  name: "resample",
  *run(input, { first, count }, kernel) {
    const { rows, design, sizes, observed, studyCuts } = input;
    const tiles = new TileWindow(kernel, rows);
    const columns = kernel.put(Float32Array, joined([...design, design[0]]));
    const samples = kernel.createSamples(
      tiles.handle,
      tiles.fit(input.basis),
      design.length,
      columns,
      kernel.put(Int32Array, sizes),
      sizes.length,
    );
    const [whole, ...pairs] = [input.whole, ...input.pairs].map((draws) =>
      kernel.createDraws(
        draws.count,
        draws.sizeCount,
        studyCuts.length,
        kernel.put(Uint32Array, draws.picks),
        kernel.put(Float32Array, draws.whitening),
        kernel.put(Float32Array, draws.cuts),
      ),
    );
    const cuts = kernel.put(Float32Array, studyCuts);
    const scratch = kernel.createTallyScratch(sizes.length, studyCuts.length);
    const { pairStart, length } = layoutOf(input);
    const totals = kernel.reserve(8 * length);
    const tileR = kernel.reserve(4 * tiles.width);

    const outputs: Float64Array[] = [];
    for (let tile = 0; tile < count; tile++) {
      const start = (first + tile) * tiles.width;
      const features = tiles.load(start);
      kernel
        .view(Float32Array, tileR, tiles.width)
        .fill(0)
        .set(observed.subarray(start, start + features));
      kernel.view(Float64Array, totals, length).fill(0);
      for (let strip = 0; strip < features; strip += 8) {
        kernel.holdStrip(samples, strip);
        kernel.countErrors(samples, whole, tileR + 4 * strip, cuts, scratch, totals);
        for (const [kind, draws] of pairs.entries())
          kernel.countPairs(samples, draws, scratch, totals + 8 * pairStart(kind));
        if (strip % 64 === 0) yield (tile + strip / features) / count;
      }
      outputs.push(kernel.view(Float64Array, totals, length).slice());
    }
    return outputs;
  },
};

const ratio = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);

export const NOT_RESAMPLED: Resampled = {
  apparentPower: null,
  falseNegative: null,
  falsePositive: null,
  signError: null,
  inflation: null,
  inflationTwice: null,
  inflationThrice: null,
  replication: null,
  splitReplication: null,
  spread: null,
  meanSquare: null,
};

/** The resampled measures, as [alpha][size]. `hits` counts the study's significant features at each alpha. */
export async function resample(input: Resampling, hits: number[], context: RunContext): Promise<Resampled[][]> {
  const { rows, observed, sizes, design, whole, pairs } = input;
  const picks = [whole, ...pairs].reduce((sum, draws) => sum + draws.picks.length + 20 * draws.cuts.length, 0);
  const batches = await runStage(
    {
      label: "Resampling",
      task: resampleTask,
      input,
      count: tileCount(rows),
      workPerItem: 2 * (design.length + 1) * picks * tileWidth(rows),
      largestBatch: 4,
    },
    context,
  );
  const { perSize, pairStart, length } = layoutOf(input);
  const totals = new Float64Array(length);
  for (const tile of batches.flat()) for (let i = 0; i < length; i++) totals[i] += tile[i];

  const signs = [0, 0];
  for (const r of observed) if (r) signs[Number(r < 0)]++;
  const varying = signs[0] + signs[1];
  return hits.map((significant, cut) =>
    sizes.map((_, size) => {
      const [flippedUp, flippedDown, spreads, squares] = totals.subarray(size * perSize);
      const [again, others, repeated, ...inflated] = totals.subarray(size * perSize + SIZE_TOTALS + cut * CUT_TOTALS);
      const flips = [flippedUp, flippedDown].flatMap(
        (flipped, side) => ratio(flipped, signs[side] * whole.count) ?? [],
      );
      const pairShare = (kind: number) => {
        const [either, both] = totals.subarray(pairStart(kind) + PAIR_TOTALS * (size * hits.length + cut));
        return ratio(both, either);
      };
      const apparentPower = ratio(again, significant * whole.count);
      return {
        apparentPower,
        falseNegative: apparentPower === null ? null : 1 - apparentPower,
        falsePositive: ratio(others, (varying - significant) * whole.count),
        signError: ratio((flips[0] ?? 0) + (flips[1] ?? 0), flips.length),
        inflation: ratio(inflated[0], repeated),
        inflationTwice: ratio(inflated[1], repeated),
        inflationThrice: ratio(inflated[2], repeated),
        replication: pairShare(0),
        splitReplication: pairShare(1),
        spread: ratio(spreads, varying),
        meanSquare: ratio(squares, varying * whole.count),
      };
    }),
  );
}
