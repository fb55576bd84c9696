import type { EXPERIMENTS } from "./descriptor.js";
import type { Experiment } from "./experiment.js";
import { attenuation } from "./experiments/attenuation.js";
import { inflation } from "./experiments/inflation.js";
import { resamplingEffects, resamplingNoise } from "./experiments/resampling.js";
import { circular, interaction, weather } from "./experiments/selection.js";
import { splitRuns } from "./experiments/split-runs.js";
import { squareLaw } from "./experiments/square-law.js";

export const catalogue: Record<(typeof EXPERIMENTS)[number], Experiment<never>> = {
  circular,
  weather,
  interaction,
  inflation,
  attenuation,
  "split-runs": splitRuns,
  "resampling-noise": resamplingNoise,
  "resampling-effects": resamplingEffects,
  "square-law": squareLaw,
};
