import type { Analysis, InputSpecs } from "../../registry/analysis.js";
import { type OptionSpecs, seedOption } from "../../registry/options.js";
import { regionInputs, regionOptions, studyInputs, studyOptions } from "../../study/specs.js";
import { patternInputs, patternOptions } from "./patterns/specs.js";

/** What `reliability(trials, options)` takes. */
export const trialOptions = {
  contrast: {
    kind: "text",
    list: true,
    length: 2,
    placeholder: "A,B",
    description: "The two conditions whose difference, A minus B, is the effect; + joins conditions",
  },
  sessions: {
    kind: "text",
    list: true,
    placeholder: "FIRST,SECOND",
    description: "The sessions to compare, if not all; + joins them, as in 1+2,3+4",
  },
  hierarchical: { kind: "flag", default: true, description: "Fit the hierarchical model to the trials" },
  noise: {
    kind: "choice",
    choices: ["student", "normal"],
    default: "student",
    description: "The model's trial noise: Student's t, which discounts outlying trials, or normal",
  },
  equalNoise: { kind: "flag", default: false, advanced: true, description: "Give everyone the same trial noise" },
  goal: { kind: "number", default: 0.7, min: 0.01, max: 0.99, description: "The reliability to count trials for" },
  chains: { kind: "integer", default: 4, min: 2, max: 16, advanced: true, description: "Chains of the sampler" },
  draws: { kind: "integer", default: 1000, min: 20, max: 50_000, advanced: true, description: "Draws kept per chain" },
  maxDraws: {
    kind: "integer",
    default: 16_000,
    min: 20,
    max: 50_000,
    advanced: true,
    description: "Chains that have not converged are lengthened up to this many draws",
  },
  ...seedOption,
} as const satisfies OptionSpecs;

const { id: _, ...readingOptions } = studyOptions;

export const reliabilityOptions = {
  value: { kind: "column", list: true, description: 'The measured column, or several regions, such as "lh_*"' },
  subject: { kind: "column", description: "The column of participant ids, if it is not found on its own" },
  session: { kind: "column", description: "The column of sessions, if it is not called session or visit" },
  condition: { kind: "column", description: "The column of conditions; without it, the measure is the plain mean" },
  score: { kind: "column", description: "A score per person to correlate with the effect, free of trial noise" },
  columns: { kind: "column", list: true, description: "For a row per person: the score's column in each session" },
  items: { kind: "column", list: true, description: "For a row per person: the items of one scale" },
  reverse: {
    kind: "text",
    list: true,
    placeholder: "ITEM,…",
    description: "The items that are worded the other way, or none",
  },
  ...trialOptions,
  ...readingOptions,
  where: { ...studyOptions.where, description: 'Keep some trials or people, such as "correct = 1 and rt < 1.5"' },
  ...regionOptions,
  ...patternOptions,
} as const satisfies OptionSpecs;

export const reliabilityInputs = {
  trials: { holds: "table", many: true, description: "Tables with one row per trial" },
  table: { holds: "table", many: true, description: "Table of scores, or of the people whose maps are given" },
  test: { holds: "maps", many: true, description: "Each person's map from the first session" },
  retest: { holds: "maps", many: true, description: "Each person's map from the second session" },
  ...patternInputs,
  ids: studyInputs.ids,
  mask: studyInputs.mask,
  mesh: studyInputs.mesh,
  ...regionInputs,
} as const satisfies InputSpecs;

export const reliabilityAnalysis: Analysis = {
  name: "reliability",
  description: "How reliable a measure is, from trials, scores, scans or test and retest maps",
  example: "truer reliability --trials stroop.csv --condition condition --contrast incongruent,congruent --value rt",
  inputs: reliabilityInputs,
  options: reliabilityOptions,
  load: () => import("./code.js"),
  cost: () => import("./cost.js"),
  tasks: () => import("./tasks.js"),
};
