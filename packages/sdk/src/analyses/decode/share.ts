// One split in the kernel. Whatever is fitted here is fitted to the training samples, which come first in every line.

import { gather } from "../../engine/features.js";
import type { Kernel } from "../../engine/kernel.js";
import { valuesOf } from "../../engine/rows.js";
import { type Rows, TileWindow } from "../../engine/tiles.js";
import { lengthOf, trainingBasis, type Vector } from "../../stats/linear.js";
import { putFolds } from "../correlate/held-out/selection.js";
import type { Problem, Split } from "./problem.js";

/** Deals whole units to the inner folds in turn. */
function innerBlocks({ unitOf, innerFolds }: Problem, train: number[]): number[][] {
  if (!innerFolds) return train.map((sample) => [sample]);
  const blocks: number[][] = [];
  const blockOf = new Map<number, number>();
  for (const sample of train) {
    const block = blockOf.get(unitOf[sample]) ?? blockOf.size % innerFolds;
    blockOf.set(unitOf[sample], block);
    blocks[block] ??= [];
    blocks[block].push(sample);
  }
  return blocks;
}

function unitRows(rows: Rows): Rows {
  return rows.map((each) => {
    const row = valuesOf(each);
    const length = lengthOf(row) || 1;
    return new Float32Array(row).map((value) => value / length);
  });
}

type PreparedTile = Record<"residuals" | "width" | "first" | "count" | "gains" | "factors", number>;

export class Share {
  readonly members: number[];
  /** Where each inner fold starts among the training samples, and where the last ends. */
  readonly starts = [0];
  readonly count: number;
  readonly trained: number;
  /** The length of a line in the kernel. */
  readonly side: number;
  readonly rows: Rows;
  readonly training: Vector;
  readonly covariates: Vector[];
  readonly basis: Vector[];
  readonly folds: number;
  private readonly spare: number;

  constructor(
    readonly kernel: Kernel,
    readonly problem: Problem,
    readonly split: Split,
  ) {
    const blocks = innerBlocks(problem, split.train);
    for (const [block, { length }] of blocks.entries()) this.starts.push(this.starts[block] + length);
    this.members = [...blocks.flat(), ...split.test];
    this.count = this.members.length;
    this.trained = split.train.length;
    this.side = 8 * Math.ceil(this.count / 8);
    const whole = this.members.map((sample) => problem.rows[sample]);
    const rows = split.features ? gather(whole, split.features) : whole;
    this.rows = split.unitLength ? unitRows(rows) : rows;
    this.training = new Float64Array(this.count).fill(1, 0, this.trained);
    this.covariates = problem.covariates.map((column) => this.pick(column));
    this.basis = trainingBasis(this.covariates, this.training);
    this.folds = this.foldsWith(this.covariates);
    this.spare = this.reserve(1);
  }

  pick(values: Vector): Vector {
    return new Float64Array(this.members.map((sample) => values[sample]));
  }

  foldsWith(covariates: Vector[]): number {
    const tested = this.split.test.map((_, place) => this.trained + place);
    return putFolds(this.kernel, [tested], covariates, this.count).handle;
  }

  /** Room for lines, and for the four more that a product may touch. */
  reserve(lines: number): number {
    return this.kernel.reserve(8 * (lines + 4) * this.side);
  }

  line(pointer: number, line = 0): Vector {
    return this.kernel.view(Float64Array, pointer + 8 * line * this.side, this.count);
  }

  write(pointer: number, lines: readonly Vector[]): number {
    const all = this.kernel.view(Float64Array, pointer, lines.length * this.side);
    for (let at = 0; at < lines.length; at++) all.set(lines[at], at * this.side);
    return pointer;
  }

  put(lines: readonly Vector[]): number {
    return this.write(this.reserve(lines.length), lines);
  }

  read(pointer: number, lines: number): Vector[] {
    const all = this.kernel.view(Float64Array, pointer, lines * this.side).slice();
    return Array.from({ length: lines }, (_, at) => all.subarray(at * this.side, at * this.side + this.count));
  }

  /** Everyone's values less the training fit of the covariates. */
  residual(values: Vector, folds = this.folds): Vector {
    const line = this.line(this.spare);
    line.set(values);
    this.kernel.removeTrainingFit(folds, 0, this.spare);
    return line.slice();
  }

  /** Correlations with class means depend on the origin, so that model can take patterns as they are. */
  get isAsGiven(): boolean {
    return this.problem.model === "mean" && !this.problem.scale && this.covariates.length === 1;
  }

  /**
   * Prepares the features a tile at a time. The tile's unit residuals times `gains` are the prepared values, and
   * `factors` holds what this multiplies the raw ones by.
   */
  *prepare(visit: (tile: PreparedTile) => void) {
    const { kernel } = this;
    const tiles = new TileWindow(kernel, this.rows);
    const { width, features } = tiles;
    const basis = this.isAsGiven ? [] : this.basis;
    const readers = basis.map((column) => column.slice().fill(0, this.trained));
    const residuals = kernel.createResiduals(tiles.handle, tiles.fit(readers, basis));
    const training = this.problem.scale ? kernel.put(Float64Array, this.training) : 0;
    const [gains, factors] = [kernel.reserve(8 * width), kernel.reserve(4 * width)];
    yield* tiles.sweep((first) => {
      kernel.prepareTile(residuals, training, this.trained, gains, factors);
      visit({ residuals, width, first, count: Math.min(width, features - first), gains, factors });
    }, 0);
  }

  /** Gives each tile's prepared features as f32 lines. With `keep` they all stay, from the address returned. */
  *sweep(visit: (data: number, first: number, count: number) => void, keep = false) {
    const { kernel, side, rows } = this;
    let data = 0;
    yield* this.prepare(({ residuals, width, first, count, gains }) => {
      data ||= kernel.reserve(4 * side * (keep ? rows[0].length + 8 : width));
      const out = keep ? data + 4 * side * first : data;
      kernel.tileLines(residuals, gains, out, side);
      visit(out, first, count);
    });
    return data;
  }
}
