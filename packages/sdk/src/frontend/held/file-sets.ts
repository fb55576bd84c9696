// Finds the files that belong together, such as one contrast of every person.
import { listsBy } from "../../collections.js";
import { baseName, extensionOf, type FileKind, formatOf } from "../../formats/names.js";
import { ANY, globOf, matcherOf } from "../glob.js";

export interface FileSet {
  /** A glob that names exactly these files. */
  pattern: string;
  names: string[];
  kind: FileKind;
  /** The files differ only in whose they are, or in their hemisphere. */
  narrow: boolean;
}

/** Each set is checked against every file, and nobody reads a longer list. */
const MOST_SETS = 150;
const SUBJECT = /(?<=(?:^|[^a-z])sub-)[a-z\d]+/gi;
const SIDE = /(?<![a-z])[lr](?=h(?![a-z]))|(?<=hemi-)[LR](?![a-z])|(?<=\.)[LR](?=\.)/g;

const folderOf = (name: string) => name.slice(0, name.lastIndexOf("/") + 1);
const endingOf = (name: string) => /\.[^./]+(\.gz)?$/i.exec(name)?.[0] ?? "";
const withoutNumbers = (name: string) => name.replace(SUBJECT, ANY).replace(/\d+/g, ANY);

/** Frees the chosen numbers of a path, counted from its start. */
function freeNumbers(name: string, isFree: boolean[]): string {
  let slot = 0;
  return name.replace(/\d+/g, (number) => (isFree[slot++] ? ANY : number));
}

/** Paths that differ only in their numbers, twice: with the id freed, and with all that varies freed. */
function freed(paths: string[]): [narrow: string[], wide: string[]] {
  const alike = paths.map((path) => path.replace(SUBJECT, ANY));
  const numbers = alike.map((path) => path.match(/\d+/g) ?? []);
  const counts = numbers[0].map((_, slot) => new Set(numbers.map((each) => each[slot])).size);
  // Without BIDS, the id is the number with most values. It may stand in several places, as in 101/101_con.nii.
  const id = alike[0] === paths[0] ? counts.indexOf(Math.max(...counts)) : -1;
  const isId = counts.map((count, slot) => count > 1 && numbers.every((each) => each[slot] === each[id]));
  const varies = counts.map((count) => count > 1);
  return [alike.map((path) => freeNumbers(path, isId)), alike.map((path) => freeNumbers(path, varies))];
}

/** Paths with ANY in them, each with whether it is narrow and with the number of files that suggested it. */
function candidatesOf(names: string[]) {
  const found = new Map<string, { narrow: boolean; votes: number }>();
  const suggest = (key: string, narrow: boolean, votes = 1) => {
    const known = found.get(key);
    if (key.includes(ANY)) found.set(key, { narrow: known?.narrow || narrow, votes: (known?.votes ?? 0) + votes });
  };
  const sideless = names.map((name) => name.replace(SIDE, ANY));
  for (const alike of listsBy(sideless, withoutNumbers).values()) {
    for (const [width, keys] of freed(alike).entries()) for (const key of keys) suggest(key, width === 0);
  }
  // People may be told apart by words alone: in their folders' names, or in their files'.
  const inAnyFolder = (name: string) => `${folderOf(name).replace(/[^/]+\/$/, `${ANY}/`)}${baseName(name)}`;
  for (const keyOf of [inAnyFolder, (name: string) => folderOf(name) + ANY + endingOf(name)]) {
    for (const [key, group] of listsBy(names, keyOf)) if (group.length > 1) suggest(key, false, group.length);
  }
  return [...found]
    .sort(([, a], [, b]) => b.votes - a.votes)
    .slice(0, MOST_SETS)
    .sort(([, a], [, b]) => Number(b.narrow) - Number(a.narrow));
}

/** The sets among these files, narrow ones first and then the largest. */
export function fileSetsOf(names: string[]): FileSet[] {
  const known = names.filter((name) => formatOf(name) !== "unknown");
  const byEnding = new Map(
    Array.from(listsBy(names, extensionOf), ([ending, alike]) => [ending, alike.map((name) => name.split("/"))]),
  );
  const sets = new Map<string, FileSet>();
  for (const [key, { narrow }] of candidatesOf(known)) {
    const pattern = globOf(key);
    const among = byEnding.get(extensionOf(key)) ?? [];
    const members = among.filter(matcherOf(pattern)).map((parts) => parts.join("/"));
    const id = members.join(ANY);
    if (members.length > 1 && !sets.has(id))
      sets.set(id, { pattern, names: members, kind: formatOf(members[0]), narrow });
  }
  return [...sets.values()].sort((a, b) => Number(b.narrow) - Number(a.narrow) || b.names.length - a.names.length);
}
