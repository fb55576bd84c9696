import { InputError, type Warning } from "../../errors.js";
import type { Column, Table } from "../../formats/table.js";
import { fold, keyOf, quoted } from "../../formats/tables/cells.js";
import { placeOf, selectRows } from "../../formats/tables/columns.js";
import { listOf } from "../../wording.js";
import { keysBeside, keysOf, refuseRepeats, repeatsIn, respelled } from "./ids.js";

/** A table and its ids, with "" where a row has none. */
export interface Identified {
  table: Table;
  idColumn: Column;
  ids: string[];
}

/** One column from two that share a name. Either may fill the other's gaps, but they may not disagree. */
function reconcile(first: Column, second: Column, table: Table): Column {
  const cells = first.cells.map((cell, row) => {
    const other = second.cells[row];
    if (cell === null || other === null || cell === other || keyOf(cell) === keyOf(other)) return cell ?? other;
    throw new InputError("conflicting-values", {
      culprit: first.name,
      problem: `${placeOf(first, table, row)} is ${quoted(cell)}, but ${placeOf(second, table, row)} is ${quoted(other)}.`,
      fix: "Correct one of them, or rename one column if they are different measures.",
    });
  });
  return { ...first, cells, ...(second.ambiguous && { ambiguous: true }) };
}

function join(left: Identified, right: Identified, warnings: Warning[]): Identified {
  const leftKeys = keysOf(left.ids);
  const rightKeys = keysBeside(right.ids, leftKeys);
  refuseRepeats(right.table.name, right.ids, rightKeys, "Keep one row for each person.");
  const rowOfKey = new Map(rightKeys.flatMap((key, row) => (key ? [[key, row] as const] : [])));
  const shared = leftKeys.keys.map((key) => rowOfKey.get(key) ?? -1);
  const taken = new Set(shared);
  const added = right.ids.flatMap((_, row) => (taken.has(row) ? [] : [row]));
  const ids = [...left.ids, ...added.map((row) => right.ids[row])];
  warnings.push(
    ...respelled(
      left.ids.flatMap((id, row) =>
        shared[row] >= 0 && right.ids[shared[row]] !== id ? [[id, right.ids[shared[row]]] as const] : [],
      ),
    ),
  );

  const leftRows = ids.map((_, row) => (row < left.ids.length ? row : -1));
  const columns = (added.length ? selectRows(left.table, leftRows) : left.table).columns.slice();
  const idPlace = left.table.columns.indexOf(left.idColumn);
  const idColumn = { ...columns[idPlace], cells: ids.map((id) => id || null) };
  columns[idPlace] = idColumn;
  const table = { name: `${left.table.name} + ${right.table.name}`, columns, rowCount: ids.length, rowNames: ids };
  const places = new Map(columns.map(({ name }, place) => [fold(name), place]));
  const others = right.table.columns.filter((column) => column !== right.idColumn);
  // Each file numbers its own rows, so columns without a heading are not the same measure.
  const named = others.filter(({ name }) => !(/^column \d+$/.test(name) && places.has(name)));
  let sharesColumns = false;
  for (const column of selectRows({ ...right.table, columns: named }, [...shared, ...added]).columns) {
    const place = places.get(fold(column.name));
    if (place === undefined) columns.push(column);
    else if (place !== idPlace) columns[place] = reconcile(columns[place], column, table);
    sharesColumns ||= place !== undefined;
  }
  // Tables of different people with the same columns, such as one for each site, are simply stacked.
  if (added.length === right.ids.length && !sharesColumns) {
    throw new InputError("no-shared-ids", {
      culprit: right.table.name,
      problem: `${right.table.name} (${listOf(right.ids, 3)}) shares no id with ${left.table.name} (${listOf(left.ids, 3)}).`,
      fix: "Spell the ids alike in both, or name their column with --id.",
    });
  }
  return { table, idColumn, ids };
}

/** Joins tables by id, keeping everyone. One of them may have several rows a person, for --where to choose among. */
export function mergeTables(tables: Identified[], warnings: Warning[]): Identified {
  if (tables.length === 1) return tables[0];
  const long = tables.find(({ ids }) => repeatsIn(keysOf(ids).keys).length) ?? tables[0];
  const merged = tables.filter((table) => table !== long).reduce((left, right) => join(left, right, warnings), long);
  const name = `the table joined from ${listOf(
    tables.map(({ table }) => table.name),
    3,
  )}`;
  return { ...merged, table: { ...merged.table, name: tables.length > 2 ? name : merged.table.name } };
}
