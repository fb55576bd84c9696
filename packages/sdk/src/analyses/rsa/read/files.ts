// Patterns that have a file each. They meet the table by a column of file names, or by order.

import { groupPositions } from "../../../collections.js";
import type { RunContext } from "../../../context.js";
import type { Warning } from "../../../errors.js";
import { inputError, warningsOf } from "../../../errors.js";
import { baseName, formatOf, hemisphereOf, stemOf } from "../../../formats/names.js";
import type { Source } from "../../../formats/source.js";
import type { Column, Table } from "../../../formats/table.js";
import { selectRows } from "../../../formats/tables/columns.js";
import { fileNamedIn } from "../../../formats/tables/named-file.js";
import { missingOption } from "../../../registry/options.js";
import { loadStudy } from "../../../study/load.js";
import { fileColumnsOf } from "../../../study/people/file-column.js";
import { rollCall } from "../../../study/roll-call.js";
import type { StudySettings } from "../../../study/specs.js";
import type { Study } from "../../../study/study.js";
import { countOf } from "../../../wording.js";
import { ofPatterns, readingOf, rosterOf, type Surroundings } from "./stacks.js";
import { rowsKept, withEntities } from "./table.js";

export type PatternSources = Surroundings & { maps?: Source[]; table?: Source[] };

/** The two hemispheres of a surface make one map. */
export const groupsOf = (files: Source[]): Source[][] =>
  groupPositions(
    files.map(({ name }) =>
      hemisphereOf(name) ? name.replace(/hemi-[a-z]+|(?<![a-z])([lr]h|left|right|[LR])(?![a-z])/gi, "") : name,
    ),
  ).map((own) => own.map((at) => files[at]));

async function openNamed(table: Table, columns: Column[], homes: Source[]): Promise<Source[][]> {
  const files: Source[][] = [];
  for (let row = 0; row < table.rowCount; row++) {
    // Stacked tables name their rows by the file that each came from.
    const home = homes.find(({ name }) => name === table.rowNames?.[row]) ?? homes[0];
    files.push(await Promise.all(columns.map((column) => fileNamedIn(home, table, column, row))));
  }
  return files;
}

/** Without a table, what is left of a file's name once its BIDS entities are gone is its condition. */
function tableOfNames(groups: Source[][]): Table {
  const cells = groups.map(
    ([{ name }]) =>
      baseName(stemOf(name))
        .replace(/(^|_)(sub|ses|run|hemi)-[^_]+/g, "")
        .replace(/^_/, "") || name,
  );
  return { name: "--maps", rowCount: groups.length, columns: [{ name: "condition", cells }] };
}

const mapColumnsOf = (table: Table): Column[] =>
  fileColumnsOf(table).filter(({ cells }) => cells.some((cell) => cell && formatOf(cell) !== "table"));

/** The files as a study with a row for each pattern, and a function from the ids that it finds to their rows of the table. */
async function listFiles(
  groups: Source[][],
  given: Table | undefined,
  sources: PatternSources,
  settings: StudySettings,
) {
  const warnings: Warning[] = [];
  let table = given ?? tableOfNames(groups);
  const named = mapColumnsOf(table);
  if (!named.length) {
    if (!groups.length) throw missingOption("maps", `The patterns, since no column of ${table.name} names their files`);
    if (given && !(settings.byOrder && groups.length === table.rowCount)) {
      const problem = `No column of ${table.name} names the files, and it has ${countOf(table.rowCount, "row")} for ${countOf(groups.length, "map")}.`;
      throw inputError(
        "no-ids",
        table.name,
        problem,
        "Add a column of file names or, with a row for each map in order, give --by-order.",
      );
    }
    if (given)
      warnings.push({
        code: "by-order",
        message: `Maps were paired with rows by order alone, from ${baseName(groups[0][0].name)}.`,
      });
    table = withEntities(
      table,
      groups.map(([{ name }]) => name),
    );
  } else
    table = withEntities(
      table,
      named[0].cells.map((cell) => cell ?? ""),
    );

  const rows = rowsKept(table, settings.where, warnings);
  const kept = selectRows(table, rows);
  const isListed = named.length > 0 && groups.length > 0;
  const files = isListed
    ? groups
    : named.length
      ? await openNamed(kept, mapColumnsOf(kept), sources.table ?? [])
      : rows.map((row) => groups[row]);
  const paths = isListed
    ? mapColumnsOf(kept)
    : files[0].map((_, side) => ({ name: `file ${side + 1}`, cells: files.map((own) => own[side]?.name ?? null) }));
  const listed = { mask: sources.mask, mesh: sources.mesh, maps: files.flat(), table: [rosterOf(rows, paths)] };
  const rowsOf = (ids: readonly string[]) => {
    const found = ids.map((id) => Number(id.split(" ")[1]) - 1);
    const lost = rows.length - found.length;
    const ofLost = warningsOf({
      "rows-without-maps": lost > 0 && `Left out ${countOf(lost, "row")} with no map among --maps.`,
    });
    return { table: selectRows(table, found), warnings: [...warnings, ...ofLost] };
  };
  return { listed, rowsOf };
}

export async function fromFiles(
  groups: Source[][],
  given: Table | undefined,
  sources: PatternSources,
  settings: StudySettings,
  context: RunContext,
): Promise<Study> {
  const { listed, rowsOf } = await listFiles(groups, given, sources, settings);
  const study = await loadStudy(listed, readingOf(settings), context);
  const { table, warnings } = rowsOf(study.ids);
  return { ...study, table, dropped: [], warnings: [...warnings, ...ofPatterns(study)] };
}

/** The table that `fromFiles` would give, from the files' names alone. */
export async function tableOfFiles(
  groups: Source[][],
  given: Table | undefined,
  sources: PatternSources,
  settings: StudySettings,
) {
  const { listed, rowsOf } = await listFiles(groups, given, sources, settings);
  return rowsOf((await rollCall(listed, readingOf(settings))).matched.map(({ id }) => id));
}
