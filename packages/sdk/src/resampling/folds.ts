import { groupPositions } from "../collections.js";
import type { Structure } from "../design/structure.js";
import { InputError } from "../errors.js";
import type { Table } from "../formats/table.js";
import { categoryOf, findColumn } from "../formats/tables/columns.js";
import { badOption } from "../registry/options.js";
import { randomAt, shuffle } from "./random.js";

/** The test people of each fold, repeat after repeat. */
export type Folds = number[][];

const MOST_FOLDS = 4000;

/** Deals whole units, site by site and the largest first, each to the fold that is then smallest. */
function dealFolds({ units, sites }: Structure, count: number, seed: number, repeat: number): Folds {
  const folds: Folds = Array.from({ length: count }, () => []);
  const order = shuffle(units.slice(), randomAt(seed, "folds", repeat));
  for (const members of order.sort((a, b) => b.length - a.length || sites[a[0]] - sites[b[0]])) {
    folds.reduce((smallest, fold) => (fold.length < smallest.length ? fold : smallest)).push(...members);
  }
  return folds.map((fold) => fold.sort((a, b) => a - b));
}

function foldsOfColumn(name: string, table: Table, { units, unit = "family" }: Structure): Folds {
  const column = findColumn(table, name);
  const { codes, levels } = categoryOf(column, table);
  const refuse = (problem: string, fix: string) => new InputError("bad-folds", { culprit: column.name, problem, fix });
  if (codes.includes(-1)) throw refuse(`Some people have no fold in "${column.name}".`, "Give everyone a fold.");
  if (levels.length < 2) throw refuse(`"${column.name}" names only one fold.`, "Give at least two.");
  if (units.some((members) => members.some((person) => codes[person] !== codes[members[0]]))) {
    throw refuse(
      `The folds in "${column.name}" split a ${unit}, so its members would predict each other.`,
      `Keep each ${unit} in one fold, or give --folds a number.`,
    );
  }
  return groupPositions(codes).sort((a, b) => codes[a[0]] - codes[b[0]]);
}

/** `folds` is a count, dealt afresh in each repeat, or a column that names each person's fold once. */
export function makeFolds(
  { folds, repeats, seed }: { folds: string; repeats: number; seed: number },
  table: Table,
  structure: Structure,
): { folds: Folds; repeats: number } {
  if (!/^[-+\d.]+$/.test(folds)) return { folds: foldsOfColumn(folds, table, structure), repeats: 1 };
  const count = Number(folds);
  const most = Math.min(structure.units.length, Math.floor(structure.people / 2), Math.floor(MOST_FOLDS / repeats));
  if (!Number.isInteger(count) || count < 2 || count > most) {
    throw badOption(
      "folds",
      folds,
      `a column, or a whole number from 2 to ${most}: each fold needs two people and keeps each ${structure.unit ?? "family"} whole`,
    );
  }
  return {
    folds: Array.from({ length: repeats }, (_, repeat) => dealFolds(structure, count, seed, repeat)).flat(),
    repeats,
  };
}

/** 1 for each person who trains in this fold, and 0 for those it tests. */
export function trainingOf(tested: readonly number[], people: number): Float64Array {
  const training = new Float64Array(people).fill(1);
  for (const person of tested) training[person] = 0;
  return training;
}
