import { runtime } from "#platform/runtime";
import type { Progress, RunContext } from "../context.js";
import { idleWorkerCount, inlineLane, warmWorkers, workerLane } from "./lanes.js";
import type { Batch, Task } from "./task.js";

export interface Stage<Input, Output> {
  /** Shown as progress, such as "Permuting". */
  label: string;
  task: Task<Input, Output>;
  /** Plain data. Large arrays should come from `sharedArray`, or each worker gets a copy. */
  input: Input;
  /** How many draws or items there are. */
  count: number;
  /** Rough multiply-adds per item, to tell whether workers are worth starting. */
  workPerItem: number;
  /** Memory that a batch needs for each of its items. */
  bytesPerItem?: number;
  largestBatch?: number;
  /** Sees each batch as it ends, in any order, and may add to the progress that is reported from then on. */
  onBatch?(output: Output, batch: Batch): Pick<Progress, "nullDistribution"> | undefined;
}

/** Below this a stage ends before a worker could start. */
const WORK_FOR_WORKERS = 1e9;
/** Workers that are already waiting have compiled the hot code, and repay much less. */
const WORK_FOR_IDLE_WORKERS = 1e7;
const BATCH_BYTES = 32 * 2 ** 20;

export const threadCount = ({ threads }: RunContext): number => (runtime.spawn ? (threads ?? runtime.cores()) : 1);

export async function warmUp(analysis: string, context: RunContext): Promise<void> {
  if (runtime.spawn) await warmWorkers(analysis, threadCount(context), runtime.spawn);
}

/** Work for this thread beside a stage that was just started. It waits until the workers have their batches. */
export async function whileWorkersRun<T>(work: () => Promise<T>): Promise<T> {
  await new Promise((resume) => setTimeout(resume));
  return work();
}

/** Even batches, as many for each lane. */
function planBatches({ count, bytesPerItem = 1, largestBatch = count }: Stage<unknown, unknown>, lanes: number) {
  const largest = Math.max(1, Math.min(largestBatch, Math.floor(BATCH_BYTES / bytesPerItem)));
  const batches = Math.min(count, Math.ceil(count / largest / lanes) * lanes);
  const edge = (index: number) => Math.floor((index * count) / batches);
  return Array.from({ length: batches }, (_, index) => ({ first: edge(index), count: edge(index + 1) - edge(index) }));
}

/** Runs a task over all its items, on as many threads as help, and returns each batch's output in index order. */
export async function runStage<I, O>(stage: Stage<I, O>, context: RunContext = {}): Promise<O[]> {
  const { task, input, count } = stage;
  const { signal, onProgress } = context;
  signal?.throwIfAborted();
  if (count === 0) return [];
  const least = idleWorkerCount() >= threadCount(context) ? WORK_FOR_IDLE_WORKERS : WORK_FOR_WORKERS;
  const spawn = count * stage.workPerItem >= least ? runtime.spawn : undefined;
  const laneCount = spawn ? Math.min(threadCount(context), count) : 1;
  const batches = planBatches(stage, laneCount);
  const lanes = await Promise.all(
    Array.from({ length: laneCount }, () => (spawn ? workerLane(task, input, spawn) : inlineLane(task, input))),
  );

  const outputs: O[] = [];
  let extra: Partial<Progress> | undefined;
  let done = 0;
  let next = 0;
  const advance = (items: number) => {
    done += items;
    onProgress?.({ stage: stage.label, done: Math.min(count, Math.round(done)), total: count, ...extra });
  };
  const drain = lanes.map((lane) => async () => {
    while (next < batches.length) {
      const index = next++;
      const batch = batches[index];
      let shown = 0;
      const show = (share: number) => {
        advance((share - shown) * batch.count);
        shown = share;
      };
      outputs[index] = await lane.run(batch, show);
      extra = stage.onBatch?.(outputs[index], batch);
      show(1);
    }
  });

  let abort = () => {};
  const aborted = new Promise<never>((_, reject) => {
    abort = () => reject(signal?.reason);
  });
  signal?.addEventListener("abort", abort);
  try {
    signal?.throwIfAborted();
    await Promise.race([aborted, Promise.all([Promise.resolve(0).then(advance), ...drain.map((start) => start())])]);
    for (const lane of lanes) lane.release();
    return outputs;
  } catch (error) {
    next = batches.length;
    for (const lane of lanes) lane.cancel();
    throw error;
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}
