// Picking a region in each fold, for the observed score and for null draws alike.
import type { Model } from "../../../design/model.js";
import { putGraph } from "../../../engine/graph.js";
import type { Kernel } from "../../../engine/kernel.js";
import { type Rows, TileWindow } from "../../../engine/tiles.js";
import { type Folds, trainingOf } from "../../../resampling/folds.js";
import { joined, trainingBasis, type Vector } from "../../../stats/linear.js";
import type { Neighbours } from "../../../study/study.js";
import { cutAt, type Tail } from "../inference/test.js";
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

/** The kernel's state for one batch. Exact sweeps take one draw; the others need the whole sample as last fold. */
export class FoldSweep {
  readonly handle: number;
  readonly regions: number;
  readonly folds: number;
  private readonly tiles: TileWindow;
  private readonly basis: number;
  private readonly score: number;
  private readonly measured: number;

  constructor(
    private readonly kernel: Kernel,
    private readonly selection: Selection,
    draws: number,
    exact: boolean,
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
    this.handle = kernel.createFoldSweep(this.tiles.handle, handle, this.regions, draws, cuts, tail, exact);
    this.basis = kernel.put(Float64Array, joined(model.basis));
    this.score = kernel.reserve(8 * model.people);
    this.measured = kernel.reserve(8 * folds.length * (SUMS + 2 * model.people));
  }

  private putScore(score: Vector): number {
    this.kernel.view(Float64Array, this.score, score.length).set(score);
    return this.score;
  }

  /** Picks every fold's region for each draw's score, and sums each person's map over it. */
  *select(scores: readonly Vector[]): Generator<number> {
    const { kernel, tiles, regions } = this;
    for (const [draw, score] of scores.entries()) kernel.setFoldScore(this.handle, draw, this.putScore(score));
    yield* tiles.sweep((first) => {
      kernel.residualiseTile(tiles.handle, this.basis, this.selection.model.basis.length);
      kernel.sweepFolds(this.handle, first);
    });
    kernel.settleRegions(regions);
    for (let first = 0; first < tiles.features; first += tiles.width) {
      if (!kernel.awaitsTile(regions, first)) continue;
      tiles.load(first);
      kernel.addAwaited(regions, first);
    }
  }

  /** Measures a draw's regions. What it returns reads kernel memory, so it holds only until the next call. */
  measure(draw: number, score: Vector, folds = this.folds) {
    const { model } = this.selection;
    const size = SUMS + 2 * model.people;
    this.kernel.measureFolds(this.handle, folds, draw, this.putScore(score), centres(model), this.measured);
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
