import { InputError } from "../../errors.js";
import { listOf, nearest } from "../../wording.js";

export const FEATURE_TABLE = "table of features";

/** Whether all of `name` fits `pattern`, in which * is any text and ? any one character. Letter case is ignored. */
export function fitsPattern(name: string, pattern: string): boolean {
  const [text, wanted] = [name.toLowerCase(), pattern.toLowerCase()];
  let [i, j, star, resume] = [0, 0, -1, 0];
  while (i < text.length) {
    if (wanted[j] === "*") {
      star = j++;
      resume = i;
    } else if (wanted[j] === "?" || wanted[j] === text[i]) {
      i++;
      j++;
    } else if (star < 0) return false;
    else {
      j = star + 1;
      i = ++resume;
    }
  }
  return /^\**$/.test(wanted.slice(j));
}

function namesFitting(names: readonly string[], pattern: string): string[] {
  for (const tried of [pattern, `*${pattern}*`]) {
    const fitting = names.filter((name) => fitsPattern(name, tried));
    if (fitting.length) return fitting;
  }
  const meant = nearest(pattern.replaceAll("*", ""), names);
  throw new InputError("no-features", {
    culprit: "--features",
    problem: `No feature's name fits "${pattern}".`,
    fix: `${meant ? `Did you mean "${meant}"?` : `The names are ${listOf(names, 6)}.`} Use * for any text, and commas between patterns.`,
  });
}

/**
 * The names that `patterns` pick. A name that `isSetAside` is picked only by a pattern that fits nothing else,
 * and is returned in `setAside` when a wider one would have taken it.
 */
export function pickNames(
  names: readonly string[],
  patterns: readonly string[] = [],
  isSetAside: (name: string) => boolean = () => false,
): { picked: string[]; setAside: string[] } {
  const wanted = patterns.filter((pattern) => !pattern.startsWith("!"));
  const unwanted = new Set(
    patterns.flatMap((each) => (each.startsWith("!") ? namesFitting(names, each.slice(1)) : [])),
  );
  const groups = wanted.length ? wanted.map((pattern) => namesFitting(names, pattern)) : [names];
  const reached = new Set(groups.flat());
  const picked = new Set(
    groups.flatMap((group) => (group.every(isSetAside) ? group : group.filter((name) => !isSetAside(name)))),
  );
  const left = names.filter((name) => reached.has(name) && !unwanted.has(name));
  if (!left.some((name) => picked.has(name))) {
    const problem = `--features ${patterns.join()} leaves no feature.`;
    throw new InputError("no-features", { culprit: "--features", problem, fix: "Leave out fewer." });
  }
  return { picked: left.filter((name) => picked.has(name)), setAside: left.filter((name) => !picked.has(name)) };
}
