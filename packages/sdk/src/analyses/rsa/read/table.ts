import type { Warning } from "../../../errors.js";
import { inputError } from "../../../errors.js";
import type { Source } from "../../../formats/source.js";
import type { Column, Table } from "../../../formats/table.js";
import { columnsNamed } from "../../../formats/tables/columns.js";
import { declareMissing } from "../../../formats/tables/declare-missing.js";
import { entitiesOf } from "../../../study/people/entities.js";
import { ENTITY_COLUMNS, hasSubject, readStacked } from "../../../study/people/stacked-tables.js";
import { rowsWhere } from "../../../study/people/where.js";
import type { StudySettings } from "../../../study/specs.js";
import { countOf, formatCount } from "../../../wording.js";

export const readRows = async (sources: readonly Source[], settings: StudySettings): Promise<Table> =>
  declareMissing(await readStacked(sources, settings), settings);

export function rowsKept(table: Table, where: string | undefined, warnings: Warning[]): number[] {
  const included = where === undefined ? undefined : rowsWhere(where, table).included;
  const rows = Array.from({ length: table.rowCount }, (_, row) => row).filter((row) => included?.[row] ?? true);
  if (!rows.length) throw inputError("no-patterns", "--where", `No row of ${table.name} is left.`, "Check --where.");
  if (included) {
    warnings.push({
      code: "subgroup",
      message: `${formatCount(rows.length)} of ${countOf(table.rowCount, "pattern")} meet "${where}".`,
    });
  }
  return rows;
}

/** Adds what the files' BIDS names say of each row, where the table does not say it. */
export function withEntities(table: Table, paths: string[]): Table {
  const entities = paths.map(entitiesOf);
  const added = Object.entries(ENTITY_COLUMNS).flatMap(([key, name]): Column[] => {
    const isKnown = key === "sub" ? hasSubject(table) : columnsNamed(table, name).length > 0;
    if (isKnown || !entities.every((own) => own.has(key))) return [];
    return [{ name, cells: entities.map((own) => `${key === "sub" ? "sub-" : ""}${own.get(key)}`) }];
  });
  return { ...table, columns: [...table.columns, ...added] };
}
