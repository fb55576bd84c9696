import { InputError } from "../../errors.js";
import type { Source } from "../source.js";
import type { Table } from "../table.js";
import { columnsNamed } from "./columns.js";
import { declareMissing } from "./declare-missing.js";
import { countWhere } from "./grid.js";
import { tableOfGrid } from "./grid-table.js";
import { readGrids, type Sheet, startsWith, tableBytes, whichSheet } from "./read-grids.js";
import type { TableOptions } from "./specs.js";

function chooseSheet(name: string, sheets: Sheet[], options: TableOptions): Table {
  if (sheets.length === 1) return tableOfGrid(sheets[0], options);
  const readable = sheets.flatMap((sheet) => {
    try {
      const table = tableOfGrid(sheet, options);
      const found = countWhere(options.needed ?? [], (column) => columnsNamed(table, column).length > 0);
      return found || table.columns.length > 1 ? [{ sheet, table, found }] : [];
    } catch (error) {
      if (error instanceof InputError && error.code === "bad-table") return [];
      throw error;
    }
  });
  const most = Math.max(...readable.map(({ found }) => found));
  const best = readable.filter(({ found }) => found === most);
  if (best.length === 1) return best[0].table;
  const choices = best.length ? best.map(({ sheet }) => sheet) : sheets;
  throw whichSheet(name, `${name} has ${choices.length} sheets that could be the table.`, choices);
}

/** Reads CSV, TSV, text in columns, XLSX or SPSS .sav. */
export async function readTable(source: Source, options: TableOptions = {}): Promise<Table> {
  const { name } = source;
  const bytes = await tableBytes(source);
  const table = startsWith(bytes, "$FL")
    ? await (await import("./spss/read-sav.js")).readSav(name, bytes)
    : chooseSheet(name, await readGrids(name, bytes, options.sheet), options);
  return declareMissing(table, options);
}
