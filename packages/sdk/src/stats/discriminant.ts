import type { Kernel } from "../engine/kernel.js";

/** Rows of f32 in a kernel's memory. `width` is a multiple of 4, and the padding is zero. */
export interface KernelRows {
  pointer: number;
  count: number;
  width: number;
}

/** Copies some features of each row into the kernel. One that is not finite in every row is zero in all. */
export function putRows(kernel: Kernel, rows: readonly ArrayLike<number>[], features: ArrayLike<number>) {
  const [count, width] = [rows.length, Math.ceil(features.length / 4) * 4];
  const pointer = kernel.reserve(4 * count * width);
  const values = kernel.view(Float32Array, pointer, count * width);
  const lacking = new Set<number>();
  rows.forEach((row, at) => {
    for (let i = 0, place = at * width; i < features.length; i++, place++) {
      values[place] = row[features[i]];
      if (!Number.isFinite(values[place])) lacking.add(i);
    }
  });
  for (const i of lacking) for (let place = i; place < values.length; place += width) values[place] = 0;
  return { pointer, count, width, present: features.length - lacking.size };
}

/**
 * Linear discriminant analysis for any number of classes. The pooled within-class covariance S is shrunk to
 * (1 − γ)S + γ·mean variance·I, and features that do not vary within classes in training get no weight.
 * The rows are loaded once; `fit` may then be called for each fold or shuffle.
 */
export class Discriminant {
  readonly #kernel: Kernel;
  readonly #rows: KernelRows;
  readonly #model: number;
  readonly #labels: number;
  readonly #contrast: number;
  readonly #weights: number;

  constructor(kernel: Kernel, rows: KernelRows, classes: number) {
    this.#kernel = kernel;
    this.#rows = rows;
    this.#model = kernel.createDiscriminant(rows.pointer, rows.count, rows.width, classes);
    this.#labels = kernel.reserve(4 * rows.count);
    this.#contrast = kernel.reserve(8 * classes);
    this.#weights = kernel.reserve(8 * rows.width);
  }

  /** Takes each row's class, or −1 to hold it out. False if a class is absent or no feature varies. */
  fit(labels: ArrayLike<number>, shrinkage: number): boolean {
    this.#kernel.view(Int32Array, this.#labels, this.#rows.count).set(labels);
    return Boolean(this.#kernel.fitDiscriminant(this.#model, this.#labels, shrinkage));
  }

  meanOf(label: number): Float64Array {
    const { width } = this.#rows;
    return this.#kernel
      .view(Float64Array, this.#kernel.discriminantMeans(this.#model) + 8 * label * width, width)
      .slice();
  }

  /** The inverse covariance times the class means under `contrast`: [1, −1] separates class 0 from class 1. */
  weights(contrast: readonly number[]): Float64Array {
    this.#kernel.view(Float64Array, this.#contrast, contrast.length).set(contrast);
    if (!this.#kernel.solveDiscriminant(this.#model, this.#contrast, this.#weights)) {
      throw new RangeError("The discriminant did not converge: it needs more shrinkage.");
    }
    return this.#kernel.view(Float64Array, this.#weights, this.#rows.width).slice();
  }

  /** The dot product of `weights` with each of these rows. */
  project(weights: Float64Array, rows: readonly number[]): number[] {
    this.#kernel.view(Float64Array, this.#weights, weights.length).set(weights);
    return rows.map((row) => this.#kernel.projectRow(this.#model, this.#weights, row));
  }
}
