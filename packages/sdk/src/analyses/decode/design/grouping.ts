// Which samples depend on each other. Folds keep them together, and null draws keep their dependence.

import { groupPositions } from "../../../collections.js";
import { type Structure, structureOf } from "../../../design/structure.js";
import { repeats } from "../../../design/unnamed.js";
import { InputError, type Warning, warningsOf } from "../../../errors.js";
import type { Table } from "../../../formats/table.js";
import {
  categoryOf,
  columnsNamed,
  findColumn,
  holdsNumbers,
  writtenNumbersOf,
} from "../../../formats/tables/columns.js";
import { sharedArray } from "../../../memory.js";
import { randomAt, shuffle } from "../../../resampling/random.js";
import { orderAt, shuffleCount } from "../../../resampling/shuffles.js";
import type { Vector } from "../../../stats/linear.js";
import { runColumnOf } from "../../../study/people/group-names.js";
import { isPersonName } from "../../../study/people/id-column.js";
import type { Study } from "../../../study/study.js";
import { countOf, listOf } from "../../../wording.js";

export type Unit = "sample" | "run" | "person" | "family";
export type Scheme = "samples" | "groups" | "swap" | "shift";

export interface GroupColumns {
  run?: string;
  subject?: string;
  family?: string;
  familyType?: string;
  site?: string;
}

export interface Grouping {
  columns: GroupColumns;
  unit: Unit;
  structure: Structure;
  scheme: Scheme;
  /** Every run has its targets in one order, which a drift that the runs share would predict. */
  sameOrder: boolean;
  /** How many rearrangements differ, at most. */
  distinct: number;
  order(seed: number, draw: number): ArrayLike<number>;
}

/** Swapping runs needs about this many rearrangements to be worth more than shifting them. */
const LEAST_SWAPS = 100;

const levelCount = (table: Table, name: string) => {
  const [column] = columnsNamed(table, name);
  return column ? categoryOf(column).levels.length : 0;
};

/** A table of trials that names its runs and people is grouped by them, since forgetting to would leak. */
export function groupColumnsOf(table: Table, given: GroupColumns): GroupColumns {
  const filled = (name: string) => columnsNamed(table, name)[0]?.cells.filter((cell) => cell !== null).length ?? 0;
  const people = table.columns.filter(({ name }) => isPersonName(name));
  const subject = given.subject ?? people.find(repeats)?.name;
  const onePerPerson = !subject && people.some(({ name }) => levelCount(table, name) === table.rowCount);
  const runs = runColumnOf(table);
  // Trials of a single run are no more independent for that, and sessions may tell runs of one name apart.
  const hasRuns = runs && (repeats(runs) || (filled(runs.name) > 0 && filled("onset") + filled("map_id") > 0));
  const run = given.run ?? (!onePerPerson && hasRuns ? runs.name : undefined);
  return { run, subject, family: given.family, familyType: given.familyType, site: given.site };
}

function nested(table: Table, names: (string | undefined)[]): number[][] {
  const codes = names.flatMap((name) => (name ? [categoryOf(findColumn(table, name)).codes] : []));
  return groupPositions(
    Array.from({ length: table.rowCount }, (_, sample) => codes.map((each) => each[sample]).join()),
  );
}

/** Each run's samples in the order of time, or each person's when there are no runs. */
function sequencesOf(table: Table, { run, subject }: GroupColumns): number[][] {
  const session = run && levelCount(table, "session") ? "session" : undefined;
  const sequences = nested(table, [subject, session, run]);
  const [onset] = columnsNamed(table, "onset");
  if (!run || !onset || !holdsNumbers(onset)) return sequences;
  const times = writtenNumbersOf(onset, table);
  return sequences.map((samples) => samples.sort((a, b) => times[a] - times[b] || a - b));
}

/** Blocks trade their targets with others of the same key, and a shorter block's are repeated. */
function trading(blocks: number[][], keys: (string | number)[], samples: number) {
  const pools = groupPositions(keys);
  return {
    distinct: pools.reduce((count, pool) => pool.reduce((all, _, at) => all * (at + 1), count), 1),
    order(seed: number, draw: number) {
      const random = randomAt(seed, "trade", draw);
      const order = new Int32Array(samples);
      for (const pool of pools) {
        for (const [place, donor] of shuffle(pool.slice(), random).entries()) {
          for (const [at, sample] of blocks[pool[place]].entries())
            order[sample] = blocks[donor][at % blocks[donor].length];
        }
      }
      return order;
    },
  };
}

function shifting(sequences: number[][], samples: number) {
  return {
    distinct: sequences.reduce((count, { length }) => count * length, 1),
    order(seed: number, draw: number) {
      const random = randomAt(seed, "shift", draw);
      const order = new Int32Array(samples);
      for (const sequence of sequences) {
        const shift = random.below(sequence.length);
        for (const [at, sample] of sequence.entries()) order[sample] = sequence[(at + shift) % sequence.length];
      }
      return order;
    },
  };
}

