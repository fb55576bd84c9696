import { InputError, type Warning } from "../../errors.js";
import { fold } from "../../formats/tables/cells.js";
import { findColumn } from "../../formats/tables/columns.js";
import { keysBeside, keysOf, respelled } from "./ids.js";
import { type IdIndex, matchPaths, type PathMatches } from "./match-paths.js";
import type { People } from "./people.js";

export interface IdMatches {
  /** The row of each map, where it has one. */
  rows: (number | undefined)[];
  isSure: boolean;
  warnings: Warning[];
}

/** Where --where chose one of a person's rows, that row stands for her. */
function indexOf({ table, ids, idColumn, included }: People): IdIndex {
  const cells = idColumn ? findColumn(table, idColumn).cells : [];
  const { keys, initial } = keysOf(cells.map((cell, row) => (cell === null ? "" : ids[row])));
  const rows = new Map<string, number>();
  keys.forEach((key, row) => {
    if (key && (included[row] || !rows.has(key))) rows.set(key, row);
  });
  return { rows, initial };
}

/** sub-7 and sub-007 may be two people, so they cannot both stand for one row. */
function checked({ matches, isSure }: PathMatches, names: readonly string[], { ids }: People): IdMatches {
  const firstOfRow = new Map<number, number>();
  const spellings: [string, string][] = [];
  matches.forEach((match, at) => {
    if (!match) return;
    const first = firstOfRow.get(match.row);
    if (first === undefined) {
      firstOfRow.set(match.row, at);
      if (match.written !== fold(ids[match.row])) spellings.push([ids[match.row], match.written]);
    } else if (matches[first]?.written !== match.written) {
      throw new InputError("ambiguous-id", {
        culprit: ids[match.row],
        problem: `${names[first]} and ${names[at]} spell their ids differently, and either could be ${ids[match.row]}.`,
        fix: "Rename one, or leave it out.",
      });
    }
  });
  return { rows: matches.map((match) => match?.row), isSure, warnings: respelled(spellings) };
}

/** Matches files by the ids somewhere in their paths. */
export const matchFiles = (people: People, paths: readonly string[]): IdMatches =>
  checked(matchPaths(paths, indexOf(people)), paths, people);

/** Matches names that are ids, or failing that, names that hold ids. */
export function matchNames(people: People, names: readonly string[]): IdMatches {
  const index = indexOf(people);
  const keys = keysBeside(names, { keys: [...index.rows.keys()], initial: index.initial });
  const matches = names.map((name, at) => {
    // AFNI's "#1" is a position, not a person.
    const row = /^[\p{L}\d]/u.test(name) ? index.rows.get(keys[at]) : undefined;
    return row === undefined ? undefined : { row, written: fold(name) };
  });
  if (matches.some(Boolean)) return checked({ matches, isSure: true }, names, people);
  const within = matchPaths(names, index);
  const arePaths = names.every((name) => /[./\\]/.test(name));
  return checked(within.isSure || arePaths ? within : { matches, isSure: false }, names, people);
}
