// A job on this machine: what it will take, and running it within that.

import type { RunContext } from "../context.js";
import { contextFor, estimateOrGuess, requireFit } from "../cost/budget.js";
import { type Estimate, estimateOf } from "../cost/estimate.js";
import { LeftToMerge } from "../engine/keeping.js";
import { InputError } from "../errors.js";
import { duration } from "../frontend/stages.js";
import { countOf, formatBytes, formatCount } from "../wording.js";
import { addressPlanOf } from "./address-space.js";
import type { Job, JobContext } from "./job.js";
import type { Ledger } from "./ledger.js";
import { defaultBudgetOf, RUNTIME_BYTES, thisHost } from "./machine.js";
import type { Started } from "./work/kept-run.js";

/** A shorter run is over before its estimate has been read. */
const LONG_SECONDS = 20;

export interface JobEstimate extends Estimate {
  budgetBytes: number;
  /** What the process takes beside `memoryBytes`. */
  runtimeBytes: number;
  /** Where the maps go, if they are `stored`. */
  folder?: string;
}

async function sizeUp(job: Job, { threads, memory }: RunContext, estimator: typeof estimateOf): Promise<JobEstimate> {
  const { background: _, ...sources } = job.files;
  const host = thisHost();
  const plan = addressPlanOf(host);
  const budgetBytes = Math.min(memory ?? defaultBudgetOf(host), plan?.dataBytes ?? Number.POSITIVE_INFINITY);
  const offer = {
    threads: plan ? Math.min(threads ?? plan.threads, plan.threads) : threads,
    memory: budgetBytes,
    store: true,
  };
  const estimate = await estimator(job.analysis, sources, job.options, offer);
  if (plan) estimate.batchBytes = Math.min(estimate.batchBytes, plan.kernelBytes / 4);
  const folder = estimate.stored ? (await import("./store/folder.js")).cacheFolder().path : undefined;
  return { ...estimate, budgetBytes, runtimeBytes: RUNTIME_BYTES, folder };
}

export const estimateJob = (job: Job, context: RunContext): Promise<JobEstimate> => sizeUp(job, context, estimateOf);

const requireMemory = (estimate: JobEstimate, { memory }: RunContext) =>
  requireFit(estimate, estimate.budgetBytes, memory === estimate.budgetBytes ? "the budget" : "what it may use here");

/** Throws what the run would, if memory or the disk is too small for it. */
export async function requireRoomFor(estimate: JobEstimate, context: RunContext): Promise<void> {
  requireMemory(estimate, context);
  if (!estimate.stored) return;
  const { cacheFolder, requireRoom } = await import("./store/folder.js");
  requireRoom(cacheFolder(), estimate.diskBytes);
}

export function describeEstimate(estimate: JobEstimate): string[] {
  const { people, features, seconds, threads, memoryBytes, runtimeBytes, diskBytes, folder } = estimate;
  const size =
    people && features ? `, for up to ${countOf(people, "map")} of about ${formatCount(features)} features` : "";
  const memory = `${formatBytes(memoryBytes + runtimeBytes)} of memory`;
  return [
    `Estimate: ${duration(seconds)} on ${countOf(threads, "thread")} and ${memory}${folder ? "" : ", with no disk"}${size}.`,
    ...(folder
      ? [
          `The maps do not fit in memory, so they take up to ${formatBytes(diskBytes)} in ${folder}. truer cache clear removes them.`,
        ]
      : []),
  ];
}

/** Under `ulimit -v`, memory that is refused shows as a fault of almost any kind. */
function withAddressAdvice(error: unknown, { signal }: RunContext): never {
  const plan = addressPlanOf(thisHost());
  const isExpected = error instanceof InputError || error instanceof LeftToMerge || signal?.aborted;
  if (!plan || isExpected || !(error instanceof Error)) throw error;
  const [said] = error.message.split("\n");
  throw new InputError("address-space", {
    culprit: "ulimit -v",
    problem: `The run failed, probably because ulimit -v allows only ${formatBytes(plan.limit)} of addresses (${said}).`,
    fix: `Raise it. A script of your own needs: node ${plan.flags.join(" ")}`,
  });
}

/** Refuses a job that cannot fit. Otherwise returns a function that runs `compute` within the budget. */
export async function budgetFor(job: Job, ledger: Ledger | undefined, context: JobContext) {
  const estimate = await sizeUp(job, context, estimateOrGuess);
  requireMemory(estimate, context);
  if (estimate.stored || estimate.seconds > LONG_SECONDS) {
    for (const line of describeEstimate(estimate)) context.onNotice?.(line);
  }
  const within = async (own: RunContext, compute: Started["compute"]) => {
    if (!estimate.stored || !ledger) return compute(contextFor(estimate, own));
    const [{ DiskStore }, { cacheFolder }] = await Promise.all([
      import("./store/disk-store.js"),
      import("./store/folder.js"),
    ]);
    const store = new DiskStore(cacheFolder(), ledger, context.onNotice);
    // Whatever an earlier run left in memory counts against the budget too.
    own.cache?.clear();
    return compute(contextFor(estimate, { ...own, store, cache: undefined })).finally(() => store.close());
  };
  return async (own: RunContext, compute: Started["compute"]) => {
    const outcome = await within(own, compute).catch((error) => withAddressAdvice(error, own));
    outcome.result.timing.budgetBytes = estimate.budgetBytes;
    return outcome;
  };
}
