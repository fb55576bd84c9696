import { groupPositions } from "../collections.js";
import { InputError } from "../errors.js";
import type { Table } from "../formats/table.js";
import { categoryOf, findColumn } from "../formats/tables/columns.js";
import type { DesignOptions } from "./terms.js";

/** Who depends on whom. Declared once, it governs shuffles, sign flips, folds, bootstraps and intervals. */
export interface Structure {
  people: number;
  /** Families, or people on their own. These are what is independent. Members of one kind stand together. */
  units: number[][];
  /** What a unit is called, when it is not a family. */
  unit?: string;
  /** Each person's site and family type as one number: only people of a kind may swap. */
  kinds: Int32Array;
  /** Groups of units with the same kinds of member, which may swap whole. */
  alike: number[][];
  /** Each person's site; all 0 without one. */
  sites: Int32Array;
}

/** One key for each family. People who share a map join, with their families. */
function unitKeys(families: Int32Array, copies: number[][]): Int32Array {
  const keys = families.map((code, person) => (code < 0 ? -1 - person : code));
  for (const group of copies) {
    const joined = new Set(group.map((person) => keys[person]));
    const [kept] = joined;
    for (const [person, key] of keys.entries()) if (joined.has(key)) keys[person] = kept;
  }
  return keys;
}

export function structureOf(
  table: Table,
  { family, familyType, site }: DesignOptions,
  copies: number[][] = [],
): Structure {
  if (familyType !== undefined && family === undefined) {
    throw new InputError("conflicting-options", {
      culprit: "--family-type",
      problem: "--family-type tells kinds of family apart, but no families are named.",
      fix: "Give --family too.",
    });
  }
  const people = table.rowCount;
  const codesOf = (name: string | undefined, absent: number) =>
    name === undefined ? new Int32Array(people).fill(absent) : categoryOf(findColumn(table, name), table).codes;
  const sites = codesOf(site, 0);
  const types = codesOf(familyType, -1);
  const families = groupPositions(unitKeys(codesOf(family, -1), copies));

  const kinds = new Int32Array(people);
  for (const members of families) {
    // A twin whose pair is absent is like any other person on their own.
    for (const person of members)
      kinds[person] = sites[person] * (people + 1) + (members.length > 1 ? types[person] + 1 : 0);
  }
  const units = families.map((members) => members.sort((a, b) => kinds[a] - kinds[b] || a - b));
  const alike = groupPositions(units.map((members) => members.map((person) => kinds[person]).join()));
  const unit = copies.length && family === undefined ? { unit: "set of identical maps" } : {};
  return { people, units, kinds, alike, sites, ...unit };
}
