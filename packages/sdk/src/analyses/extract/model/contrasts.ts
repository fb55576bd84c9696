import { badOption } from "../../../registry/options.js";
import { labelsNamed } from "../../labels-named.js";
import { safeName } from "../reading/find-runs.js";

/** The mean of some conditions, less the mean of others. With no others, it stands against the unmodelled time. */
export interface Contrast {
  /** Safe in a file's name, and unique whatever the letter case. */
  name: string;
  plus: string[];
  minus: string[];
}

/** Each condition on its own, and the contrasts that were asked for. Two conditions need no asking. */
export function contrastsOf(conditions: string[], given: { contrast?: string[]; contrasts?: string[] }) {
  const pairs = (given.contrasts ?? []).map((text) => {
    if (text.split(":").length !== 2) throw badOption("contrasts", text, "pairs of conditions, as in face:house");
    return labelsNamed(text.split(":"), conditions, "--contrasts", "condition");
  });
  if (given.contrast) pairs.unshift(labelsNamed(given.contrast, conditions, "--contrast", "condition"));
  if (!pairs.length && conditions.length === 2) pairs.push([[conditions[1]], [conditions[0]]]);
  const taken = new Set<string>();
  const contrastOf = ([plus, minus]: string[][]): Contrast => {
    const [first, second] = [plus, minus].map((side) => safeName(side.join("+")) || "unnamed");
    const plain = minus.length ? `${first}Vs${second[0].toUpperCase()}${second.slice(1)}` : first;
    let name = plain;
    for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${plain}X${copy}`;
    taken.add(name.toLowerCase());
    return { name, plus, minus };
  };
  return { single: conditions.map((condition) => contrastOf([[condition], []])), asked: pairs.map(contrastOf) };
}

export const describeContrast = ({ plus, minus }: Omit<Contrast, "name">): string =>
  [plus, minus]
    .filter((side) => side.length)
    .map((side) => side.join(" and "))
    .join(" − ");
