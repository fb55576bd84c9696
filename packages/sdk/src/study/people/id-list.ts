import type { Source } from "../../formats/source.js";
import { fold, textOf } from "../../formats/tables/cells.js";
import { columnsNamed } from "../../formats/tables/columns.js";
import { tableBytes } from "../../formats/tables/read-grids.js";
import { readTable } from "../../formats/tables/read-table.js";
import { guessIdColumn, isIdName, noIds } from "./id-column.js";
import { cleanId } from "./ids.js";
import type { PeopleSettings } from "./specs.js";

/** The ids of a stack's maps: one on each line, all on one line, or the id column of a table. */
export async function readIdList(source: Source, { id, sheet }: Partial<PeopleSettings>): Promise<string[]> {
  const text = textOf(await tableBytes(source));
  const lines = text
    .split(/[\r\n]+/)
    .map((line) => line.replaceAll('"', "").trim())
    .filter((line) => line && !line.startsWith("#"));
  const isTable = text.includes("\0") || (lines.length > 1 && lines.some((line) => /[\t,;]./.test(line)));
  if (!isTable) {
    const items = (lines.length === 1 ? lines[0].split(/[\s,;]+/) : lines).map((item) =>
      cleanId(item.replace(/[,;]$/, "")),
    );
    const hasHeader =
      items.length > 1 &&
      (isIdName(items[0]) ||
        fold(items[0]) === fold(id ?? "") ||
        (!/\d/.test(items[0]) && items.slice(1).every((item) => /\d/.test(item))));
    return items.slice(Number(hasHeader));
  }
  const table = await readTable(source, { sheet });
  const column = columnsNamed(table, id ?? "")[0] ?? guessIdColumn(table);
  if (!column) throw noIds(source.name, "say whose each map is", ", or list only the ids, one on each line");
  return column.cells.map((cell) => cleanId(cell ?? ""));
}
