import type { Kernel } from "./kernel.js";

/** Draws or items from `first`, `count` of them. */
export interface Batch {
  first: number;
  count: number;
}

/**
 * Work that is split into batches. What it gives for an item must not depend on the batch that holds it: that is
 * what makes threads, memory budgets and shards agree bit for bit.
 */
export interface Task<Input = never, Output = unknown> {
  /** The analysis whose `tasks` module exports this task. */
  analysis: string;
  name: string;
  /** Yields the share of the batch that is done, often enough for a progress bar and a prompt abort. */
  run(input: Input, batch: Batch, kernel: Kernel): Generator<number, Output, undefined>;
}

export type ToWorker =
  { module: WebAssembly.Module } | { analysis: string; name?: string; input?: unknown; keepsRows?: boolean } | Batch;
export type FromWorker = { share: number } | { output: unknown } | { failure: string };

/** A worker as its parent sees it, on any platform. */
export interface WorkerHandle {
  post(message: ToWorker): void;
  listen(listener: (message: FromWorker) => void): void;
  /** Whether it keeps the process alive. */
  hold(held: boolean): void;
  stop(): void;
}

/** What differs between Node, a browser and an edge worker. */
export interface Runtime {
  cores(): number;
  loadKernel(): Promise<WebAssembly.Module>;
  /** Returns a function that does what `out.set` does, where there is a quicker way for shared memory. */
  setterOf?(out: Float32Array): (values: Float32Array, at: number) => void;
  /** Fills `bytes` from a store's file, on any thread. Absent where there is no disk. */
  readStored?(handle: number, bytes: Uint8Array, position: number): void;
  /** Absent where there are no threads. */
  spawn?(): WorkerHandle;
  /** Inside a worker: answers the parent. */
  serve?(handle: (message: ToWorker, reply: (message: FromWorker) => void) => void): void;
}
