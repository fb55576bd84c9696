import type { InputSpecs } from "../registry/analysis.js";
import type { OptionSpecs } from "../registry/options.js";

/** The files of every analysis that reads a study. */
export const studyInputs = {
  maps: { holds: "maps", many: true, description: "One map per person: files, a glob, a 4D image or an array" },
  table: { holds: "table", many: true, required: true, description: "Table with one row per person" },
  mask: { holds: "maps", description: "Analyse only where this map is non-zero" },
} as const satisfies InputSpecs;

/** How those files are read and paired. */
export const studyOptions = {
  byOrder: { kind: "flag", default: false, description: "Pair maps that have no ids with rows, in order" },
  analyzeX: {
    kind: "choice",
    choices: ["left", "right"],
    advanced: true,
    description: "The side that the first axis of Analyze images runs towards",
  },
  minPeople: { kind: "integer", min: 1, description: "Keep features that are non-zero in at least this many people" },
} as const satisfies OptionSpecs;
