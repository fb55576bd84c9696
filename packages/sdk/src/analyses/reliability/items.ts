// What can be wrong with the items of a scale: their direction, a total among them, and codes for missing answers.
import { inputError, type Warning, warningsOf } from "../../errors.js";
import type { Column, Table } from "../../formats/table.js";
import { quoted } from "../../formats/tables/cells.js";
import { numbersOf, refuseCodes } from "../../formats/tables/columns.js";
import { twoSidedP } from "../../stats/distributions.js";
import { centred, dot, lengthOf, unitResidual, type Vector } from "../../stats/linear.js";
import { listOf } from "../../wording.js";

/** An item runs the other way when its correlation with the rest is negative at this one-sided p. */
const SURE = 0.05;
const MOST_ROUNDS = 20;

const unit = (values: Vector): Vector => {
  const length = lengthOf(values) || 1;
  return values.map((value) => value / length);
};

/**
 * Each item's correlation with the sum of the others, once those point the way that most of them do. With half of the
 * items reversed, the plain sum would say nothing.
 */
function agreements(items: readonly number[][]): number[] {
  const units = items.map((item) => unit(centred(Float64Array.from(item))));
  const signs = units.map(() => 1);
  const total = new Float64Array(units[0].length);
  const add = (at: number, times: number) => {
    for (const [person, value] of units[at].entries()) total[person] += times * value;
  };
  const withRest = (at: number) => dot(units[at], unit(total.map((sum, i) => sum - signs[at] * units[at][i])));
  for (const at of units.keys()) add(at, 1);
  for (let round = 0, hasTurned = true; hasTurned && round < MOST_ROUNDS; round++) {
    hasTurned = false;
    for (const at of units.keys()) {
      if (signs[at] * withRest(at) >= 0) continue;
      signs[at] *= -1;
      add(at, 2 * signs[at]);
      hasTurned = true;
    }
  }
  const most = Math.sign(signs.reduce((sum, sign) => sum + sign)) || signs[0];
  return units.map((_, at) => most * withRest(at));
}

/** Refuses items that plainly run against the rest, unless the scoring `isStated`. Other such items get a warning. */
export function checkKeying(names: readonly string[], items: readonly number[][], isStated: boolean): Warning[] {
  const rs = agreements(items);
  const against = names.filter((_, at) => rs[at] < 0);
  const sure = names.filter((_, at) => rs[at] < 0 && twoSidedP(rs[at], items[0].length - 2) < 2 * SURE);
  const said = (some: string[]) => `People who are high on ${listOf(some.map(quoted))} are low on the other items`;
  if (sure.length && !isStated) {
    const fix = `Name the items that are worded the other way, as in --reverse "${sure.join()}", or give --reverse none if all are scored as meant.`;
    throw inputError("reversed-items", sure[0], `${said(sure)}, so their plain sum would understate the scale.`, fix);
  }
  return warningsOf({
    "reversed-items": against.length && `${said(against)}. Name any that are worded the other way in --reverse.`,
  });
}

/** Alone, 9 or -1 could be an answer. Beside all the answers of a scale it stands apart. */
export function answersIn(columns: readonly Column[], table: Table): Vector[] {
  const items = columns.map((column) => numbersOf(column, table));
  const given = new Set(items.flatMap((values) => [...new Set(values)]).filter((value) => !Number.isNaN(value)));
  const answers = [...given].filter((value) => value !== 9 && value !== -1);
  if (answers.length < 2 || !answers.every((value) => Number.isInteger(value) && value >= 0 && value <= 7))
    return items;
  const codes = given.has(0) ? [9] : [9, -1];
  for (const [at, values] of items.entries()) {
    refuseCodes(
      codes.filter((code) => values.includes(code)),
      values,
      columns[at],
      table,
    );
  }
  return items;
}

/** Among fewer people, or with fewer values, an item can follow from the others by chance. */
const [SPARE_PEOPLE, FEWEST_VALUES] = [10, 4];

/** A pattern such as q* also catches q_total, which raises alpha for nothing. */
export function refuseTotals(names: readonly string[], items: readonly number[][]): void {
  if (items[0].length < items.length + SPARE_PEOPLE) return;
  const basis: Vector[] = [];
  const valueCounts = items.map((item) => new Set(item).size);
  // A total has more values than its items, so it comes after them.
  for (const at of [...items.keys()].sort((a, b) => valueCounts[a] - valueCounts[b])) {
    const residual = unitResidual(centred(Float64Array.from(items[at])), basis);
    if (residual) basis.push(residual);
    else if (valueCounts[at] >= FEWEST_VALUES) {
      const problem = `${quoted(names[at])} follows exactly from other items, as a total or a recoded copy does.`;
      throw inputError(
        "derived-item",
        names[at],
        problem,
        `Leave it out, as with '!${names[at]}' after a pattern in --items.`,
      );
    }
  }
}
