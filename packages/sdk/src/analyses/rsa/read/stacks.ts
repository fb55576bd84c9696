// Files that each hold many patterns: 4D images, and arrays with a row for each.

import type { RunContext } from "../../../context.js";
import { type Row, valuesOf } from "../../../engine/rows.js";
import { derivedRows } from "../../../engine/tile-writer.js";
import { inputError } from "../../../errors.js";
import { formatOf } from "../../../formats/names.js";
import { openMaps } from "../../../formats/open-maps.js";
import { type Source, sourceOf } from "../../../formats/source.js";
import { tsvText } from "../../../formats/tables/write.js";
import { createStudy } from "../../../study/from-arrays.js";
import { relate } from "../../../study/geometry.js";
import { loadStudy, type StudySources } from "../../../study/load.js";
import { sliceOf } from "../../../study/opening/arrays.js";
import { readBareArray } from "../../../study/opening/open.js";
import { mismatch } from "../../../study/reading/conform.js";
import { copyValues } from "../../../study/reading/packed.js";
import { elementsOf, intersect, runsOf } from "../../../study/runs.js";
import type { StudySettings } from "../../../study/specs.js";
import type { Study } from "../../../study/study.js";

export type Surroundings = Pick<StudySources, "mask" | "mesh">;

export interface StackOutline {
  name: string;
  count: number;
  /** The names that the file gives its patterns. */
  names?: string[];
}

export type Stack = Study & Omit<StackOutline, "count">;

/** `loadStudy` wants a table with an id in each row. These ids match no file's name. */
export const rosterOf = (rows: readonly number[], columns: { name: string; cells: (string | null)[] }[] = []): Source =>
  sourceOf(
    "the table",
    tsvText(
      ["participant_id", ...columns.map(({ name }) => name)],
      rows.map((row, at) => [`pattern ${row + 1}`, ...columns.map(({ cells }) => cells[at])]),
    ),
  );

/** Only what concerns the files: the table's options belong to the user's own table. */
export const readingOf = ({ analyzeX, array, smooth, minPeople }: StudySettings) => ({
  analyzeX,
  array,
  smooth,
  minPeople,
});

const isBare = ({ name }: Source): boolean => ["array", "table"].includes(formatOf(name));

/** What is said of people's maps does not hold for patterns, whose levels may rightly differ. */
export const ofPatterns = ({ warnings }: Study) =>
  warnings.filter(({ code }) => !["by-order", "outlying-map"].includes(code));

async function bareStack(source: Source, settings: StudySettings, expected?: number): Promise<Stack> {
  const { name } = source;
  const { shape, values, rowNames, columnNames } = await readBareArray(source, settings);
  if (shape.length > 2) {
    const problem = `${name} is a ${shape.join(" × ")} array, and patterns need two axes.`;
    throw inputError("array-shape", name, problem, "Save a row for each pattern, or give matrices with --rdm.");
  }
  const [rows, columns] = shape.length === 2 ? shape : [1, values.length];
  const isTurned = columns === 1 || (columns === expected && rows !== expected);
  const count = isTurned ? columns : rows;
  const maps = Array.from({ length: count }, (_, at) => sliceOf(values, count, isTurned ? "last" : "first", at));
  const [names, features] = isTurned ? [columnNames, rowNames] : [rowNames, columnNames];
  const study = createStudy({ maps, columns: {}, layout: { kind: "list", count: maps[0].length, names: features } });
  const lost = maps[0].length - study.space.elements.length;
  if (lost)
    study.warnings.push({
      code: "incomplete-features",
      message: `Left out features that some pattern lacks: ${lost}.`,
    });
  return { ...study, name, names };
}

export const outlineOf = ({ name, rows, names }: Stack): StackOutline => ({ name, count: rows.length, names });

/** An image's header is enough. An array is read whole. */
export async function readOutline(file: Source, settings: StudySettings, expected?: number): Promise<StackOutline> {
  if (isBare(file)) return outlineOf(await bareStack(file, settings, expected));
  const { count, mapNames } = await openMaps(file, settings);
  return { name: file.name, count, names: mapNames?.every(Boolean) ? mapNames : undefined };
}

/** `files` is one file, or the two hemispheres of one stack. `expected` tells an array's axes apart. */
export async function loadStack(
  files: Source[],
  around: Surroundings,
  settings: StudySettings,
  context: RunContext,
  expected?: number,
): Promise<Stack> {
  const [file] = files;
  if (isBare(file)) {
    if (around.mask?.length)
      throw inputError("bad-mask", "--mask", `${file.name} has no voxels to mask.`, "Leave out --mask.");
    return bareStack(file, settings, expected);
  }
  const { name, count, names } = await readOutline(file, settings);
  const table = [rosterOf(Array.from({ length: count }, (_, row) => row))];
  const study = await loadStudy(
    { mask: around.mask, mesh: around.mesh, maps: files, table },
    { ...readingOf(settings), byOrder: true },
    context,
  );
  return { ...study, name, names, warnings: ofPatterns(study) };
}

function requireLayout({ name, space: own }: Stack, { layout }: Study["space"], owner: string): void {
  if (relate(own.layout, layout) !== "same") throw mismatch(name, own.layout, layout, owner);
}

/** A stack's rows on the features of another study, with 0 where it has none. */
export function rowsOn(stack: Stack, { space }: Pick<Study, "space">, owner: string, context: RunContext): Row[] {
  requireLayout(stack, space, owner);
  const [runs, wanted] = [stack.space, space].map(({ elements }) => runsOf(elements));
  if (runs.length === wanted.length && runs.every((edge, at) => edge === wanted[at])) return stack.rows;
  const writer = derivedRows(stack.rows.length, space.elements.length, context);
  const row = new Float32Array(space.elements.length);
  for (const own of stack.rows) {
    copyValues({ runs, values: valuesOf(own) }, wanted, row);
    writer.add(row);
  }
  return writer.rows;
}

/** One stack after another, on the features that all of them have. */
export function joinStacks(stacks: Stack[], context: RunContext): Study {
  const [first] = stacks;
  const elements = elementsOf(stacks.map(({ space }) => runsOf(space.elements)).reduce(intersect));
  const space = { ...first.space, elements };
  for (const stack of stacks) requireLayout(stack, space, first.name);
  if (!elements.length)
    throw inputError("no-features", "--maps", "No feature has data in every file.", "Check that they overlap.");
  const rows = stacks.flatMap((stack) => rowsOn(stack, { space }, first.name, context));
  return {
    ...first,
    ids: rows.map((_, row) => String(row + 1)),
    rows,
    space,
    globalSignal: Float64Array.from(stacks.flatMap(({ globalSignal }) => [...globalSignal])),
    warnings: stacks.flatMap(({ warnings }) => warnings),
  };
}
