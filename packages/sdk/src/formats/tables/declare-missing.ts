import type { Column, Table } from "../table.js";
import { fold, keyOf } from "./cells.js";
import type { TableOptions } from "./specs.js";

/** One item of --missing: "-999", or "age=-999" for one column. */
export function parseCode(item: string): { column: string; key: string } {
  const split = item.lastIndexOf("=");
  return { column: fold(item.slice(0, Math.max(0, split))), key: keyOf(item.slice(split + 1).trim()) };
}

/** Applies --missing and --not-missing to every column but `spared`: a person can be number 99. */
export function declareMissing(table: Table, { missing = [], notMissing }: TableOptions, spared?: Column): Table {
  if (!missing.length && !notMissing) return table;
  const codes = missing.map(parseCode);
  const columns = table.columns.map((column): Column => {
    if (column === spared) return column;
    const keys = new Set(
      codes.filter((code) => !code.column || code.column === fold(column.name)).map(({ key }) => key),
    );
    const cells = keys.size
      ? column.cells.map((cell) => (cell !== null && keys.has(keyOf(cell)) ? null : cell))
      : column.cells;
    return { ...column, cells, ...(notMissing && { kept: notMissing }) };
  });
  return { ...table, columns };
}
