import type { RunContext } from "../../context.js";

const SLICE_MS = 40;

/** Reports a stage, and returns what to await after each item. That lets a display draw and an abort arrive. */
export function startProgress(stage: string, total: number, { signal, onProgress }: RunContext): () => Promise<void> {
  signal?.throwIfAborted();
  onProgress?.({ stage, done: 0, total });
  let done = 0;
  let sliceStart = performance.now();
  return async () => {
    onProgress?.({ stage, done: ++done, total });
    if ((signal || onProgress) && performance.now() - sliceStart > SLICE_MS) {
      await new Promise((resume) => setTimeout(resume));
      sliceStart = performance.now();
    }
    signal?.throwIfAborted();
  };
}

/** Maps `items`, a few at a time. If several fail, the error is that of the first in order. */
export async function mapAFewAtATime<T, R>(
  items: readonly T[],
  few: number,
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  const failures: [index: number, error: unknown][] = [];
  let next = 0;
  const lane = async () => {
    while (next < items.length && !failures.length) {
      const index = next++;
      try {
        results[index] = await work(items[index]);
      } catch (error) {
        failures.push([index, error]);
      }
    }
  };
  await Promise.all(Array.from({ length: few }, lane));
  if (failures.length) throw failures.sort(([a], [b]) => a - b)[0][1];
  return results;
}
