// Slips in the column that is tested, which would change the test without anyone noticing.
import { groupBy } from "../collections.js";
import { inputError, type Warning, warningsOf } from "../errors.js";
import { keyOf, quoted } from "../formats/tables/cells.js";
import type { Category } from "../formats/tables/columns.js";
import { centred, dot, type Vector } from "../stats/linear.js";
import { inUnits } from "../wording.js";

const SHORT_FOR = new Map(Object.entries({ female: "f", male: "m", yes: "y", no: "n", left: "l", right: "r" }));
const NO_VALUE = /^(?:\?+|[-–—]+|missing|unknown|not known|refused|prefer not to (?:say|answer))$/i;
/** In standard deviations of everyone else. */
const FAR = 10;
const FEWEST_PEOPLE = 8;

function stemOf(level: string): string {
  const word = keyOf(level.normalize("NFKC").replace(/[.,;:]+$/, ""));
  return SHORT_FOR.get(word) ?? word.replace(/(?<=\p{L}{3})s$/u, "");
}

/** Refuses a group that is another one spelled differently, or a word for a missing value. */
export function checkLevels(name: string, { levels, codes }: Pick<Category, "levels" | "codes">): void {
  const twins = groupBy(levels, stemOf).find(({ length }) => length > 1);
  if (twins) {
    const problem = `${quoted(name)} has both ${twins.map(quoted).join(" and ")}, which would count as different groups.`;
    throw inputError("like-groups", name, problem, "Spell them alike, or rename one if they do differ.");
  }
  if (levels.length < 3 || levels.includes("+")) return;
  const counts = levels.map(() => 0);
  for (const code of codes) counts[code]++;
  // Unknown faces are a condition, with as many trials as another.
  const isRarest = (at: number) => counts.every((count, other) => other === at || count > counts[at]);
  const blank = levels.find((level, at) => NO_VALUE.test(level) && isRarest(at));
  if (blank === undefined) return;
  const problem = `${quoted(name)} has a group ${quoted(blank)}, which looks like a missing value.`;
  throw inputError(
    "missing-code",
    name,
    problem,
    `If it is one, add --missing ${quoted(`${name}=${blank}`)}. If not, rename it.`,
  );
}

/** A lost decimal point looks like the tail of a skewed score, so this cannot be refused. */
export function outlyingScore(name: string, values: Vector, ids: readonly string[]): Warning[] {
  const { length } = values;
  if (length < FEWEST_PEOPLE || new Set(values).size < 3) return [];
  const deviations = centred(values);
  const far = deviations.reduce((most, value, at) => (Math.abs(value) > Math.abs(deviations[most]) ? at : most), 0);
  const gap = (Math.abs(deviations[far]) * length) / (length - 1);
  const others = Math.sqrt((dot(deviations, deviations) - gap * Math.abs(deviations[far])) / (length - 2));
  return warningsOf({
    "outlying-score":
      !(gap <= FAR * others) &&
      `${quoted(name)} is ${inUnits(values[far])} for ${ids[far]}, over ${FAR} SDs from everyone else, and weighs heavily on every estimate. Check that value.`,
  });
}
