// Maps that occur more than once in a study.
import { addTo } from "../collections.js";
import { type Rows, valuesOf } from "../engine/rows.js";
import { areEqual } from "./runs.js";
import type { Study } from "./study.js";

/** With fewer non-zero values, two people can agree by chance. */
export const FEWEST_VALUES = 10;

function sharingKey(people: Iterable<number>, keyOf: (person: number) => string | number | undefined): number[][] {
  const groups = new Map<string | number, number[]>();
  for (const person of people) {
    const key = keyOf(person);
    if (key !== undefined) addTo(groups, key, person);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

/** Groups of people whose arrays are equal, looked for among those with the same key. */
export function equalGroups(
  people: Iterable<number>,
  arrayOf: (person: number) => ArrayLike<number>,
  keyOf: (person: number) => string | number | undefined,
): number[][] {
  return sharingKey(people, keyOf).flatMap((group) =>
    sharingKey(group, (person) => group.find((other) => other === person || areEqual(arrayOf(other), arrayOf(person)))),
  );
}

function fingerprint(values: ArrayLike<number>): number | undefined {
  let [sum, nonZero] = [0, 0];
  for (let at = 0; at < values.length; at++) {
    sum += values[at] * Math.sqrt(at + 2);
    if (values[at]) nonZero++;
  }
  return nonZero >= FEWEST_VALUES ? sum : undefined;
}

/** Only rows with the same summary, such as their mean, are read. */
export function equalRows(rows: Rows, summaries: Float64Array): number[][] {
  const arrayOf = (person: number) => valuesOf(rows[person]);
  return sharingKey(rows.keys(), (person) => summaries[person]).flatMap((alike) =>
    equalGroups(alike, arrayOf, (person) => fingerprint(arrayOf(person))),
  );
}

/** The groups of people who share one map, and so are not independent. */
export function copiesIn({ rows, globalSignal, binary }: Study): number[][] {
  const groups = equalRows(rows, globalSignal);
  // Binary maps so coarse that three people share one also match by chance.
  return binary && groups.some(({ length }) => length > 2) ? [] : groups;
}
