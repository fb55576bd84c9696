import type { Analysis, InputSpecs } from "../../registry/analysis.js";
import { type OptionSpecs, seedOption } from "../../registry/options.js";
import { regionInputs, regionOptions, studyInputs, studyOptions } from "../../study/specs.js";
import { measuredInputs, measuredOptions } from "./reliability/specs.js";

/** What `correlate(study, options)` takes. */
export const correlateOptions = {
  score: { kind: "column", list: true, description: "The score or group to test; several share one correction" },
  covariates: { kind: "column", list: true, description: "Columns to adjust for, numbers or categories" },
  formula: {
    kind: "text",
    placeholder: "FORMULA",
    advanced: true,
    description: 'The whole model, such as "anxiety * sex + age"; --score then names the term to test',
  },
  oneSample: { kind: "flag", default: false, advanced: true, description: "Test the maps' mean against zero" },
  method: {
    kind: "choice",
    choices: ["pearson", "rank"],
    default: "pearson",
    description: "Correlate the values or their ranks",
  },
  variance: {
    kind: "choice",
    choices: ["unequal", "equal"],
    default: "unequal",
    advanced: true,
    description: "Whether groups that are compared may differ in variance (Welch's v) or not (Student's t)",
  },
  family: { kind: "column", description: "Column naming each person's family, if it is not found on its own" },
  familyType: { kind: "column", advanced: true, description: "Column that keeps kinds of family apart, such as twins" },
  site: { kind: "column", description: "Column naming the site: adjusted for, and shuffles stay within it" },
  ignoreGroups: {
    kind: "flag",
    advanced: true,
    description: "Take only the columns that are named as families and sites, and identical maps as independent",
  },
  correct: {
    kind: "choice",
    list: true,
    choices: ["maxt", "cluster", "mass", "tfce", "fdr"],
    default: ["maxt"],
    description: "Corrections for the many tests; cluster gives both extent and mass",
  },
  permutations: { kind: "integer", default: 5000, min: 0, max: 1_000_000, description: "Draws; 0 skips the tests" },
  tail: {
    kind: "choice",
    choices: ["both", "positive", "negative"],
    default: "both",
    description: "The direction looked for",
  },
  alpha: { kind: "number", default: 0.05, min: 1e-6, max: 1, advanced: true, description: "Corrected threshold" },
  clusterP: {
    kind: "number",
    default: 0.001,
    min: 1e-12,
    max: 0.1,
    advanced: true,
    description: "Uncorrected p that forms clusters",
  },
  neighbours: {
    kind: "choice",
    choices: ["6", "18", "26"],
    default: "6",
    advanced: true,
    description: "Voxels that count as touching",
  },
  select: {
    kind: "text",
    default: "p:0.001",
    placeholder: "RULE",
    description: "How a region is picked: p:0.001, top:100, or cluster:20 (clusters of at least 20 at --cluster-p)",
  },
  heldOut: { kind: "flag", default: true, description: "Estimate the held-out effect" },
  folds: {
    kind: "text",
    placeholder: "COUNT|COLUMN",
    advanced: true,
    description: "Number of folds (5, or 4 below 15 people), or a column: the site's leaves one site out",
  },
  repeats: { kind: "integer", default: 20, min: 1, max: 200, advanced: true, description: "Repeats of the folds" },
  heldOutPermutations: {
    kind: "integer",
    min: 0,
    max: 100_000,
    advanced: true,
    description: "Draws for the held-out p and the shuffled r (999, or --permutations if fewer; 0 with --no-held-out)",
  },
  reliability: {
    kind: "number",
    list: true,
    length: 2,
    placeholder: "SCORE,BRAIN",
    description: "Reliabilities of the score and of the pooled region score (not of one voxel)",
  },
  localiserTop: {
    kind: "integer",
    default: 100,
    min: 1,
    advanced: true,
    description: "How many of each person's top features --localiser takes, inside --roi if that is given",
  },
  ...seedOption,
} as const satisfies OptionSpecs;

const inputs = {
  ...studyInputs,
  ...regionInputs,
  ...measuredInputs,
  localiser: {
    holds: "maps",
    many: true,
    advanced: true,
    description: "A contrast per person that is blind to the score, which picks that person's own region",
  },
  otherRuns: {
    holds: "maps",
    many: true,
    advanced: true,
    description: "Maps from other runs of the same people, to measure the region on (still partly circular)",
  },
} as const satisfies InputSpecs;

const options = {
  ...correlateOptions,
  ...measuredOptions,
  ...regionOptions,
  ...studyOptions,
} as const satisfies OptionSpecs;

export const correlateAnalysis: Analysis<typeof inputs, typeof options> = {
  name: "correlate",
  description: "Where maps correlate with a score, and how large the effect really is",
  example: 'truer correlate --maps "maps/*.nii.gz" --table participants.tsv --score anxiety --covariates age,sex',
  inputs,
  options,
  load: () => import("./code.js"),
  cost: () => import("./cost.js"),
  tasks: () => import("./tasks.js"),
};
