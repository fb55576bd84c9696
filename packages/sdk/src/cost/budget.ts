// Holds a run to its memory budget.
import type { RunContext } from "../context.js";
import { InputError } from "../errors.js";
import type { Analysis, Sources } from "../registry/analysis.js";
import { formatBytes } from "../wording.js";
import { type Estimate, estimateOf, fitDemand, type Offer } from "./estimate.js";

/** Compressed maps grow about this much, once their background is gone. */
const VALUES_PER_FILE_BYTE = 2;

/** A file that cannot be sized up may not be needed at all. If it is, the run has the better message for it. */
export async function estimateOrGuess(analysis: Analysis, sources: Sources, settings: object, offer: Offer) {
  return estimateOf(analysis, sources, settings, offer).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    const files = Object.values(sources).flatMap((each = []) => each);
    const values = VALUES_PER_FILE_BYTE * files.reduce((sum, { size }) => sum + size, 0);
    return fitDemand({ values, scratch: values, work: 1 }, offer);
  });
}

export function requireFit({ fits, leastMemoryBytes }: Estimate, memory: number, whose = "the budget"): void {
  if (fits) return;
  // Rounded up, so that the figure shown is itself enough.
  const needed = `${Math.ceil(leastMemoryBytes / 2 ** 20)}MB`;
  throw new InputError("too-large-for-memory", {
    culprit: "--memory",
    problem: `This job needs ${formatBytes(leastMemoryBytes)} of memory, and ${whose} is ${formatBytes(memory)}.`,
    fix: `Give --memory ${needed} or more, where there is that much, or analyse fewer features.`,
  });
}

/** The context in which a run takes what was estimated. */
export function contextFor(estimate: Estimate, context: RunContext): RunContext {
  const { threads, batchBytes, spareBytes, stored, valueBytes, diskBytes } = estimate;
  const store = stored ? context.store : undefined;
  store?.expect(valueBytes, diskBytes);
  return { ...context, memory: undefined, threads, batchBytes, spareBytes, store };
}

export async function withinBudget(analysis: Analysis, sources: Sources, settings: object, context: RunContext) {
  const estimate = await estimateOrGuess(analysis, sources, settings, context);
  requireFit(estimate, context.memory ?? 0);
  return contextFor(estimate, context);
}
