// Fits what a job demands to what a machine offers.

import type { RunContext } from "../context.js";
import { threadCount } from "../engine/stage.js";
import { writingBytes } from "../engine/store.js";
import { MB } from "../memory.js";
import type { Analysis, Sources } from "../registry/analysis.js";
import { type Demand, WORK_PER_SECOND } from "./demand.js";
import { tablesDemand } from "./tables.js";

/** What a run will take. Its times are rough, and leave out the process's start. */
export interface Estimate {
  /** People, trials or scans. Absent where the analysis has none. */
  people?: number;
  features?: number;
  /** The inputs once decompressed. */
  inputBytes: number;
  /** The maps' values. Without shared memory each worker holds a copy, which `memoryBytes` leaves out. */
  valueBytes: number;
  /** In the kernel's multiply-adds. */
  work: number;
  /** As many as were offered, or fewer if memory is short. */
  threads: number;
  /** From start to result, on that many threads. */
  seconds: number;
  cpuSeconds: number;
  /** The part that neither threads nor shards shorten, most of it reading. */
  serialSeconds: number;
  /** The peak, beyond what the runtime itself takes. */
  memoryBytes: number;
  /** The smallest budget that would do. */
  leastMemoryBytes: number;
  /** What each thread may hold for its batch of draws. */
  batchBytes: number;
  /** What may go to things that only save time. */
  spareBytes: number;
  /** Whether the maps go to the store, and the most disk that they then take. */
  stored: boolean;
  diskBytes: number;
  /** False when the budget is below `leastMemoryBytes`. */
  fits: boolean;
}

export type Offer = Pick<RunContext, "threads" | "memory"> & {
  /** Anything truthy says that a store is at hand. */
  store?: unknown;
};

/** A worker's own heap and compiled code. The runtime's allowance covers the first two. */
const WORKER_BYTES = 30 * MB;
const WORKERS_IN_RUNTIME = 2;
/** Each batch passes over the whole study, so batches grow with the study or time would grow faster than it. */
const BATCH = { least: 4 * MB, usual: 32 * MB, most: 1024 * MB, shareOfStudy: 1 / 8 };
/** Writing a byte to a local disk, through the system's cache. */
const WORK_PER_STORED_BYTE = 60;

export function fitDemand(demand: Demand, offer: Offer): Estimate {
  const { people, features, input = 0, work = 0, serialWork = 0, values = 0, scratch = 0 } = demand;
  const { held = 0, spare = 0, perThread = 0, batches = 0 } = demand;
  const { memory = Number.POSITIVE_INFINITY } = offer;
  const studyBytes = 4 * (people ?? 0) * (features ?? 0);
  const wanted = Math.min(BATCH.most, Math.max(BATCH.usual, BATCH.shareOfStudy * studyBytes));
  const peak = (stored: boolean, threads: number, batch: number) => {
    const lanes = work ? threads : 1;
    const workers = WORKER_BYTES * Math.max(0, lanes - WORKERS_IN_RUNTIME);
    return (
      held + (stored ? writingBytes(values) : values) + lanes * (perThread + Math.min(batch, batches / lanes)) + workers
    );
  };

  let threads = threadCount({ threads: offer.threads });
  const canStore = Boolean(offer.store) && values > 0;
  // A store costs less time than idle cores or small batches do.
  const stored = canStore && peak(false, threads, Math.max(BATCH.usual, wanted / 4)) > memory;
  while (threads > 1 && peak(stored, threads, BATCH.least) > memory) threads--;
  const room = (memory - peak(stored, threads, 0)) / threads;
  const batchBytes = Math.floor(Math.max(BATCH.least, Math.min(wanted, room)));
  const needed = Math.ceil(peak(stored, threads, batchBytes));
  const spareBytes = Math.floor(Math.max(0, Math.min(spare, memory - needed)));
  const leastMemoryBytes = Math.ceil(peak(canStore, 1, BATCH.least));
  const diskBytes = stored ? Math.ceil(values + scratch) : 0;
  const serialSeconds = (serialWork + WORK_PER_STORED_BYTE * diskBytes) / WORK_PER_SECOND;
  return {
    people,
    features,
    inputBytes: Math.ceil(input),
    valueBytes: Math.ceil(values),
    work: Math.ceil(work + serialWork),
    threads,
    seconds: serialSeconds + work / WORK_PER_SECOND / threads,
    cpuSeconds: serialSeconds + work / WORK_PER_SECOND,
    serialSeconds,
    memoryBytes: needed + spareBytes,
    leastMemoryBytes,
    batchBytes,
    spareBytes,
    stored,
    diskBytes,
    fits: leastMemoryBytes <= memory,
  };
}

/** `settings` are checked options. An analysis with no model of its cost reads tables and does little else. */
export async function estimateOf(analysis: Analysis, sources: Sources, settings: object, offer: Offer) {
  const model = await analysis.cost?.();
  return fitDemand(model ? await model.demandOf(sources, settings) : tablesDemand(...Object.values(sources)), offer);
}
