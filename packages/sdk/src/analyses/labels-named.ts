import { InputError } from "../errors.js";
import { keyOf, quoted } from "../formats/tables/cells.js";
import { listOf, nearest } from "../wording.js";

/** For each of `items`, the labels that it names. An item such as a+b names several, and none may come twice. */
export function labelsNamed(items: readonly string[], known: readonly string[], flag: string, what: string) {
  const byKey = new Map(known.map((label) => [keyOf(label), label]));
  const named = items.map((item) =>
    (byKey.has(keyOf(item.trim())) ? [item] : item.split("+")).map((part) => {
      const label = byKey.get(keyOf(part.trim()));
      if (label !== undefined) return label;
      const meant = nearest(part, known);
      throw new InputError("bad-option", {
        culprit: flag,
        problem: `${flag} names ${quoted(part)}, but no trial has that ${what}.`,
        fix: meant ? `Did you mean ${quoted(meant)}?` : `Choose from ${listOf(known.map(quoted), 20)}.`,
      });
    }),
  );
  const twice = named.flat().find((label, at, all) => all.indexOf(label) < at);
  if (twice === undefined) return named;
  const problem = `${flag} names ${quoted(twice)} twice.`;
  throw new InputError("bad-option", { culprit: flag, problem, fix: `Name each ${what} once.` });
}
