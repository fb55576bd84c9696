import { runtime } from "#platform/runtime";
import { createKernel, type Kernel } from "./kernel.js";
import type { FromWorker, Task, ToWorker } from "./task.js";

const PROGRESS_MS = 50;

/** The worker's side of a lane. */
export function serveTasks(tasksOf: (analysis: string) => Promise<Task<unknown>[]>): void {
  let kernel: Kernel;
  let task: Task<unknown> | undefined;
  let input: unknown;

  async function handle(message: ToWorker, reply: (message: FromWorker) => void): Promise<void> {
    if ("module" in message) {
      kernel = await createKernel(message.module);
    } else if ("analysis" in message) {
      task = (await tasksOf(message.analysis)).find(({ name }) => name === message.name);
      input = message.keepsRows
        ? { ...(message.input as object), rows: (input as { rows: unknown }).rows }
        : message.input;
    } else {
      if (!task) throw new Error("The analysis does not export this task from its tasks module.");
      kernel.releaseAll();
      const steps = task.run(input, message, kernel);
      let reported = performance.now();
      let step = steps.next();
      for (; !step.done; step = steps.next()) {
        if (performance.now() - reported < PROGRESS_MS) continue;
        reply({ share: step.value });
        reported = performance.now();
      }
      reply({ output: step.value });
    }
  }

  let queue = Promise.resolve();
  runtime.serve?.((message, reply) => {
    queue = queue.then(() => handle(message, reply)).catch((error) => reply({ failure: error?.stack ?? `${error}` }));
  });
}
