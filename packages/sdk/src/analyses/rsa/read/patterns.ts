// A study whose rows are patterns, not people: a person has many, so they meet the table by file or by order.

import type { RunContext } from "../../../context.js";
import type { Warning } from "../../../errors.js";
import { inputError } from "../../../errors.js";
import { primarySources } from "../../../formats/open-maps.js";
import type { Source } from "../../../formats/source.js";
import type { Table } from "../../../formats/table.js";
import { columnsNamed, selectRows } from "../../../formats/tables/columns.js";
import { selectPeople } from "../../../study/from-arrays.js";
import { entitiesOf } from "../../../study/people/entities.js";
import { isIdName } from "../../../study/people/id-column.js";
import { keysOf } from "../../../study/people/ids.js";
import { hasSubject } from "../../../study/people/stacked-tables.js";
import type { StudySettings } from "../../../study/specs.js";
import type { Study } from "../../../study/study.js";
import { countOf } from "../../../wording.js";
import { fromFiles, groupsOf, type PatternSources, tableOfFiles } from "./files.js";
import { joinStacks, loadStack, outlineOf, readOutline, type Stack, type StackOutline } from "./stacks.js";
import { readRows, rowsKept, withEntities } from "./table.js";

/** The table's rows for the stacks' patterns: one for each, or the same rows over again for every stack. */
function tableOfStacks(stacks: StackOutline[], given?: Table): Table {
  const paths = stacks.flatMap(({ name, count }) => new Array<string>(count).fill(name));
  const names = stacks.every((stack) => stack.names)
    ? [{ name: "condition", cells: stacks.flatMap((stack) => stack.names ?? []) }]
    : [];
  const isShared = given && stacks.every(({ count }) => count === given.rowCount);
  if (given && !isShared && given.rowCount !== paths.length) {
    const problem = `${given.name} has ${countOf(given.rowCount, "row")}, but there are ${countOf(paths.length, "pattern")}.`;
    throw inputError("count-mismatch", given.name, problem, "Give a row for each pattern, in order.");
  }
  const rows = isShared
    ? selectRows(
        given,
        paths.map((_, row) => row % given.rowCount),
      )
    : given;
  const table = withEntities(rows ?? { name: stacks[0].name, rowCount: paths.length, columns: names }, paths);
  const ids = table.columns.find(({ name }) => isIdName(name))?.cells ?? [];
  const astray = paths.findIndex((path, row) => {
    const own = entitiesOf(path).get("sub");
    return own && ids[row] && new Set(keysOf([`sub-${own}`, ids[row]]).keys).size > 1;
  });
  if (astray >= 0) {
    const problem = `In order, a row of ${ids[astray]} would go to ${paths[astray]}.`;
    throw inputError(
      "order-contradicts-ids",
      paths[astray],
      problem,
      "Put the table's rows in the order of the files.",
    );
  }
  if (stacks.length === 1 || (given && !isShared) || hasSubject(table) || columnsNamed(table, "run").length)
    return table;
  const problem = `Nothing says whether the ${stacks.length} files are people or runs.`;
  throw inputError(
    "no-ids",
    "--maps",
    problem,
    "Put sub-01 or run-1 in their names, or give a table with a row for every pattern.",
  );
}

async function fromStacks(
  groups: Source[][],
  given: Table | undefined,
  sources: PatternSources,
  settings: StudySettings,
  context: RunContext,
): Promise<Study> {
  const stacks: Stack[] = [];
  for (const files of groups) stacks.push(await loadStack(files, sources, settings, context, given?.rowCount));
  const study = { ...joinStacks(stacks, context), table: tableOfStacks(stacks.map(outlineOf), given) };
  return selectPeople(study, rowsKept(study.table, settings.where, study.warnings));
}

export const holdsMany = async (file: Source, settings: StudySettings): Promise<boolean> =>
  (await readOutline(file, settings)).count > 1;

async function sortOut(sources: PatternSources, settings: StudySettings) {
  const groups = groupsOf(primarySources(sources.maps ?? []));
  const table = sources.table?.length ? await readRows(sources.table, settings) : undefined;
  const areStacks = groups.length === 1 || (groups.length > 0 && (await holdsMany(groups[0][0], settings)));
  return { groups, table, areStacks };
}

/** Reads patterns and the table that has a row for each. */
export async function loadPatterns(
  sources: PatternSources,
  settings: StudySettings = {},
  context: RunContext = {},
): Promise<Study> {
  const { groups, table, areStacks } = await sortOut(sources, settings);
  return (areStacks ? fromStacks : fromFiles)(groups, table, sources, settings, context);
}

/** The table that `loadPatterns` would give, without reading the images. */
export async function listPatterns(sources: PatternSources, settings: StudySettings) {
  const { groups, table: given, areStacks } = await sortOut(sources, settings);
  if (!areStacks) return tableOfFiles(groups, given, sources, settings);
  const stacks: StackOutline[] = [];
  for (const [file] of groups) stacks.push(await readOutline(file, settings, given?.rowCount));
  const table = tableOfStacks(stacks, given);
  const warnings: Warning[] = [];
  return { table: selectRows(table, rowsKept(table, settings.where, warnings)), warnings };
}
