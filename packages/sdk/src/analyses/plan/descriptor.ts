import type { Analysis } from "../../registry/analysis.js";
import type { OptionSpecs } from "../../registry/options.js";

export const planOptions = {
  r: { kind: "number", min: -1, max: 1, description: "The true correlation to plan for, before any unreliability" },
  reliability: {
    kind: "number",
    list: true,
    length: 2,
    placeholder: "SCORE,BRAIN",
    description: "Test-retest reliabilities of the two measures",
  },
  alpha: { kind: "number", default: 0.05, min: 1e-12, max: 0.5, description: "Significance level over all tests" },
  power: { kind: "number", default: 0.8, min: 0, max: 1, description: "The power to reach" },
  tests: { kind: "integer", default: 1, min: 1, max: 1e9, description: "Tests that share alpha, such as voxels" },
  n: { kind: "integer", min: 4, max: 1e8, description: "People analysed: gives their power, not a sample size" },
  covariates: { kind: "integer", min: 0, max: 10_000, description: "Number of columns adjusted for (0)" },
  dropOut: { kind: "number", default: 0, min: 0, max: 0.99, description: "Share of recruits whose data will be lost" },
  tail: { kind: "choice", choices: ["both", "positive", "negative"], description: "The direction tested (both)" },
  method: {
    kind: "choice",
    choices: ["exact", "fisher"],
    default: "exact",
    advanced: true,
    description: "The exact distribution of r, or Fisher's approximation",
  },
  budget: { kind: "number", min: 0, advanced: true, description: "Money to divide between people and trials" },
  costPerson: { kind: "number", min: 0, advanced: true, description: "Cost of one recruit, trials aside" },
  costTrial: {
    kind: "number",
    min: 0,
    advanced: true,
    description: "Cost of one trial (or run, or minute) per person",
  },
  trials: { kind: "integer", min: 1, max: 1e5, advanced: true, description: "Trials behind the given reliabilities" },
  repeated: {
    kind: "choice",
    choices: ["brain", "score", "both"],
    default: "brain",
    advanced: true,
    description: "The measure that more trials make more reliable",
  },
} as const satisfies OptionSpecs;

export const planInputs = {
  from: { holds: "folder", description: "The --out folder or result.json of a correlate run, to plan its replication" },
} as const;

export const planAnalysis: Analysis = {
  name: "plan",
  description: "How many people a study of one correlation needs, or the power that it has",
  example: "truer plan --r 0.3 --reliability 0.8,0.7",
  inputs: planInputs,
  options: planOptions,
  load: () => import("./code.js"),
};
