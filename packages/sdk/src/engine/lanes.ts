// A lane runs one batch at a time, either in a worker or on the calling thread.
import type { RunContext } from "../context.js";
import { borrowKernel, kernelModule, returnKernel } from "./local.js";
import type { Batch, Task, WorkerHandle } from "./task.js";

export interface Lane<Output> {
  run(batch: Batch, onShare: (share: number) => void): Promise<Output>;
  /** The stage went well: keep the lane's resources for the next. */
  release(): void;
  /** The stage failed or was aborted: stop at once. */
  cancel(): void;
}

const IDLE_WORKER_MS = 3000;
const STEPS_UNTIMED = 64;
const SLICE_MS = 40;

const idleWorkers = new Map<WorkerHandle, ReturnType<typeof setTimeout>>();
const lastRows = new WeakMap<WorkerHandle, unknown>();

export async function inlineLane<I, O>(task: Task<I, O>, input: I): Promise<Lane<O>> {
  const kernel = await borrowKernel();
  let cancelled = false;
  let sliceStart = performance.now();
  let untimedSteps = 0;
  return {
    async run(batch, onShare) {
      kernel.releaseAll();
      const steps = task.run(input, batch, kernel);
      for (let step = steps.next(); !cancelled; step = steps.next()) {
        // An edge worker's clock stands still while it computes, so steps are counted too.
        const elapsed = performance.now() - sliceStart;
        if (elapsed > SLICE_MS || (elapsed === 0 && ++untimedSteps % STEPS_UNTIMED === 0)) {
          onShare(step.done ? 1 : step.value);
          await new Promise((resume) => setTimeout(resume));
          sliceStart = performance.now();
        }
        if (step.done) return step.value;
      }
      throw new Error("The stage was cancelled.");
    },
    release: () => returnKernel(kernel),
    cancel() {
      cancelled = true;
    },
  };
}

export function stepLane<O>(run: (batch: Batch, context: RunContext) => Promise<O>, context: RunContext): Lane<O> {
  return {
    run: (batch, onShare) =>
      run(batch, { ...context, keeping: undefined, onProgress: ({ done, total }) => onShare(done / total) }),
    release() {},
    cancel() {},
  };
}

export const idleWorkerCount = (): number => idleWorkers.size;

function takeIdleWorker(worker: WorkerHandle): WorkerHandle {
  clearTimeout(idleWorkers.get(worker));
  idleWorkers.delete(worker);
  return worker;
}

/** Kernel memory never shrinks, so a worker that is not needed soon is stopped. */
function rest(worker: WorkerHandle): void {
  const retire = () => takeIdleWorker(worker).stop();
  const timer = setTimeout(retire, IDLE_WORKER_MS);
  timer.unref?.();
  idleWorkers.set(worker, timer);
  worker.listen(retire);
  worker.hold(false);
}

/** Gives back the workers' memory now, ahead of other work that needs it. */
export function stopIdleWorkers(): void {
  for (const worker of [...idleWorkers.keys()]) takeIdleWorker(worker).stop();
}

function startWorker(spawn: () => WorkerHandle, module: WebAssembly.Module): WorkerHandle {
  const worker = spawn();
  worker.post({ module });
  return worker;
}

/** Starts workers, and has them import an analysis's tasks, while the calling thread is still reading. */
export async function warmWorkers(analysis: string, count: number, spawn: () => WorkerHandle): Promise<void> {
  const module = await kernelModule();
  while (idleWorkers.size < count) {
    const worker = startWorker(spawn, module);
    worker.post({ analysis });
    rest(worker);
  }
}

/** Stage after stage reads the same rows. Without shared memory, sending them again would copy the whole study. */
function sendStage(worker: WorkerHandle, { analysis, name }: Task<never>, input: unknown): void {
  const { rows, ...rest } = (input ?? {}) as { rows?: unknown };
  const keepsRows = rows !== undefined && rows === lastRows.get(worker);
  lastRows.set(worker, rows);
  worker.post({ analysis, name, input: keepsRows ? rest : input, keepsRows });
}

export async function workerLane<I, O>(task: Task<I, O>, input: I, spawn: () => WorkerHandle): Promise<Lane<O>> {
  const module = await kernelModule();
  const [idle] = idleWorkers.keys();
  const worker = idle ? takeIdleWorker(idle) : startWorker(spawn, module);
  worker.hold(true);
  sendStage(worker, task, input);
  // A worker may also die while it waits for a batch, or for the other lanes to end.
  let failure: Error | undefined;
  let running: { onShare(share: number): void; resolve(output: O): void; reject(error: Error): void } | undefined;
  worker.listen((message) => {
    if ("share" in message) running?.onShare(message.share);
    else if ("output" in message) running?.resolve(message.output as O);
    else {
      failure ??= new Error(message.failure);
      running?.reject(failure);
    }
  });
  return {
    run: (batch, onShare) =>
      new Promise((resolve, reject) => {
        if (failure) return reject(failure);
        running = { onShare, resolve, reject };
        worker.post(batch);
      }),
    release() {
      running = undefined;
      if (failure) worker.stop();
      else rest(worker);
    },
    cancel: () => worker.stop(),
  };
}
