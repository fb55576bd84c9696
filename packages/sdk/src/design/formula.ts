import { InputError } from "../errors.js";

const TRANSFORMS = ["factor", "log", "sqrt"] as const;
const MOST_CHARACTERS = 10_000;
const MOST_TERMS = 500;
const MOST_NESTING = 20;
const MOST_POWER = 5;

/** A column, perhaps transformed. */
export interface Factor {
  column: string;
  transform?: (typeof TRANSFORMS)[number];
  power?: number;
}

/** A product of factors. */
export type Term = Factor[];

export function factorName({ column, transform, power }: Factor): string {
  return `${transform ? `${transform}(${column})` : column}${power ? `^${power}` : ""}`;
}

export const termName = (term: Term): string => term.map(factorName).join(":");
export const termKey = (term: Term): string => JSON.stringify(term.map(factorName).sort());

export const distinctTerms = (terms: Term[]): Term[] => [
  ...new Map(terms.map((term) => [termKey(term), term])).values(),
];

const product = (a: Term, b: Term): Term => [...new Map([...a, ...b].map((each) => [factorName(each), each])).values()];

/**
 * Reads `a + b`, `a:b`, `a * b` (both and their product), parentheses, `age^2`, `factor(x)`, `log(x)` and `sqrt(x)`.
 * A name that holds one of those signs goes in backticks.
 */
export function parseFormula(formula: string, flag: string): Term[] {
  const fail = (problem: string) =>
    new InputError("bad-formula", {
      culprit: flag,
      problem: `${flag} cannot be read: ${problem}.`,
      fix: 'Write the right-hand side alone, as in "anxiety * sex + age + age^2", with backticks around unusual names.',
    });
  if (formula.length > MOST_CHARACTERS) throw fail(`it has over ${MOST_CHARACTERS} characters`);
  // The maps are always what is modelled, so a left-hand side that says so is passed over.
  const rightSide = formula.trim().replace(/^(maps?|brain|y)?\s*~/i, "");
  const tokens = (rightSide.match(/`[^`]*`|[+*:()^~|`]|[^+*:()^~|`]+/g) ?? [])
    .map((each) => each.trim())
    .filter(Boolean);
  let next = 0;
  const take = (sign: string) => tokens[next] === sign && ++next > 0;
  const unexpected = () => fail(next < tokens.length ? `"${tokens[next]}" is out of place` : "it ends too soon");
  const checked = (count: number) => {
    if (count > MOST_TERMS) throw fail(`it has over ${MOST_TERMS} terms`);
  };
  const cross = (left: Term[], right: Term[]) => {
    checked(left.length * right.length);
    return left.flatMap((a) => right.map((b) => product(a, b)));
  };

  function name(): string {
    const token = tokens[next];
    if (token === undefined || /^[+*:()^~|`]$/.test(token)) throw unexpected();
    next++;
    return token.replace(/^`|`$/g, "");
  }

  function atom(depth: number): Term[] {
    if (depth > MOST_NESTING) throw fail(`its parentheses are over ${MOST_NESTING} deep`);
    if (take("(")) {
      const inner = sum(depth + 1);
      if (!take(")")) throw unexpected();
      return inner;
    }
    if (take("1")) return [];
    const factor: Factor = { column: name() };
    if (take("(")) {
      factor.transform = TRANSFORMS.find((each) => each === (factor.column === "C" ? "factor" : factor.column));
      if (!factor.transform) throw fail(`${factor.column}() is not one of ${TRANSFORMS.join(", ")}`);
      factor.column = name();
      if (!take(")")) throw unexpected();
    }
    if (take("^")) {
      factor.power = Number(name());
      const allowed = Number.isInteger(factor.power) && factor.power >= 2 && factor.power <= MOST_POWER;
      if (!allowed) throw fail(`a power must be a whole number from 2 to ${MOST_POWER}`);
    }
    return [[factor]];
  }

  function interaction(depth: number): Term[] {
    let terms = atom(depth);
    while (take(":")) terms = cross(terms, atom(depth));
    return terms;
  }

  function crossing(depth: number): Term[] {
    let terms = interaction(depth);
    while (take("*")) {
      const right = interaction(depth);
      terms = [...terms, ...right, ...cross(terms, right)];
    }
    return terms;
  }

  function sum(depth: number): Term[] {
    const terms = crossing(depth);
    while (take("+")) checked(terms.push(...crossing(depth)));
    return terms;
  }

  const terms = sum(0);
  if (next < tokens.length) throw unexpected();
  return distinctTerms(terms);
}
