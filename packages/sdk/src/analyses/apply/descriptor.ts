import type { Analysis, InputSpecs } from "../../registry/analysis.js";
import type { OptionSpecs } from "../../registry/options.js";
import { studyInputs, studyOptions } from "../../study/specs.js";
import { correlateOptions } from "../correlate/descriptor.js";
import { decodeOptions } from "../decode/descriptor.js";

const { formula, family, familyType, site, ignoreGroups, permutations, seed } = correlateOptions;

/** What `apply(model, study, options)` takes. Columns are named only where the new table calls them otherwise. */
export const applyOptions = {
  score: { kind: "column", description: "The score in the new table (default: the model's)" },
  test: {
    kind: "flag",
    default: true,
    description: "Set the maps' scores against a column; otherwise only write them",
  },
  covariates: { kind: "column", list: true, description: "Columns to adjust for (default: the model's)" },
  formula,
  run: decodeOptions.run,
  subject: decodeOptions.subject,
  family: { ...family, description: "Column naming each person's family (default: the model's, if the table has it)" },
  familyType,
  site: { ...site, description: `${site.description} (default: the model's, if the table has it)` },
  ignoreGroups,
  permutations,
  tail: {
    kind: "choice",
    choices: ["both", "positive"],
    default: "both",
    description: "positive tests only the direction that the model predicts",
  },
  seed,
} as const satisfies OptionSpecs;

// A model fixes the features and how the maps are prepared, and a weight map is its own mask.
const { mask: _mask, mesh: _mesh, ...cohortInputs } = studyInputs;
const { minPeople: _minPeople, smooth: _smooth, features: _features, ...readingOptions } = studyOptions;

const inputs = {
  model: { holds: "folder", description: "The --out folder of correlate or decode, or its model.json" },
  weights: {
    holds: "maps",
    many: true,
    description: "A published weight map, in place of --model (for surfaces, L,R)",
  },
  ...cohortInputs,
} as const satisfies InputSpecs;

const options = { ...applyOptions, ...readingOptions } as const satisfies OptionSpecs;

export const applyAnalysis: Analysis<typeof inputs, typeof options> = {
  name: "apply",
  description: "Test a frozen region, a decoder or a weight map, unchanged, in a new cohort",
  example: 'truer apply --model results --maps "new/*.nii.gz" --table new/participants.tsv --score anxiety',
  inputs,
  options,
  load: () => import("./code.js"),
  cost: () => import("./cost.js"),
};
