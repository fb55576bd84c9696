import { unzipSync, zipSync } from "fflate";
import readXlsxFile from "read-excel-file/universal";
import { InputError } from "../../errors.js";
import { decodeText } from "../bytes.js";
import { damaged } from "../faults.js";
import { isFilled } from "./grid.js";
import { badTable, checkBytes, checkCells } from "./limits.js";
import type { Sheet } from "./read-grids.js";

const isNeeded = (path: string): boolean => /^xl\/.*\.(?:xml|rels)$/.test(path);

function unpack(name: string, bytes: Uint8Array): Record<string, Uint8Array> {
  let total = 0;
  return unzipSync(bytes, {
    filter(entry) {
      if (isNeeded(entry.name)) total += entry.originalSize;
      checkBytes(name, total);
      return isNeeded(entry.name);
    },
  });
}

/** The library fills in the whole rectangle, so one stray cell far away would take all memory. */
function cellsSpanned(xml: string): number {
  let rows = 0;
  let columns = 1;
  for (const [, row] of xml.matchAll(/<(?:\w+:)?row\s[^<>]*?\br=["']([^"']*)/g)) rows = Math.max(rows, Number(row));
  for (const [, letters, row] of xml.matchAll(/\br=["']([A-Z]+)(\d+)["'][^<>/]*>/g)) {
    columns = Math.max(
      columns,
      [...letters].reduce((place, letter) => place * 26 + letter.charCodeAt(0) - 64, 0),
    );
    rows = Math.max(rows, Number(row));
  }
  return rows * columns;
}

function cellText(cell: unknown): string {
  if (cell instanceof Date) return cell.toJSON()?.replace(/T00:00:00\.000Z|\.\d+Z/, "") ?? "";
  return String(cell ?? "").trim();
}

/** Whole numbers keep every digit, since they may be ids. */
const parseNumber = (stored: string): string =>
  /^\d+$/.test(stored) || Number.isNaN(Number(stored)) ? stored : String(Number(stored));

export async function readSheets(name: string, bytes: Uint8Array): Promise<Sheet[]> {
  try {
    const parts = unpack(name, bytes);
    if (!parts["xl/workbook.xml"])
      throw badTable(name, `${name} is not an .xlsx workbook.`, "Save it as .xlsx or CSV.");
    checkCells(
      name,
      Object.values(parts).reduce((sum, part) => sum + cellsSpanned(decodeText(part)), 0),
    );
    // Packed again without compression, or the library would inflate it in a Web Worker, which Node lacks.
    const sheets = await readXlsxFile(zipSync(parts, { level: 0 }).buffer as ArrayBuffer, { parseNumber });
    return sheets.map(({ sheet: title, data }) => {
      const texts = data.map((row) => row.map(cellText));
      const lines = texts.flatMap((row, at) => (row.some(isFilled) ? [at + 1] : []));
      return { name, title, separator: "sheet", lines, rows: lines.map((line) => texts[line - 1]) };
    });
  } catch (error) {
    throw error instanceof InputError ? error : damaged(name, "it is not a complete Excel workbook");
  }
}
