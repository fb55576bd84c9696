// Picking a region in each fold, for the observed score and for null draws alike.
import type { Model } from "../../../design/model.js";
import { putGraph } from "../../../engine/graph.js";
import type { Kernel } from "../../../engine/kernel.js";
import { type Rows, TileWindow, tileWidthFor } from "../../../engine/tiles.js";
import { type Folds, trainingOf } from "../../../resampling/folds.js";
import { clampedR, joined, trainingBasis, type Vector } from "../../../stats/linear.js";
import type { Neighbours } from "../../../study/study.js";
import { cutAt, type Tail } from "../inference/test.js";
import { weightedFit } from "../inference/weighted-fit.js";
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
  brain > 0 && score > 0 ? clampedR(both / Math.sqrt(brain * score)) : 0;

/** Each fold of each draw costs a little for every tile, so where tiles are small they are taken two at a time. */
const foldWidthFor = (people: number, features: number) =>
  Math.min((people <= 256 ? 2 : 1) * tileWidthFor(people, features), 8 * Math.ceil(features / 8));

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

/** A feature is tried in the folds if its whole-sample strength beats slope × max(bar, leastBar) − margin. */
export type Screen = [slope: number, margin: number, leastBar: number];

/** The kernel's state for one batch: the real scores in some folds, or null draws in all of them. */
export class FoldSweep {
  readonly regions: number;
  readonly folds: number;
  private readonly tiles: TileWindow;
  private readonly basis: number;
  private readonly fit: number;
  private readonly drawn: number;
  private readonly measured: number;

  constructor(
    private readonly kernel: Kernel,
    private readonly selection: Selection,
    draws: number,
    private readonly flips = false,
  ) {
    const { rows, model, rule, tail, folds, neighbours } = selection;
    this.tiles = new TileWindow(kernel, rows, foldWidthFor(rows.length, rows[0].length));
    const { handle, dfs } = putFolds(kernel, folds, model.covariates, model.people);
    const cutsByDf = new Map(
      [...new Set(dfs)].map((df) => [df, rule.kind === "top" ? NO_CUT : cutAt(rule.p, tail, df)]),
    );
    const cuts = kernel.put(
      Float32Array,
      dfs.map((df) => cutsByDf.get(df) ?? NO_CUT),
    );
    this.folds = handle;
    const { features } = this.tiles;
    this.regions = kernel.createRegions(this.tiles.handle, features, draws, handle, cuts, tail, centres(model));
    if (rule.kind === "top") kernel.pickStrongest(this.regions, Math.min(rule.count, this.tiles.features));
    if (rule.kind === "cluster" && neighbours)
      kernel.pickClusters(this.regions, putGraph(kernel, neighbours), rule.extent);
    this.basis = kernel.put(Float64Array, joined(model.basis));
    const { readers, writers } = weightedFit(rows, flips ? model : { ...model, varianceGroups: [] });
    this.fit = this.tiles.fit(readers, writers);
    this.drawn = kernel.reserve(16 * model.people);
    this.measured = kernel.reserve(8 * folds.length * (SUMS + 2 * model.people));
  }

  private putDraw({ score, signs }: Draw): [score: number, signs: number] {
    const values = this.kernel.view(Float64Array, this.drawn, 2 * score.length);
    values.set(score);
    if (signs) values.set(signs, score.length);
    return [this.drawn, signs ? this.drawn + 8 * score.length : 0];
  }

  /** Picks every fold's region for the real scores, and sums each person's map over it. */
  selectObserved(): Generator<number> {
    const { kernel, tiles, folds, regions, basis } = this;
    const [score] = this.putDraw({ score: this.selection.model.score });
    const sweep = kernel.createExactFoldSweep(tiles.handle, this.fit, folds, regions, basis, score);
    return this.select((first) => kernel.sweepExactFolds(sweep, first));
  }

  /** The same for null draws. The last fold must be the whole sample. */
  selectNulls(draws: readonly Draw[], screen?: Screen): Generator<number> {
    const { kernel, tiles, folds, regions, basis, flips } = this;
    const sweep = kernel.createNullFoldSweep(tiles.handle, this.fit, folds, regions, draws.length, basis, flips);
    if (screen) kernel.screenFolds(sweep, ...screen);
    for (const [index, draw] of draws.entries()) kernel.setFoldScore(sweep, index, ...this.putDraw(draw));
    return this.select((first) => kernel.sweepNullFolds(sweep, first));
  }

  private *select(sweepTile: (first: number) => void): Generator<number> {
    const { kernel, tiles, regions } = this;
    yield* tiles.sweep(sweepTile);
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
    this.kernel.measureFolds(
      this.regions,
      this.fit,
      folds,
      index,
      ...this.putDraw(draw),
      centres(model),
      this.measured,
    );
    const values = this.kernel.view(Float64Array, this.measured, this.selection.folds.length * size);
    return {
      sums: (fold: number): Sums => [values[fold * size], values[fold * size + 1], values[fold * size + 2]],
      brain: (fold: number, person: number) => values[fold * size + SUMS + person],
      score: (fold: number, person: number) => values[fold * size + SUMS + model.people + person],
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
