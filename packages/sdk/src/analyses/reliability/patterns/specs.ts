import type { InputSpecs } from "../../../registry/analysis.js";
import type { OptionSpecs } from "../../../registry/options.js";
import { scanInputs, scanOptions } from "../../extract/descriptor.js";

export const patternInputs = {
  ...scanInputs,
  patterns: {
    holds: "table",
    many: true,
    description: "Tables that name a map for each trial, as extract's trials.tsv",
  },
} as const satisfies InputSpecs;

export const discriminantOptions = {
  shrinkage: {
    kind: "number",
    default: 0.25,
    min: 0.01,
    max: 1,
    advanced: true,
    description: "How far the LDA's covariance is drawn towards equal, independent noise",
  },
} as const satisfies OptionSpecs;

const advanced = Object.entries(scanOptions).map(([name, spec]) => [name, { ...spec, advanced: true }]);

export const patternOptions = {
  ...(Object.fromEntries(advanced) as typeof scanOptions),
  ...discriminantOptions,
} as const satisfies OptionSpecs;

/** The flags that mean something only with --bold, and are known to be given because they have no default. */
export const FOR_SCANS = [
  ...Object.keys(scanInputs),
  ...Object.entries(scanOptions).flatMap(([name, spec]) => ("default" in spec ? [] : [name])),
];
