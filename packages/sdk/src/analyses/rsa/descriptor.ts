import { tableOptions } from "../../formats/tables/specs.js";
import type { Analysis, InputSpecs } from "../../registry/analysis.js";
import { type OptionSpecs, seedOption } from "../../registry/options.js";
import { mapOptions, regionInputs, regionOptions, studyInputs, studyOptions } from "../../study/specs.js";
import { correlateOptions } from "../correlate/descriptor.js";

// The kernel knows these two by position.
export const DISTANCES = ["correlation", "euclidean", "squared", "crossnobis"] as const;
export const METHODS = ["pearson", "spearman", "kendall", "cosine"] as const;
export type Distance = (typeof DISTANCES)[number];
export type Method = (typeof METHODS)[number];

const { correct, alpha, clusterP, neighbours } = correlateOptions;

/** What `rsa(data, options)` takes. */
export const rsaOptions = {
  method: { kind: "choice", choices: METHODS, default: "pearson", description: "How two RDMs are compared" },
  distance: {
    kind: "choice",
    choices: DISTANCES,
    description: "Between patterns (crossnobis with runs, else correlation); with --rdm, the one that was used",
  },
  modelDistance: {
    kind: "choice",
    choices: ["euclidean", "squared", "correlation"],
    description: "Between ratings or features (euclidean); for model matrices, the one that was used",
  },
  permutations: {
    kind: "integer",
    min: 0,
    max: 100_000,
    description: "Draws (9,999; in a searchlight 5,000, or 999 for one person); 0 skips the tests",
  },
  searchlight: { kind: "number", min: 0.01, max: 100, placeholder: "MM", description: "Radius of a searchlight" },
  correct: { ...correct, description: "Corrections for a group's searchlight" },
  conditions: {
    kind: "text",
    list: true,
    placeholder: "LABEL,…",
    description: "The conditions to keep, in the order of any model that has no labels",
  },
  condition: { kind: "column", advanced: true, description: "The column of conditions, if it is not found on its own" },
  run: { kind: "column", advanced: true, description: "The column of runs, if it is not found on its own" },
  subject: { kind: "column", advanced: true, description: "The column of people, if it is not found on its own" },
  noise: {
    kind: "choice",
    choices: ["none", "diagonal", "shrinkage"],
    description: "Whiten by each voxel's noise, or by the shrunken covariance (the default with --residuals)",
  },
  shrinkage: {
    kind: "number",
    min: 0.001,
    max: 1,
    advanced: true,
    description: "Weight of the covariance's diagonal, instead of the estimated one",
  },
  interval: {
    kind: "choice",
    choices: ["jackknife", "bootstrap"],
    default: "jackknife",
    advanced: true,
    description: "How intervals are made",
  },
  bootstraps: { kind: "integer", default: 1000, min: 100, max: 20_000, advanced: true, description: "Bootstrap draws" },
  dimensions: {
    kind: "integer",
    min: 1,
    max: 100_000,
    advanced: true,
    description: "Equal dimensions assumed behind Euclidean distances, for the implied correlation",
  },
  mdsDimensions: {
    kind: "integer",
    min: 1,
    advanced: true,
    description: "Dimensions that MDS keeps (80% of the variance, and at most a quarter of the conditions)",
  },
  partial: {
    kind: "flag",
    default: false,
    advanced: true,
    description: "In a searchlight, map the part of each model that the others lack",
  },
  similarity: {
    kind: "choice",
    list: true,
    choices: ["rdm", "model", "none"],
    advanced: true,
    description: "The matrices that hold similarities, to be turned into distances; none vouches for the rest",
  },
  alpha,
  clusterP,
  neighbours,
  ...seedOption,
} as const satisfies OptionSpecs;

/** What `impliedDimension(options)` takes: a published correlation, without its matrices. */
export const reportedOptions = {
  r: { kind: "number", min: -1, max: 1, advanced: true, description: "A reported RDM correlation, in place of data" },
  n: { kind: "integer", min: 5, max: 500, advanced: true, description: "The number of conditions behind --r" },
} as const satisfies OptionSpecs;

const inputs = {
  rdm: { holds: "any", many: true, description: "Ready dissimilarity matrices, square or condensed, one per person" },
  maps: { ...studyInputs.maps, description: "Patterns: files, 4D images or arrays, in place of --rdm" },
  table: { holds: "table", many: true, description: "A row per pattern: its condition, and its run, person and file" },
  model: { holds: "any", many: true, description: "Model matrices, or features with a row per condition" },
  stimuli: { holds: "table", description: "A row per condition, with the columns that --model names" },
  mask: studyInputs.mask,
  ...regionInputs,
  atlas: { ...regionInputs.atlas, description: "Label image: each region is analysed, or in a searchlight named" },
  roi: { ...regionInputs.roi, description: "Mask of the one region to analyse" },
  residuals: { holds: "maps", many: true, advanced: true, description: "First-level residuals, to whiten with" },
  mesh: studyInputs.mesh,
} as const satisfies InputSpecs;

const { where, byOrder, smooth, minPeople } = studyOptions;

const options = {
  model: {
    kind: "text",
    list: true,
    placeholder: "FILE|COLUMN",
    description: "Models: files of matrices, or columns of ratings or categories (a+b and a* join features)",
  },
  ...rsaOptions,
  modelColumns: {
    kind: "column",
    list: true,
    advanced: true,
    description: "Columns as models, beside --model's files",
  },
  modelArray: { ...mapOptions.array, description: "The array to take from --model's .npz or .mat files" },
  ...reportedOptions,
  ...regionOptions,
  where: { ...where, description: 'Keep some patterns, such as "condition != rest"' },
  byOrder: { ...byOrder, description: "Pair files with the table's rows in order" },
  smooth: { ...smooth, advanced: true },
  minPeople: {
    ...minPeople,
    advanced: true,
    description: "Zero is data; keep features non-zero in this many patterns",
  },
  ...tableOptions,
  ...mapOptions,
} as const satisfies OptionSpecs;

export const rsaAnalysis: Analysis<typeof inputs, typeof options> = {
  name: "rsa",
  description: "Representational similarity, with the size of each effect on the scale of its dimensions",
  example: "truer rsa --table patterns/runs.tsv --roi ventral.nii.gz --model animacy.csv,shape.csv",
  inputs,
  options,
  load: () => import("./code.js"),
  cost: () => import("./cost.js"),
  tasks: () => import("./tasks.js"),
};
