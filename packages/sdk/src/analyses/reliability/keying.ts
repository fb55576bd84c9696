// Which way each item of a scale is scored.
import { inputError, type Warning, warningsOf } from "../../errors.js";
import { quoted } from "../../formats/tables/cells.js";
import { twoSidedP } from "../../stats/distributions.js";
import { centred, dot, lengthOf, type Vector } from "../../stats/linear.js";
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
