import { InputError } from "../../errors.js";
import type { Source } from "../../formats/source.js";
import type { Column, Table } from "../../formats/table.js";
import { fold } from "../../formats/tables/cells.js";
import { readTable } from "../../formats/tables/read-table.js";
import type { TableOptions } from "../../formats/tables/specs.js";
import { countOf } from "../../wording.js";
import { entitiesOf } from "./entities.js";
import { isIdName } from "./id-column.js";

/** The BIDS entities of a file's name that stand in for a column it lacks. */
export const ENTITY_COLUMNS = { sub: "participant_id", ses: "session", run: "run" };

export const hasSubject = ({ columns }: Table): boolean => columns.some(({ name }) => isIdName(name));

function withEntities(table: Table): Table {
  const entities = entitiesOf(table.name);
  const names = new Set(table.columns.map(({ name }) => fold(name)));
  const added = Object.entries(ENTITY_COLUMNS).flatMap(([entity, name]): Column[] => {
    const label = entities.get(entity);
    if (!label || names.has(name) || (entity === "sub" && hasSubject(table))) return [];
    return [{ name, cells: new Array(table.rowCount).fill(entity === "sub" ? `sub-${label}` : label) }];
  });
  return { ...table, columns: [...table.columns, ...added] };
}

/** One table under another. A column that some lack is missing in their rows. */
function stacked(tables: readonly Table[]): Table {
  const byName = tables.map(({ columns }) => new Map(columns.map((column) => [fold(column.name), column])));
  const firsts = new Map(byName.toReversed().flatMap((columns) => [...columns]));
  const name = `the ${countOf(tables.length, "table")} of trials`;
  const lines = tables.flatMap(({ columns, rowCount }) => [...(columns[0].origin?.lines ?? new Int32Array(rowCount))]);
  const origin = { file: "its file", lines: Int32Array.from(lines) };
  const columns = [...firsts].map(([key, first]): Column => {
    const cells = tables.flatMap(({ rowCount }, at) => byName[at].get(key)?.cells ?? new Array(rowCount).fill(null));
    const isAmbiguous = byName.some((columns) => columns.get(key)?.ambiguous);
    return { ...first, cells, origin, ambiguous: isAmbiguous || undefined };
  });
  const rowNames = tables.flatMap(({ name, rowCount }) => new Array<string>(rowCount).fill(name));
  return { name, columns, rowCount: rowNames.length, rowNames };
}

/** Reads one table of trials, or one for each person or session. */
export async function readStacked(sources: readonly Source[], options: TableOptions): Promise<Table> {
  const twice = sources.find((source, at) => sources.slice(0, at).some(({ name }) => name === source.name));
  if (twice) {
    const problem = `${twice.name} is given twice, which would count each of its trials twice.`;
    throw new InputError("duplicate-file", { culprit: twice.name, problem, fix: "Give it once." });
  }
  const tables: Table[] = [];
  for (const source of sources) tables.push(await readTable(source, options));
  return tables.length > 1 ? stacked(tables.map(withEntities)) : tables[0];
}
