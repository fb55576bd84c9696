import type { InputSpecs } from "../../../registry/analysis.js";
import type { OptionSpecs } from "../../../registry/options.js";

export const measuredInputs = {
  retest: {
    holds: "maps",
    many: true,
    description: "A second session's maps, of everyone or of some: measures the reliability of the held-out score",
  },
  scoreReliability: { holds: "any", advanced: true, description: "The result.json of truer reliability for the score" },
  brainReliability: {
    holds: "any",
    advanced: true,
    description: "The result.json of truer reliability for the brain measure",
  },
} as const satisfies InputSpecs;

export const measuredOptions = {
  scoreReliability: {
    kind: "text",
    placeholder: "FILE|NUMBER",
    advanced: true,
    description: "The score's reliability: the result.json of truer reliability, or a number",
  },
} as const satisfies OptionSpecs;
