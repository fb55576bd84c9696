import type { TableBlock } from "@truer/sdk";
import { padEnd, padStart, printable, sideBySide, widthOf, wrap } from "./lines.js";
import { faint } from "./style.js";

const GAP = 2;
const NARROWEST_TEXT = 16;

type Cells = Pick<TableBlock, "columns" | "rows">;

const span = (widths: number[]) => widths.reduce((sum, width) => sum + width + GAP, -GAP);
const widest = (texts: string[]) => texts.reduce((most, text) => Math.max(most, widthOf(printable(text))), 1);

/** Narrows the widest columns that can wrap until all fit, if they can. Numbers are never broken. */
export function columnWidths({ columns, rows }: Cells, width: number): number[] {
  const cellWidths = columns.map((_, index) => widest(rows.map((row) => row[index] ?? "")));
  const widths = columns.map(({ label }, index) => Math.min(width, Math.max(cellWidths[index], widest([label]))));
  const least = columns.map(({ label, numeric }, index) =>
    Math.max(widest(label.split(" ")), numeric ? cellWidths[index] : Math.min(cellWidths[index], NARROWEST_TEXT)),
  );
  while (span(widths) > width) {
    const spare = widths.map((each, index) => each - least[index]);
    if (Math.max(...spare) <= 0) break;
    widths[spare.indexOf(Math.max(...spare))]--;
  }
  return widths;
}

/** The columns in groups that each fit the width. Every group starts with the first, which names the row. */
export function columnGroups(widths: number[], width: number): number[][] {
  const groups = [[0]];
  for (let index = 1; index < widths.length; index++) {
    const group = groups[groups.length - 1];
    if (group.length > 1 && span([...group, index].map((each) => widths[each])) > width) groups.push([0, index]);
    else group.push(index);
  }
  return groups;
}

export function tableLines(table: Cells, width: number): string[] {
  const { columns, rows } = table;
  if (!columns.length) return [];
  const widths = columnWidths(table, width);
  return columnGroups(widths, width).flatMap((group, part) => {
    const rowLines = (cells: string[]) =>
      sideBySide(
        group.map((index) =>
          wrap(cells[index] ?? "", widths[index]).map((line) =>
            (columns[index].numeric ? padStart : padEnd)(line, widths[index]),
          ),
        ),
        GAP,
      );
    const header = rowLines(columns.map(({ label }) => label)).map(faint);
    return [...(part ? [""] : []), ...header, ...rows.flatMap(rowLines)];
  });
}
