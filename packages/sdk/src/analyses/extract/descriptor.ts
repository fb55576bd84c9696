import type { Analysis, InputSpecs } from "../../registry/analysis.js";
import type { OptionSpecs, Settings } from "../../registry/options.js";
import { regionInputs, studyInputs, studyOptions } from "../../study/specs.js";

/** The files of every analysis that starts from scans. */
export const scanInputs = {
  bold: { holds: "maps", many: true, description: "Preprocessed runs with BIDS names: files, or a fMRIPrep folder" },
  events: {
    holds: "table",
    many: true,
    description: "Their events: files, or the BIDS folder, if not beside the runs",
  },
  confoundFiles: {
    holds: "table",
    many: true,
    advanced: true,
    description: "Each run's confounds, a row per image, if not fMRIPrep's beside the runs",
  },
} as const satisfies InputSpecs;

/** How scans become one pattern per trial. */
export const scanOptions = {
  tr: {
    kind: "number",
    min: 0.01,
    max: 60,
    placeholder: "SECONDS",
    description: "Repetition time, if no file gives it",
  },
  forceTr: { kind: "flag", default: false, advanced: true, description: "Use --tr even where a file says otherwise" },
  startTime: {
    kind: "number",
    min: -600,
    max: 600,
    advanced: true,
    placeholder: "SECONDS",
    description: "When the first image was taken, on the events' clock (default: the sidecar's StartTime, or 0)",
  },
  eventUnit: {
    kind: "choice",
    choices: ["seconds", "images"],
    advanced: true,
    description: "What onsets and durations count (default: seconds, unless they look like images)",
  },
  trimEvents: { kind: "flag", default: false, advanced: true, description: "Leave out events after a scan's end" },
  confounds: {
    kind: "text",
    list: true,
    placeholder: "PATTERN",
    description: 'Confound columns, such as "trans_*,rot_*,csf", or none (default: the six of head motion)',
  },
  maxMotion: {
    kind: "number",
    min: 0,
    placeholder: "MM",
    description: "Censor images whose framewise_displacement is larger (default: 0.9, where there is that column)",
  },
  censor: {
    kind: "text",
    list: true,
    advanced: true,
    placeholder: "PATTERN",
    description: 'Confound columns that are non-zero at images to censor, such as "motion_outlier*"',
  },
  dummyScans: { kind: "integer", default: 0, min: 0, advanced: true, description: "Censor each run's first images" },
  highPass: {
    kind: "number",
    min: 10,
    advanced: true,
    placeholder: "SECONDS",
    description: "Model drift by cosines of at least this period, in place of polynomials",
  },
  scale: {
    kind: "choice",
    choices: ["percent", "none"],
    default: "percent",
    advanced: true,
    description: "The unit of signal: percent of each feature's mean in the run, or as stored",
  },
  window: {
    kind: "number",
    list: true,
    length: 2,
    min: 0,
    max: 600,
    placeholder: "FROM,TO",
    description: "Seconds after onset to average for a trial (default: 2.4,4.8; for blocks, 4.8 to 2.4 past the end)",
  },
} as const satisfies OptionSpecs;

const { entities, analyzeX } = studyOptions;

export const extractOptions = {
  contrast: {
    kind: "text",
    list: true,
    length: 2,
    placeholder: "A,B",
    description: "The two conditions whose difference, A minus B, is mapped; + joins conditions",
  },
  contrasts: { kind: "text", list: true, placeholder: "A:B,C:D", description: "Several such contrasts at once" },
  condition: { kind: "column", description: "The events' column of conditions, if it is not trial_type" },
  where: { kind: "text", placeholder: "RULE", description: 'Keep some trials, such as "correct = 1"' },
  entities: { ...entities, description: "Keep the runs with these entities, such as task=stroop" },
  ...scanOptions,
  hrf: {
    kind: "choice",
    choices: ["spm", "glover"],
    default: "spm",
    advanced: true,
    description: "The shape of the haemodynamic response",
  },
  trialMaps: { kind: "flag", default: true, description: "Write a map for each trial" },
  runMaps: { kind: "flag", default: true, description: "Write each run's maps of conditions and contrasts" },
  residualMaps: {
    kind: "flag",
    default: false,
    advanced: true,
    description: "Write what the model leaves of each image, for rsa --residuals",
  },
  centre: {
    kind: "flag",
    default: true,
    advanced: true,
    description: "Take from each trial the average of its run's condition means",
  },
  keep: {
    kind: "integer",
    default: 512,
    min: 0,
    advanced: true,
    placeholder: "MB",
    description: "Memory for maps that wait to be written; the rest are worked out again when they are",
  },
  analyzeX,
} as const satisfies OptionSpecs;

export const extractInputs = {
  ...scanInputs,
  bold: { ...scanInputs.bold, required: true },
  mask: studyInputs.mask,
  atlas: { ...regionInputs.atlas, description: "Label image, for tables of parcel means (for surfaces, L,R)" },
  atlasNames: regionInputs.atlasNames,
} as const satisfies InputSpecs;

export type ExtractSettings = Settings<typeof extractOptions>;
export type ScanSettings = Settings<typeof scanOptions> &
  Partial<Pick<ExtractSettings, "condition" | "where" | "entities" | "analyzeX">>;

export const extractAnalysis: Analysis = {
  name: "extract",
  description: "From scans and events to contrast maps and a pattern for each trial",
  example: "truer extract --bold derivatives/fmriprep --events bids --contrast incongruent,congruent --out first-level",
  inputs: extractInputs,
  options: extractOptions,
  load: () => import("./code.js"),
  cost: () => import("./cost.js"),
  tasks: () => import("./model/task.js"),
};
