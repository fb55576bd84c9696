import type { Analysis, InputSpecs } from "../../registry/analysis.js";
import { type OptionSpecs, seedOption } from "../../registry/options.js";
import { regionInputs, regionOptions, studyInputs, studyOptions } from "../../study/specs.js";
import { correlateOptions } from "../correlate/descriptor.js";

const { covariates, family, familyType, site, ignoreGroups } = correlateOptions;

/** What `decode(study, options)` takes. */
export const decodeOptions = {
  target: { kind: "column", required: true, description: "The score or category to predict" },
  categorical: { kind: "flag", default: false, description: "Take the target's numbers as names of classes" },
  model: {
    kind: "choice",
    choices: ["ridge", "map", "lasso", "svr", "svm", "lda", "mean"],
    default: "ridge",
    description: "The decoder; lda and mean (the most correlated class mean) are for categories",
  },
  covariates,
  run: { kind: "column", description: "Column naming each sample's run (default: run, in a table of trials)" },
  subject: { kind: "column", description: "Column naming the person, when people have several samples" },
  family,
  familyType,
  site,
  ignoreGroups,
  scale: { kind: "flag", default: true, description: "Divide each feature by its SD in the training samples" },
  select: {
    kind: "text",
    placeholder: "top:COUNT",
    description: "Keep the features that relate most strongly to the target in the training samples",
  },
  folds: {
    kind: "text",
    placeholder: "COUNT|COLUMN",
    description: "Number of folds, or a column (default: 5, or one for each of up to 20 runs)",
  },
  repeats: {
    kind: "integer",
    min: 1,
    max: 200,
    advanced: true,
    description: "Repeats of the folds (default: 20, 5 or 1, by the size of the job)",
  },
  innerFolds: {
    kind: "integer",
    min: 2,
    max: 20,
    advanced: true,
    description: "Folds that choose the penalty (default: 5; ridge leaves out one sample at a time if it can)",
  },
  penalties: {
    kind: "number",
    list: true,
    min: 1e-12,
    advanced: true,
    description: "Penalties to choose among: α for ridge, λ for the lasso, C for svr and svm",
  },
  shrinkage: {
    kind: "number",
    default: 0.25,
    min: 0.01,
    max: 1,
    advanced: true,
    description: "How far lda's covariance is shrunk towards a sphere",
  },
  permutations: {
    kind: "integer",
    min: 0,
    max: 20_000,
    description: "Draws; 0 skips the tests (default: 999, or 199 for lasso, svr, svm and --select)",
  },
  curves: { kind: "flag", default: true, description: "Trace the penalty path and the learning curve" },
  subsamples: {
    kind: "integer",
    min: 0,
    max: 1000,
    advanced: true,
    description: "Draws of equally many features by which regions are compared (default: 100, or 20 in a large job)",
  },
  searchlight: {
    kind: "number",
    min: 0.01,
    placeholder: "MM",
    description: "Also decode in a sphere of this radius around every voxel or vertex",
  },
  searchlightModel: {
    kind: "choice",
    choices: ["map", "mean", "svm"],
    advanced: true,
    description: "The spheres' decoder (default: --model if it is one of these; else map, or mean for categories)",
  },
  ...seedOption,
} as const satisfies OptionSpecs;

const inputs = { ...studyInputs, ...regionInputs } as const satisfies InputSpecs;
const options = { ...decodeOptions, ...regionOptions, ...studyOptions } as const satisfies OptionSpecs;

export const decodeAnalysis: Analysis<typeof inputs, typeof options> = {
  name: "decode",
  description: "Predict a score or a category from whole patterns, beside the baselines it must beat",
  example: 'truer decode --maps "maps/*.nii.gz" --table participants.tsv --target anxiety --covariates age,sex',
  inputs,
  options,
  load: () => import("./code.js"),
  cost: () => import("./cost.js"),
  tasks: () => import("./tasks.js"),
};
