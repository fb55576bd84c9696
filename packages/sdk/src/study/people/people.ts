import type { Warning } from "../../errors.js";
import type { Source } from "../../formats/source.js";
import type { Column, Table } from "../../formats/table.js";
import { quoted } from "../../formats/tables/cells.js";
import { columnsNamed, findColumn } from "../../formats/tables/columns.js";
import { declareMissing, parseCode } from "../../formats/tables/declare-missing.js";
import { readTable } from "../../formats/tables/read-table.js";
import { countOf, formatCount, listOf } from "../../wording.js";
import { guessIdColumn, noIds } from "./id-column.js";
import { cleanId, keysOf, refuseRepeats } from "./ids.js";
import { mergeTables } from "./merge.js";
import type { PeopleSettings } from "./specs.js";
import { rowsWhere } from "./where.js";

export interface People {
  /** Every row, in the order of the file. */
  table: Table;
  /** Row numbers if the table has no ids, and "row 7" for a row that lacks one. */
  ids: string[];
  idColumn?: string;
  /** Whether each row meets --where. */
  included: boolean[];
  warnings: Warning[];
}

type Settings = Partial<PeopleSettings>;

function readTables(
  sources: readonly Source[],
  { sheet, decimal, id }: Settings,
  needed: readonly string[],
): Promise<Table[]> {
  return Promise.all(
    sources.map((source) => readTable(source, { sheet, decimal, needed: id ? [...needed, id] : needed })),
  );
}

const hasColumn = (table: Table, name?: string): name is string =>
  name !== undefined && columnsNamed(table, name).length > 0;

function joinTables(
  tables: Table[],
  settings: Settings,
  warnings: Warning[],
): { table: Table; idColumn?: Column; ids: string[] } {
  const { id } = settings;
  const identified = tables.map((written) => {
    const idColumn = hasColumn(written, id) ? findColumn(written, id) : guessIdColumn(written);
    const ids =
      idColumn?.cells.map((cell) => cleanId(cell ?? "")) ??
      Array.from({ length: written.rowCount }, (_, row) => String(row + 1));
    return { table: declareMissing(written, settings, idColumn), idColumn, ids };
  });
  if (identified.length === 1) return identified[0];
  const withIds = identified.map(({ table, idColumn, ids }) => {
    if (!idColumn) throw noIds(table.name, "join it with the other tables");
    return { table, idColumn, ids };
  });
  return mergeTables(withIds, warnings);
}

function peopleOf(tables: Table[], settings: Settings): People {
  const warnings: Warning[] = [];
  const { table: joined, idColumn, ids: written } = joinTables(tables, settings, warnings);
  const ids = written.map((id, row) => id || `row ${row + 1}`);
  const table = idColumn ? { ...joined, rowNames: ids } : joined;

  let included = ids.map(() => true);
  if (settings.where) {
    const subgroup = rowsWhere(settings.where, table, idColumn);
    included = subgroup.included;
    const unknown = subgroup.undecided.map((row) => ids[row]);
    const lacking = unknown.length ? ` Left out for lack of a value: ${listOf(unknown)}.` : "";
    const share = `${formatCount(included.filter(Boolean).length)} of ${countOf(ids.length, "row")}`;
    warnings.push({ code: "subgroup", message: `${share} meet ${quoted(settings.where)}.${lacking}` });
  }
  const kept = written.filter((_, row) => included[row]);
  refuseRepeats(
    table.name,
    kept,
    keysOf(kept).keys,
    "Keep one row for each person, or choose among sessions with --where. If these are not the ids, name their column with --id.",
  );
  return { table, ids, idColumn: idColumn?.name, included, warnings };
}

/** Reads the tables of a study and joins them by id. `needed` names the columns that the analysis will ask for. */
export async function readPeople(
  sources: readonly Source[],
  settings: Settings,
  needed: readonly string[] = [],
): Promise<People> {
  const tables = await readTables(sources, settings, needed);
  for (const name of [settings.id, ...(settings.missing ?? []).map((item) => parseCode(item).column)]) {
    // For its error, which suggests the nearest name.
    if (name && !tables.some((table) => hasColumn(table, name))) findColumn(tables[0], name);
  }
  return peopleOf(tables, settings);
}

/** The same for tables of features, which need not have the column that --id names and know nothing of --where. */
export async function readFeatureTables(sources: readonly Source[], settings: Settings): Promise<People> {
  return peopleOf(await readTables(sources, settings, []), { ...settings, where: undefined });
}
