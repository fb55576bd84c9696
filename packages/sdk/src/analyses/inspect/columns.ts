import { InputError } from "../../errors.js";
import type { Column, Table } from "../../formats/table.js";
import { numberIn } from "../../formats/tables/cells.js";
import { categoryOf, holdsNumbers, variableOf } from "../../formats/tables/columns.js";
import type { ColumnSummary } from "./result.js";

const MOST_LEVELS = 20;

export function rangeOf(values: Iterable<number>): {
  min: number | null;
  max: number | null;
  sum: number;
  nanCount: number;
} {
  let [min, max, sum, nanCount] = [Infinity, -Infinity, 0, 0];
  for (const value of values) {
    if (Number.isNaN(value)) nanCount++;
    else [min, max, sum] = [Math.min(min, value), Math.max(max, value), sum + value];
  }
  return min > max ? { min: null, max: null, sum, nanCount } : { min, max, sum, nanCount };
}

function refusalOf(column: Column, table: Table): InputError | undefined {
  try {
    variableOf(column, table);
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

export function summariseColumn(column: Column, table: Table): ColumnSummary {
  const present = column.cells.filter((cell) => cell !== null);
  const counts = { name: column.name, missing: table.rowCount - present.length };
  if (!present.length) return { ...counts, type: "empty", distinct: 0 };
  const refusal = refusalOf(column, table);
  if (holdsNumbers(column) && refusal?.code !== "date-column") {
    const numbers = present.map(numberIn);
    const { min, max, sum } = rangeOf(numbers);
    return {
      ...counts,
      type: column.nominal ? "category" : "number",
      distinct: new Set(numbers).size,
      ...(min !== null && max !== null && { min, max, sum }),
      ...(column.nominal && { levels: categoryOf(column).levels }),
      ...(refusal && { problem: refusal.message }),
    };
  }
  const { levels } = categoryOf(column);
  const areGroups = !refusal && levels.length <= MOST_LEVELS && levels.length < present.length;
  return { ...counts, type: areGroups ? "category" : "text", distinct: levels.length, ...(areGroups && { levels }) };
}
