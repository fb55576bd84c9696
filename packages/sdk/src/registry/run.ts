import type { RunContext } from "../context.js";
import type { Estimate, Offer } from "../cost/estimate.js";
import { InputError } from "../errors.js";
import type { Analysis, Sources } from "./analysis.js";
import { flagOf, missingOption, resolveOptions } from "./options.js";
import type { Outcome } from "./result.js";

/** Inputs this large will keep workers busy, so they are started before the reading. */
const BYTES_FOR_WORKERS = 2 ** 23;

function checkSources({ inputs }: Analysis, sources: Sources): void {
  for (const [name, files = []] of Object.entries(sources)) {
    const spec = Object.hasOwn(inputs, name) ? inputs[name] : undefined;
    if (spec && (spec.many || spec.holds === "folder" || files.length <= 1)) continue;
    throw new InputError("bad-input", {
      culprit: flagOf(name),
      problem: spec ? `${flagOf(name)} names ${files.length} files.` : `There is no input "${name}".`,
      fix: spec ? "Give one file." : `The inputs are: ${Object.keys(inputs).join(", ") || "none"}.`,
    });
  }
  for (const [name, spec] of Object.entries(inputs)) {
    if (spec.required && !sources[name]?.length) throw missingOption(name, spec.description);
  }
}

/**
 * What a run would take on the threads and memory that are offered, from the files' headers and a few of their maps.
 *
 * @example
 * const { seconds, memoryBytes, fits } = await estimateCost(analysis, sources, options, { memory: 2e9 });
 */
export async function estimateCost(
  analysis: Analysis,
  sources: Sources,
  options: object,
  offer: Offer = {},
): Promise<Estimate> {
  const settings = resolveOptions(analysis.options, options);
  checkSources(analysis, sources);
  return (await import("../cost/estimate.js")).estimateOf(analysis, sources, settings, offer);
}

/** Runs any analysis from its sources and from options that are typed values or text. */
export async function runAnalysis(
  analysis: Analysis,
  sources: Sources,
  options: object,
  offered: RunContext = {},
): Promise<Outcome> {
  offered.signal?.throwIfAborted();
  const settings = resolveOptions(analysis.options, options);
  checkSources(analysis, sources);
  const context =
    offered.memory === undefined
      ? offered
      : await (await import("../cost/budget.js")).withinBudget(analysis, sources, settings, offered);
  const bytes = Object.values(sources).reduce((sum, files = []) => files.reduce((all, { size }) => all + size, sum), 0);
  if (analysis.tasks && bytes > BYTES_FOR_WORKERS)
    await (await import("../engine/stage.js")).warmUp(analysis.name, context);
  const code = await analysis.load();
  const started = performance.now();
  const outcome = await code.run(sources, settings, context);
  const { result } = outcome;
  // The analysis knows the settings it derived; only here are the options for reading known too.
  result.settings = { ...settings, ...result.settings };
  result.timing.readS = Math.max(0, (performance.now() - started) / 1000 - result.timing.computeS);
  if (offered.memory !== undefined) result.timing.budgetBytes = offered.memory;
  result.timing.paths = Object.fromEntries(
    Object.entries(sources).map(([name, files = []]) => [name, files.map((file) => file.name)]),
  );
  return outcome;
}
