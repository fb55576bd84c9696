import type { Task } from "../../../engine/task.js";

/** Features that enter the kernel at once. They are the items of the stage. */
export const CHUNK = 256;

export interface FitInput {
  /** A row of features for each image that is kept. */
  images: Float32Array;
  features: number;
  /** Each image's distance from the one before, and 0 for the first. */
  gaps: Int32Array;
  basis: Float64Array;
  nuisanceColumns: number;
  /** A row of weights on the basis for each contrast. */
  contrasts: Float64Array;
  /** Each trial's first image and count of images. */
  windows: Int32Array;
  /** The weight of each trial in the baseline that is taken from all. */
  baseline?: Float32Array;
  inPercent: boolean;
}

export function shapeOf({ gaps, basis, contrasts, windows }: FitInput) {
  const [times, trials] = [gaps.length, windows.length / 2];
  const columns = basis.length / times;
  const contrastCount = contrasts.length / columns;
  return { times, columns, contrastCount, trials, rows: 2 + 2 * contrastCount + trials };
}

/** Gives, for each chunk, the kernel's rows: signal over noise, the AR(1) coefficient, contrasts and trials. */
export const fitTask: Task<FitInput, Float32Array[]> = {
  analysis: "extract",
  name: "fit",
  *run(input, { first, count }, kernel) {
    const { images, features } = input;
    const { times, columns, contrastCount, trials, rows } = shapeOf(input);
    const model = kernel.createRunModel(
      kernel.put(Float64Array, input.basis),
      input.nuisanceColumns,
      columns,
      times,
      kernel.put(Int32Array, input.gaps),
      kernel.put(Float64Array, input.contrasts),
      contrastCount,
      kernel.put(Int32Array, input.windows),
      trials,
      input.inPercent,
    );
    const baseline = input.baseline && kernel.put(Float32Array, input.baseline);
    const [tile, out] = [times, rows].map((lines) => kernel.reserve(4 * lines * CHUNK));
    const chunks: Float32Array[] = [];
    for (let chunk = first; chunk < first + count; chunk++) {
      const [start, end] = [chunk * CHUNK, Math.min(features, (chunk + 1) * CHUNK)];
      const values = kernel.view(Float32Array, tile, times * CHUNK);
      if (end - start < CHUNK) values.fill(0);
      for (let time = 0; time < times; time++) {
        values.set(images.subarray(time * features + start, time * features + end), time * CHUNK);
      }
      kernel.fitRunModel(model, tile, CHUNK, out);
      if (baseline) kernel.subtractBaseline(out + 4 * (rows - trials) * CHUNK, trials, CHUNK, baseline);
      chunks.push(kernel.view(Float32Array, out, rows * CHUNK).slice());
      yield chunks.length / count;
    }
    return chunks;
  },
};
