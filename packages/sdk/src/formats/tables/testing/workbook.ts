import { strToU8, zipSync } from "fflate";

export type SheetCell = string | number | null;

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const letters = (column: number): string =>
  (column >= 26 ? letters(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));

function cellXml(cell: SheetCell, address: string) {
  if (cell === null || cell === "") return "";
  if (typeof cell === "number") return `<c r="${address}"><v>${cell}</v></c>`;
  return `<c r="${address}" t="inlineStr"><is><t xml:space="preserve">${escaped(cell)}</t></is></c>`;
}

/** The bytes of an .xlsx file. Rows may be sparse. */
export function workbook(sheets: Record<string, SheetCell[][]>, level: 0 | 6 = 6): Uint8Array {
  const titles = Object.keys(sheets);
  const relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const parts: Record<string, string> = {
    "xl/workbook.xml": `<workbook xmlns:r="${relationships}"><sheets>${titles.map((title, i) => `<sheet name="${title}" sheetId="${i + 1}" r:id="rId${i}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${titles.map((_, i) => `<Relationship Id="rId${i}" Type="${relationships}/worksheet" Target="worksheets/sheet${i}.xml"/>`).join("")}</Relationships>`,
  };
  titles.forEach((title, i) => {
    const rows = sheets[title].map(
      (row, r) => `<row r="${r + 1}">${row.map((cell, c) => cellXml(cell, letters(c) + (r + 1))).join("")}</row>`,
    );
    parts[`xl/worksheets/sheet${i}.xml`] = `<worksheet><sheetData>${rows.join("")}</sheetData></worksheet>`;
  });
  const files = Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)]));
  return zipSync(files, { level, mtime: "2020-01-01" });
}
