import type { InputSpecs } from "../registry/analysis.js";
import type { OptionSpecs, Settings } from "../registry/options.js";
import { peopleInputs, peopleOptions } from "./people/specs.js";

/** The files of every analysis that reads a study. */
export const studyInputs = {
  maps: {
    holds: "maps",
    many: true,
    description: "One map per person: files, a glob, a 4D image, an array or tables of features",
  },
  ...peopleInputs,
  mask: { holds: "maps", many: true, description: "Analyse only where this map is non-zero (for surfaces, L,R)" },
  paired: { holds: "maps", many: true, advanced: true, description: "A second map per person, taken from the first" },
  mesh: { holds: "mesh", many: true, advanced: true, description: "The surfaces, L,R, that the vertices lie on" },
} as const satisfies InputSpecs;

/** How a file of maps is read. */
export const mapOptions = {
  analyzeX: {
    kind: "choice",
    choices: ["left", "right"],
    advanced: true,
    description: "The side that the first axis of Analyze images runs towards",
  },
  array: {
    kind: "text",
    placeholder: "NAME",
    advanced: true,
    description: "The array to take from .npz or .mat files",
  },
} as const satisfies OptionSpecs;

/** How those files are read and paired. */
export const studyOptions = {
  ...peopleOptions,
  minPeople: {
    kind: "integer",
    min: 1,
    description: "Keep features that are non-zero in at least this many people; zero then counts as data",
  },
  smooth: {
    kind: "number",
    min: 0,
    max: 100,
    placeholder: "FWHM",
    description: "Smooth the maps within the mask by a Gaussian this wide, in mm",
  },
  features: {
    kind: "text",
    list: true,
    placeholder: "PATTERN",
    description: 'Named features to analyse, such as "lh_*,!*_S_*": * is any text, and ! leaves out',
  },
  subMap: {
    kind: "text",
    placeholder: "NAME|NUMBER",
    advanced: true,
    description: "The map to take when each person's file holds several: its name, or its number from 0",
  },
  edgeOrder: {
    kind: "choice",
    choices: ["lower", "upper"],
    advanced: true,
    description: "The triangle, taken row by row, that a vector of connectome edges holds",
  },
  peopleAxis: {
    kind: "choice",
    choices: ["first", "last"],
    advanced: true,
    description: "The axis of an array that runs over people, when its shape does not tell",
  },
  ...mapOptions,
} as const satisfies OptionSpecs;

export type StudySettings = Partial<Settings<typeof studyOptions>>;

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
