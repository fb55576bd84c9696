import { tsvText } from "../../formats/tables/write.js";
import type { TableBlock } from "../presentation.js";
import { plainText } from "../text.js";

const NUMBER = String.raw`([−-]?(?:[\d,]+\.?\d*|\.\d+)(?:e[−+-]?\d+)?)`;

/** The ways a numeric cell is written, and the columns that each becomes. */
const FORMS = [
  { pattern: new RegExp(`^${NUMBER}$`), endings: [""] },
  { pattern: new RegExp(`^${NUMBER} to ${NUMBER}$`), endings: [" low", " high"] },
  { pattern: new RegExp(`^${NUMBER} \\(${NUMBER} to ${NUMBER}\\)$`), endings: ["", " low", " high"] },
];

const bare = (number: string) =>
  number
    .replaceAll("−", "-")
    .replaceAll(",", "")
    .replace(/^(-?)\./, "$10.");

/** Numbers lose their typography, and intervals split into columns, so that R and spreadsheets can read them. */
export function tsvTable({ columns, rows }: TableBlock): string {
  const parts = columns.map(({ label, numeric }, at) => {
    const cells = rows.map((row) => plainText(row[at]));
    const form =
      numeric && cells.some(Boolean) && FORMS.find(({ pattern }) => cells.every((cell) => !cell || pattern.test(cell)));
    // R takes a # for the start of a comment.
    const name = label === "#" ? "Number" : plainText(label);
    if (form) {
      const split = (cell: string) => form.pattern.exec(cell)?.slice(1).map(bare) ?? form.endings.map(() => null);
      return { names: form.endings.map((ending) => name + ending), cells: cells.map(split) };
    }
    return {
      names: [name],
      cells: cells.map((cell) => [numeric && FORMS[0].pattern.test(cell) ? bare(cell) : cell || null]),
    };
  });
  return tsvText(
    parts.flatMap(({ names }) => names),
    rows.map((_, row) => parts.flatMap(({ cells }) => cells[row])),
  );
}