/** People with one target each are shuffled as a study of people would be, families and sites included. */
function amongPeople(people: number[][], table: Table, columns: GroupColumns) {
  const firsts = table.columns.map((column) => ({ ...column, cells: people.map(([first]) => column.cells[first]) }));
  const structure = structureOf({ ...table, columns: firsts, rowCount: people.length }, columns);
  return {
    distinct: shuffleCount(structure),
    order(seed: number, draw: number) {
      const order = new Int32Array(table.rowCount);
      for (const [person, donor] of orderAt(structure, seed, draw).entries()) {
        for (const [at, sample] of people[person].entries()) order[sample] = people[donor][at % people[donor].length];
      }
      return order;
    },
  };
}

/** Runs and people cannot be joined as families are, since their draws follow their own sequences. */
function refuseCopiesAcross(units: number[][], unit: Unit, copies: number[][], study: Study): void {
  const unitOf = new Map(units.flatMap((members, at) => members.map((sample) => [sample, at] as const)));
  const split = copies.find((group) => group.some((sample) => unitOf.get(sample) !== unitOf.get(group[0])));
  if (!split) return;
  const ids = split.map((sample) => study.ids[sample]);
  throw new InputError("duplicate-maps", {
    culprit: ids[1],
    problem: `The samples ${listOf(ids, 4)} have identical maps but not the same ${unit}, so a decoder would be tested on what it was trained on.`,
    fix: "Replace the copy with the right map, or leave it out with --where.",
  });
}

export function groupingOf(study: Study, columns: GroupColumns, target: Vector, copies: number[][]): Grouping {
  const { table } = study;
  const { run, subject, family } = columns;
  const base = structureOf(table, columns, run || subject ? [] : copies);
  if (!run && !subject) {
    const order = (seed: number, draw: number) => orderAt(base, seed, draw);
    const unit = family || base.units.length < base.people ? "family" : "sample";
    return { columns, unit, structure: base, scheme: "samples", sameOrder: false, distinct: shuffleCount(base), order };
  }
  const people = nested(table, [subject]);
  const sequences = sequencesOf(table, columns);
  const samples = table.rowCount;
  const unit = family ? "family" : people.length > 1 || !run ? "person" : "run";
  const units = unit === "family" ? familiesOf(base, people) : unit === "person" ? people : sequences;
  refuseCopiesAcross(units, unit, copies, study);
  const shared = { columns, unit, structure: { ...base, units, unit }, sameOrder: false } as const;
  const isLevel = (blocks: number[][]) => blocks.every((block) => block.every((i) => target[i] === target[block[0]]));
  if (isLevel(people)) return { ...shared, scheme: "groups", ...amongPeople(people, table, columns) };

  const personOf = new Map(people.flatMap((members, person) => members.map((sample) => [sample, person] as const)));
  const homes = sequences.map(([first]) => `${personOf.get(first)},${base.sites[first]}`);
  if (isLevel(sequences)) return { ...shared, scheme: "groups", ...trading(sequences, homes, samples) };
  const stories = sequences.map((sequence) => sequence.map((sample) => target[sample]));
  const different = new Set(stories.map(String)).size;
  // One pattern for each condition and run has no order in time.
  const isTimed = Boolean(run) && stories.some((story) => new Set(story).size < story.length);
  const swaps = trading(
    sequences,
    homes.map((home, at) => `${home},${sequences[at].length}`),
    samples,
  );
  if (different > sequences.length / 2 && swaps.distinct >= LEAST_SWAPS) return { ...shared, scheme: "swap", ...swaps };
  return { ...shared, scheme: "shift", sameOrder: isTimed && different === 1, ...shifting(sequences, samples) };
}

/** A person with no family is a family of one, with all their samples. */
function familiesOf({ units }: Structure, people: number[][]): number[][] {
  const unitOf = new Map(units.flatMap((members, unit) => members.map((sample) => [sample, unit] as const)));
  const keys = people.map((members, person) => {
    const own = new Set(members.map((sample) => unitOf.get(sample) as number));
    if (own.size === 1) return [...own][0];
    if ([...own].every((unit) => units[unit].length === 1)) return -1 - person;
    throw new InputError("bad-groups", {
      culprit: "--family",
      problem: "One person's samples name different families.",
      fix: "Give every sample of a person the same family, and name the person's column with --subject.",
    });
  });
  return groupPositions(keys).map((group) => group.flatMap((person) => people[person]));
}

export function ordersOf({ order, structure }: Grouping, seed: number, draws: number): Uint16Array {
  const orders = sharedArray(Uint16Array, draws * structure.people);
  for (let draw = 1; draw <= draws; draw++) orders.set(order(seed, draw), (draw - 1) * structure.people);
  return orders;
}

export const groupingWarnings = ({ sameOrder, distinct }: Grouping, draws: number): Warning[] =>
  warningsOf({
    "same-order":
      sameOrder &&
      "Every run has its targets in the same order. A drift that the runs share would then pass for decoding, and no test can tell them apart.",
    "few-shuffles":
      draws && distinct < 100 && `The groups allow only ${countOf(distinct, "rearrangement")}, so p cannot be small.`,
  });
