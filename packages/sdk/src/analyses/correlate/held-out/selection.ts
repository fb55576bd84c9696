// Picking a region in each fold, for the observed score and for null draws alike.
import type { Model } from "../../../design/model.js";
import { putGraph } from "../../../engine/graph.js";
import type { Kernel } from "../../../engine/kernel.js";
import { type Rows, TileWindow } from "../../../engine/tiles.js";
import { type Folds, trainingOf } from "../../../resampling/folds.js";
import { joined, trainingBasis, type Vector } from "../../../stats/linear.js";
import type { Neighbours } from "../../../study/study.js";
import { cutAt, type Tail } from "../inference/test.js";
import { putFit, weightedFit } from "../inference/weighted-fit.js";
import type { Rule } from "./rule.js";

export interface Selection {
  rows: Rows;
  model: Model;
  rule: Rule;
  tail: Tail;
  /** The last has no test people: it is the whole sample, and gives the circular estimate. */
  folds: Folds;
  neighbours?: Neighbours;
}

/** Σ brain × score, Σ brain² and Σ score² */
export type Sums = [number, number, number];
const SUMS = 3;
/** No correlation reaches it. */
const NO_CUT = 2;

export const pooledR = ([both, brain, score]: Sums): number =>
  brain > 0 && score > 0 ? Math.max(-1, Math.min(1, both / Math.sqrt(brain * score))) : 0;

/** Centring would erase a mean, so a one-sample effect goes without. */
const centres = (model: Model) => model.test !== "one-sample";

export function putFolds(kernel: Kernel, folds: Folds, covariates: Vector[], people: number) {
  const bases = folds.map((tested) => trainingBasis(covariates, trainingOf(tested, people)));
  const starts = [0];
  for (const tested of folds) starts.push(starts[starts.length - 1] + tested.length);
  const handle = kernel.createFolds(
    people,
    folds.length,
    kernel.put(Int32Array, starts),
    kernel.put(Int32Array, folds.flat()),
    kernel.put(Float64Array, joined(bases.flat())),
    covariates.length,
  );
  const dfs = folds.map(
    (tested, fold) => people - tested.length - bases[fold].filter((column) => column.some(Boolean)).length - 1,
  );
  return { handle, dfs };
}

/** A score, and the signs by which people's residual maps are flipped, if they are. */
export interface Draw {
  score: Vector;
  signs?: Vector;
}

/** The kernel's state for one batch. Exact sweeps take one draw; the others need the whole sample as last fold. */
export class FoldSweep {
  readonly handle: number;
  readonly regions: number;
  readonly folds: number;
  private readonly tiles: TileWindow;
  private readonly drawn: number;
  private readonly measured: number;

  constructor(
    private readonly kernel: Kernel,
    private readonly selection: Selection,
    draws: number,
    kind: "exact" | "shuffled" | "flipped",
  ) {
    const { rows, model, rule, tail, folds, neighbours } = selection;
    this.tiles = new TileWindow(kernel, rows);
    const { handle, dfs } = putFolds(kernel, folds, model.covariates, model.people);
    const cutsByDf = new Map(
      [...new Set(dfs)].map((df) => [df, rule.kind === "top" ? NO_CUT : cutAt(rule.p, tail, df)]),
    );
    const cuts = kernel.put(
      Float32Array,
      dfs.map((df) => cutsByDf.get(df) ?? NO_CUT),
    );
    this.folds = handle;
    this.regions = kernel.createRegions(this.tiles.handle, this.tiles.features, handle, draws, centres(model));
    if (rule.kind === "top") kernel.pickStrongest(this.regions, Math.min(rule.count, this.tiles.features));
    if (rule.kind === "cluster" && neighbours)
      kernel.pickClusters(this.regions, putGraph(kernel, neighbours), rule.extent);
    const fit = putFit(kernel, weightedFit(rows, kind === "flipped" ? model : { ...model, varianceGroups: [] }));
    this.handle = kernel.createFoldSweep(
      this.tiles.handle,
      handle,
      this.regions,
      draws,
      cuts,
      tail,
      fit,
      kind === "flipped",
      kind === "exact",
    );
    this.drawn = kernel.reserve(16 * model.people);
    this.measured = kernel.reserve(8 * folds.length * (SUMS + 2 * model.people));
  }

  private putDraw({ score, signs }: Draw): [score: number, signs: number] {
    const values = this.kernel.view(Float64Array, this.drawn, 2 * score.length);
    values.set(score);
    if (signs) values.set(signs, score.length);
    return [this.drawn, signs ? this.drawn + 8 * score.length : 0];
  }

  /** Picks every fold's region for each draw, and sums each person's map over it. */
  *select(draws: readonly Draw[]): Generator<number> {
    const { kernel, tiles, regions } = this;
    for (const [index, draw] of draws.entries()) kernel.setFoldScore(this.handle, index, ...this.putDraw(draw));
    yield* tiles.sweep((first) => kernel.sweepFolds(this.handle, first));
    kernel.settleRegions(regions);
    for (let first = 0; first < tiles.features; first += tiles.width) {
      if (!kernel.awaitsTile(regions, first)) continue;
      tiles.load(first);
      kernel.addAwaited(regions, first);
    }
  }

  /** Measures a draw's regions. What it returns reads kernel memory, so it holds only until the next call. */
  measure(index: number, draw: Draw, folds = this.folds) {
    const { model } = this.selection;
    const size = SUMS + 2 * model.people;
    this.kernel.measureFolds(this.handle, folds, index, ...this.putDraw(draw), centres(model), this.measured);
    const values = this.kernel.view(Float64Array, this.measured, this.selection.folds.length * size);
    return {
      sums: (fold: number): Sums => [values[fold * size], values[fold * size + 1], values[fold * size + 2]],
      brain: (fold: number, person: number) => values[fold * size + SUMS + person],
    };
  }
}

/** One ratio over all folds and repeats. */
export function addSums(folds: number, sumsOf: (fold: number) => Sums): Sums {
  const total: Sums = [0, 0, 0];
  for (let fold = 0; fold < folds; fold++) {
    const sums = sumsOf(fold);
    for (let j = 0; j < SUMS; j++) total[j] += sums[j];
  }
  return total;
}
