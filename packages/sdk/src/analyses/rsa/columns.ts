// Tables that describe conditions: which column names them, and models made from the others.

import { groupPositions } from "../../collections.js";
import { checkLevels } from "../../design/slips.js";
import type { Warning } from "../../errors.js";
import { inputError } from "../../errors.js";
import type { Column, Table } from "../../formats/table.js";
import { isNumber, keyOf } from "../../formats/tables/cells.js";
import { columnsNamed, findColumn, numbersOf, placeOf, variableOf } from "../../formats/tables/columns.js";
import { centred, lengthOf, meanOf } from "../../stats/linear.js";
import { fitsPattern } from "../../study/opening/feature-names.js";
import type { ModelInput } from "./models.js";

const CONDITION_NAMES = ["condition", "trial_type", "stimulus", "stim", "item", "label", "labels", "name"];

/** The column that was asked for, or else the first that has one of the usual names. */
export const columnOf = (table: Table, asked: string | undefined, usual: readonly string[]): Column | undefined =>
  asked === undefined ? usual.flatMap((name) => columnsNamed(table, name))[0] : findColumn(table, asked);

export const conditionColumn = (table: Table, asked?: string) => columnOf(table, asked, CONDITION_NAMES);

/** The column that holds all of these labels, whatever it is called. Numbers could be ratings, so they tell nothing. */
export function columnHolding(table: Table, labels: readonly string[] = []): Column | undefined {
  if (labels.every(isNumber)) return undefined;
  return table.columns.find(({ cells }) => {
    const held = new Set(cells.map((cell) => keyOf(cell ?? "")));
    return labels.every((label) => held.has(keyOf(label)));
  });
}

/** A column's cells, none of which may be missing. */
export function cellsOf(column: Column, table: Table): string[] {
  const gap = column.cells.indexOf(null);
  if (gap < 0) return column.cells as string[];
  const problem = `There is no value of ${placeOf(column, table, gap)}.`;
  throw inputError("missing-value", column.name, problem, "Fill it in, or leave that row out with --where.");
}

function columnsIn(table: Table, term: string): Column[] {
  if (columnsNamed(table, term).length) return [findColumn(table, term)];
  return term.split("+").flatMap((part) => {
    const fitting = part.includes("*") ? table.columns.filter(({ name }) => fitsPattern(name, part.trim())) : [];
    return fitting.length ? fitting : findColumn(table, part.trim());
  });
}

/** A column of ratings or categories, or several of features. The rows of one condition are averaged. */
export function modelFromColumns(
  table: Table,
  name: string,
  naming: Column | undefined,
  warnings: Warning[],
): ModelInput {
  const names = naming && cellsOf(naming, table);
  const groups = groupPositions(names?.map(keyOf) ?? Array.from({ length: table.rowCount }, (_, row) => row));
  const labels = names && groups.map(([row]) => names[row]);
  const columns = columnsIn(table, name);
  const meansOf = (column: Column) => {
    cellsOf(column, table);
    const values = numbersOf(column, table);
    const isSteady = (rows: number[]) => rows.every((row) => values[row] === values[rows[0]]);
    if (!groups.every(isSteady)) {
      warnings.push({ code: "averaged-model", message: `${column.name} differs within conditions, and was averaged.` });
    }
    return Float64Array.from(groups, (rows) =>
      isSteady(rows) ? values[rows[0]] : meanOf(rows.map((row) => values[row])),
    );
  };
  if (columns.length > 1) {
    // Columns may be in any units, so each gets the same weight.
    const features = columns.map((column) => centred(meansOf(column)));
    const scales = features.map((values) => Math.sqrt(groups.length) / (lengthOf(values) || 1));
    return { name, labels, features: groups.map((_, at) => features.map((values, k) => values[at] * scales[k])) };
  }
  const [column] = columns;
  const variable = variableOf(column, table);
  if (variable.kind === "number") return { name, labels, ratings: meansOf(column) };
  cellsOf(column, table);
  const { codes, levels } = variable;
  checkLevels(column.name, variable);
  const mixed = groups.findIndex((rows) => rows.some((row) => codes[row] !== codes[rows[0]]));
  if (mixed < 0) return { name, labels, categories: groups.map(([row]) => levels[codes[row]]) };
  const problem = `The condition ${labels?.[mixed]} has more than one value of ${column.name}.`;
  throw inputError("mixed-category", column.name, problem, "Give each condition one category, or check --condition.");
}
