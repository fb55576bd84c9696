import type { RunContext } from "../../../context.js";
import { runStage } from "../../../engine/stage.js";
import { joined, meanOf } from "../../../stats/linear.js";
import { chainsTask, type ModelData, PARAMETERS, type Parameter, stepWork, warmUpFor } from "./chains.js";
import { type Diagnostics, diagnose, tailEss } from "./diagnostics.js";

export const LARGEST_RHAT = 1.01;
export const SMALLEST_ESS = 400;
const LENGTHENING = 4;

export interface Sampling {
  chains: number;
  draws: number;
  maxDraws: number;
  seed: number;
}

/** The diagnostics are those of r. */
export interface Sample extends Diagnostics {
  worst: Diagnostics;
  converged: boolean;
  /** In each chain. */
  draws: number;
  /** Every chain's draws of a parameter, end to end. */
  of(parameter: Parameter): Float64Array;
}

function sampleOf(chains: Float64Array[][], { student }: ModelData): Sample {
  const linesOf = (parameter: Parameter) => chains.map((chain) => chain[PARAMETERS.indexOf(parameter)]);
  const reported: Parameter[] = ["r", "firstSpread", "secondSpread", ...(student ? ["df" as const] : [])];
  const all = reported.map((parameter) => diagnose(linesOf(parameter)));
  const worst = {
    rhat: Math.max(...all.map(({ rhat }) => rhat)),
    ess: Math.min(tailEss(linesOf("r")), ...all.map(({ ess }) => ess)),
  };
  const converged = worst.rhat <= LARGEST_RHAT && worst.ess >= SMALLEST_ESS;
  return { ...all[0], worst, converged, draws: chains[0][0].length, of: (parameter) => joined(linesOf(parameter)) };
}

/** Samples each model, and again with longer chains and a longer warm-up until its diagnostics pass. */
export async function sampleModels(models: ModelData[], sampling: Sampling, context: RunContext): Promise<Sample[]> {
  const { chains, draws, maxDraws, seed } = sampling;
  if (!models.length) return [];
  const stage = {
    label: "Sampling",
    task: chainsTask,
    input: { models, chains, draws, seed },
    count: models.length * chains,
    workPerItem: (warmUpFor(draws) + draws) * meanOf(models.map(stepWork)),
    largestBatch: 1,
  };
  const outputs = (await runStage(stage, context)).flat();
  const samples = models.map((model, index) => sampleOf(outputs.slice(index * chains, (index + 1) * chains), model));
  if (draws >= maxDraws) return samples;

  const unsettled = models.filter((_, index) => !samples[index].converged);
  const longer = { ...sampling, draws: Math.min(maxDraws, draws * LENGTHENING) };
  // The bar stays where it is, and still ticks.
  const onProgress = () => context.onProgress?.({ stage: stage.label, done: stage.count, total: stage.count });
  const again = await sampleModels(unsettled, longer, { ...context, onProgress });
  return samples.map((sample, index) => again[unsettled.indexOf(models[index])] ?? sample);
}
