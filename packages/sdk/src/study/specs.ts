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

/** The files that name or pick out places. */
export const regionInputs = {
  atlas: { holds: "maps", many: true, description: "Label image that names regions (for surfaces, L,R)" },
  atlasNames: { holds: "table", advanced: true, description: "Table of the atlas's label numbers and names" },
  roi: { holds: "maps", many: true, description: "Mask of a region that was chosen before the scores were seen" },
} as const satisfies InputSpecs;

export const regionOptions = {
  roi: {
    kind: "text",
    placeholder: "REGION",
    description: "A region chosen beforehand: a mask file, atlas labels by name or number, or sphere:x,y,z,radius",
  },
} as const satisfies OptionSpecs;
