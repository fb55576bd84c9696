import { InputError } from "../../../errors.js";
import type { Source } from "../../../formats/source.js";
import { quoted } from "../../../formats/tables/cells.js";
import { readMatrix } from "../../../formats/tables/read-matrix.js";
import { flagOf } from "../../../registry/options.js";
import { meanOf } from "../../../stats/linear.js";
import { fitsPattern } from "../../../study/opening/feature-names.js";
import { countOf, formatCount, listOf, nearest } from "../../../wording.js";
import type { ScanSettings } from "../descriptor.js";

export interface Confounds {
  names: string[];
  columns: Float64Array[];
  /** 1 at each image that is left out. */
  censored: Uint8Array;
  /** In mm, where the file has a column of framewise displacement. */
  meanMotion?: number;
}

export const USUAL_MAX_MOTION_MM = 0.9;
/** Early versions of fMRIPrep wrote X and RotX. */
const HEAD_MOTION = /^(?:trans_|rot_?)?[xyz]$/i;
const MOTION = /^framewise_?displacement$/i;
const UNSTEADY = /^non_?steady_?state_?outlier/i;

function picked(file: string, names: string[], patterns: readonly string[], option: string): string[] {
  const fitting = (pattern: string) => names.filter((name) => fitsPattern(name, pattern));
  const unwanted = new Set(patterns.flatMap((pattern) => (pattern[0] === "!" ? fitting(pattern.slice(1)) : [])));
  // fMRIPrep has a column for each outlier, so a quiet run has none.
  const absent = patterns.find((each) => each[0] !== "!" && !/^motion_outlier/i.test(each) && !fitting(each).length);
  if (absent) {
    const meant = nearest(absent.replaceAll("*", ""), names);
    throw new InputError("unknown-column", {
      culprit: flagOf(option),
      problem: `${file} has no column that fits ${quoted(absent)}, which ${flagOf(option)} asks for.`,
      fix: meant ? `Did you mean ${quoted(meant)}?` : `Choose from ${listOf(names, 12)}.`,
    });
  }
  return [...new Set(patterns.flatMap(fitting))].filter((name) => !unwanted.has(name));
}

/** The six of head motion where they go by fMRIPrep's names; any other table is taken to hold what is wanted. */
function usualColumns(names: string[], censoring: string[]): string[] {
  const motion = names.filter((name) => HEAD_MOTION.test(name));
  return motion.length ? motion : names.filter((name) => !censoring.includes(name));
}

function lacking(option: string, problem: string): InputError {
  const fix = `Give confounds that have it with --confound-files, or leave out ${flagOf(option)}.`;
  return new InputError("no-confounds", { culprit: flagOf(option), problem, fix });
}

export async function readConfounds(source: Source | undefined, bold: string, images: number, settings: ScanSettings) {
  const censored = new Uint8Array(images).fill(1, 0, settings.dummyScans);
  const wanted = settings.confounds?.join() === "none" ? [] : settings.confounds;
  if (!source) {
    const asked = Object.entries({ confounds: wanted?.length, censor: settings.censor, maxMotion: settings.maxMotion });
    const [option] = asked.find(([, isGiven]) => isGiven) ?? [];
    if (option) throw lacking(option, `${flagOf(option)} needs a table of confounds, and ${bold} has none.`);
    return { names: [], columns: [], censored } satisfies Confounds;
  }
  const matrix = await readMatrix(source);
  if (matrix.rows !== images) {
    throw new InputError("confounds-length", {
      culprit: source.name,
      problem: `${source.name} has ${countOf(matrix.rows, "row")}, but ${bold} has ${formatCount(images)} images.`,
      fix: "Give a row for each image. If images were cut from the run, cut the same rows and shift the onsets.",
    });
  }
  const all = matrix.columnNames ?? Array.from({ length: matrix.columns }, (_, at) => String(at + 1));
  const columnOf = (name: string) => {
    const at = all.indexOf(name);
    return Float64Array.from({ length: images }, (_, row) => matrix.values[row * matrix.columns + at]);
  };
  const censorWhere = (values: Float64Array, holds: (value: number, image: number) => boolean) => {
    for (const [image, value] of values.entries()) if (holds(value, image)) censored[image] = 1;
  };

  const flags = [
    ...all.filter((name) => UNSTEADY.test(name)),
    ...picked(source.name, all, settings.censor ?? [], "censor"),
  ];
  for (const name of flags) censorWhere(columnOf(name), Boolean);
  const motionName = all.find((name) => MOTION.test(name));
  if (!motionName && settings.maxMotion !== undefined) {
    throw lacking("maxMotion", `--max-motion needs the column framewise_displacement, and ${source.name} has none.`);
  }
  const motion = motionName ? columnOf(motionName) : undefined;
  if (motion) censorWhere(motion, (mm) => mm > (settings.maxMotion ?? USUAL_MAX_MOTION_MM));

  const names = wanted ? picked(source.name, all, wanted, "confounds") : usualColumns(all, flags);
  const columns = names.map((name) => {
    const values = columnOf(name);
    // A difference has no value at the first image. A gap anywhere else cannot be filled.
    censorWhere(values, (value, image) => image > 0 && !Number.isFinite(value));
    const mean = meanOf(values.filter(Number.isFinite));
    return values.map((value) => (Number.isFinite(value) ? value - mean : 0));
  });
  return { names, columns, censored, meanMotion: motion && meanOf(motion.filter(Number.isFinite)) } satisfies Confounds;
}
