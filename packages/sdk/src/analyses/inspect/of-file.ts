import { ignoreInputError, type Warning } from "../../errors.js";
import { describeFile } from "../../formats/describe-file.js";
import { extensionOf, formatOf } from "../../formats/names.js";
import type { Source } from "../../formats/source.js";
import { readGrids, tableBytes } from "../../formats/tables/read-grids.js";
import { readMatrix } from "../../formats/tables/read-matrix.js";
import { readTable } from "../../formats/tables/read-table.js";
import { rangeOf, summariseColumn } from "./columns.js";
import type { Description, InspectSettings } from "./result.js";

export interface Findings {
  description: Description;
  warnings: Warning[];
}

async function sheetsOf(source: Source): Promise<string[]> {
  if (!extensionOf(source.name).startsWith("xls")) return [];
  return (await readGrids(source.name, await tableBytes(source))).map((sheet) => sheet.title);
}

async function describeTable(source: Source, given: InspectSettings): Promise<Findings> {
  const { name } = source;
  const sheets = await sheetsOf(source);
  const settings = { ...given, sheet: given.sheet ?? sheets[0] };
  const common = {
    name,
    format: extensionOf(name).toUpperCase(),
    affine: null,
    affineAssumed: false,
    ...(sheets.length > 1 && { sheet: settings.sheet, sheets }),
  };
  const matrix = await readMatrix(source, settings).catch(ignoreInputError);
  if (matrix && !matrix.columnNames) {
    const shape = [matrix.rows, matrix.columns];
    return { description: { kind: "file", ...common, shape, ...rangeOf(matrix.values) }, warnings: [] };
  }
  const table = await readTable(source, settings);
  const columns = table.columns.map((column) => summariseColumn(column, table));
  const ofAll = (field: "min" | "max" | "sum") => rangeOf(columns.flatMap((column) => column[field] ?? []))[field];
  return {
    description: {
      kind: "table",
      ...common,
      shape: [table.rowCount, columns.length],
      min: ofAll("min"),
      max: ofAll("max"),
      sum: ofAll("sum") ?? 0,
      nanCount: columns.reduce((sum, column) => sum + column.missing, 0),
      rows: table.rowCount,
      columns,
    },
    warnings: columns.flatMap(({ problem }) => (problem ? [{ code: "bad-column", message: problem }] : [])),
  };
}

export async function inspectFile(source: Source, settings: InspectSettings): Promise<Findings> {
  if (formatOf(source.name) === "table") return describeTable(source, settings);
  const { warnings, ...described } = await describeFile(source, settings);
  return { description: { kind: "file", name: source.name, ...described }, warnings };
}
