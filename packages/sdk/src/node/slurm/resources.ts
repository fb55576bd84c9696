// What to ask Slurm for, from the estimate of the job's cost.

import { availableParallelism } from "node:os";
import type { Estimate } from "../../cost/estimate.js";
import { InputError } from "../../errors.js";
import { MB } from "../../memory.js";
import { formatBytes } from "../../wording.js";
import { estimateJob } from "../budget.js";
import type { Job, JobContext } from "../job.js";
import type { Node } from "./client.js";

export interface Resources {
  shards: number;
  cpus: number;
  /** The jobs' own --memory. */
  budgetMb: number;
  /** What Slurm is asked for. Absent where Slurm does not count memory. */
  megabytes?: number;
  /** The estimate for one shard, and the limit to ask for. */
  seconds: number;
  minutes: number;
}

const USUAL_CPUS = 4;
const SHARD_SECONDS = 600;
const USUAL_MOST_SHARDS = 100;
/** The runtime's 200 MB, and as much again for the report and for what the estimate misses. */
const SPARE_MB = 400;
const LEAST_MB = 128;

/** Every shard repeats the serial part, so each is given at least twice as much work of its own. */
const shardsFor = ({ seconds, serialSeconds }: Estimate) =>
  Math.max(
    1,
    Math.min(USUAL_MOST_SHARDS, Math.round((seconds - serialSeconds) / Math.max(SHARD_SECONDS, 2 * serialSeconds))),
  );

export async function resourcesFor(job: Job, context: JobContext, count?: number, node?: Node): Promise<Resources> {
  // A node whose memory was never configured reports 1 MB, and refuses any request for more.
  const isCounted = !node || node.megabytes > 1;
  const room = node && isCounted ? (node.megabytes - SPARE_MB) * MB : undefined;
  const threads = context.threads ?? Math.min(USUAL_CPUS, node?.cpus ?? availableParallelism());
  // The memory of the machine that submits says nothing of the nodes.
  const estimate = await estimateJob(job, { threads, memory: context.memory ?? room ?? Number.POSITIVE_INFINITY });
  if (!estimate.fits) {
    throw new InputError("too-large-for-memory", {
      culprit: "--memory",
      problem: `Each shard needs at least ${formatBytes(estimate.leastMemoryBytes)}, more than ${context.memory ? "--memory allows" : "any node of the partition has"}.`,
      fix: context.memory ? "Give a larger --memory." : "Give another --partition.",
    });
  }
  const shards = count ?? shardsFor(estimate);
  const seconds = estimate.serialSeconds + (estimate.seconds - estimate.serialSeconds) / shards;
  const budgetMb = Math.max(LEAST_MB, Math.ceil(estimate.memoryBytes / MB));
  return {
    shards,
    budgetMb,
    cpus: estimate.threads,
    megabytes: isCounted ? budgetMb + SPARE_MB : undefined,
    seconds,
    // The estimate is good to a factor of two, and a shared disk may be slow.
    minutes: 10 + Math.ceil((3 * seconds) / 60),
  };
}
