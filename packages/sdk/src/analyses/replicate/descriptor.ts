import type { Analysis } from "../../registry/analysis.js";
import { type OptionSpecs, seedOption } from "../../registry/options.js";
import { studyInputs, studyOptions } from "../../study/specs.js";
import { correlateOptions } from "../correlate/descriptor.js";

export const replicateOptions = {
  score: { kind: "column", required: true, description: "The score, or a column of two groups" },
  covariates: correlateOptions.covariates,
  family: correlateOptions.family,
  familyType: correlateOptions.familyType,
  site: { kind: "column", description: "Column naming the site: adjusted for, and kept in proportion in each sample" },
  ignoreGroups: correlateOptions.ignoreGroups,
  sizes: {
    kind: "integer",
    list: true,
    min: 4,
    max: 1e7,
    description: "Sample sizes of the replication (a ladder up to the study's own size)",
  },
  alpha: {
    kind: "number",
    list: true,
    default: [0.05, 0.01, 0.001],
    min: 1e-12,
    max: 0.5,
    description: "Uncorrected two-sided thresholds; the first gives the answer",
  },
  resamples: { kind: "integer", default: 100, min: 0, max: 10_000, description: "Draws at each size; 0 skips them" },
  splits: { kind: "flag", default: true, advanced: true, description: "Also compare pairs of samples from two halves" },
  permutations: {
    kind: "integer",
    default: 200,
    min: 0,
    max: 10_000,
    advanced: true,
    description: "Shuffles for the interval of the power and for what noise could give; 0 skips both",
  },
  ...seedOption,
} as const satisfies OptionSpecs;

const options = { ...replicateOptions, ...studyOptions } as const satisfies OptionSpecs;

export const replicateAnalysis: Analysis<typeof studyInputs, typeof options> = {
  name: "replicate",
  description: "How much of what a study finds would be found again in new people, at each sample size",
  example: 'truer replicate --maps "maps/*.nii.gz" --table participants.tsv --score anxiety --covariates age,sex',
  inputs: studyInputs,
  options,
  load: () => import("./code.js"),
  cost: () => import("./cost.js"),
  tasks: () => import("./tasks.js"),
};
