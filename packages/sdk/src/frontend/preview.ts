// What can be said of a job before it runs.
import type { Estimate } from "../cost/estimate.js";
import { InputError } from "../errors.js";
import type { Analysis, Sources } from "../registry/analysis.js";
import { resolveOptions } from "../registry/options.js";
import { estimateCost } from "../registry/run.js";
import type { RollCall } from "../study/roll-call.js";

function ignoreMissingOption(error: unknown): undefined {
  if (!(error instanceof InputError && error.code === "missing-option")) throw error;
}

/** Who a job would analyse, even before its required options are chosen. Undefined where it has no such list. */
export async function rollCallOf(analysis: Analysis, sources: Sources, options: object): Promise<RollCall | undefined> {
  const { reading, rollCall } = await analysis.load();
  const lenient = Object.entries(analysis.options).map(([name, spec]) => [name, { ...spec, required: undefined }]);
  const settings = resolveOptions(Object.fromEntries(lenient), options);
  if (rollCall) return rollCall(sources, settings).catch(ignoreMissingOption);
  if (!reading || !sources.table?.length) return undefined;
  const wishes = await reading(sources, settings).catch(ignoreMissingOption);
  return (await import("../study/roll-call.js")).rollCall(sources, { ...settings, ...wishes });
}

/** What a run takes with all in `memory` bytes. Without shared memory each worker has its own copy of the maps. */
export async function estimateWithin(
  memory: number,
  analysis: Analysis,
  { background: _, ...sources }: Sources,
  options: object,
): Promise<Estimate> {
  const shared = await estimateCost(analysis, sources, options, { memory });
  if (globalThis.SharedArrayBuffer || !shared.valueBytes) return shared;
  const { valueBytes, memoryBytes, leastMemoryBytes } = shared;
  const threads = Math.max(1, Math.min(shared.threads, Math.floor((memory - memoryBytes) / valueBytes)));
  const copies = threads * valueBytes;
  const fitted = await estimateCost(analysis, sources, options, { memory: Math.max(1, memory - copies), threads });
  return { ...fitted, memoryBytes: fitted.memoryBytes + copies, leastMemoryBytes: leastMemoryBytes + valueBytes };
}
