// Samples of people that keep families whole and sites in proportion. Any prefix of a sample is itself such a sample.
import { groupPositions } from "../collections.js";
import type { Structure } from "../design/structure.js";
import { type Random, shuffle } from "./random.js";

/** Families (or people on their own), grouped by site. */
export type Pool = readonly (readonly number[])[][];

export function poolOf({ units, sites }: Structure): Pool {
  return groupPositions(units.map(([first]) => sites[first])).map((group) => group.map((unit) => units[unit]));
}

/** A site's number once for each of its units, spread evenly from a random start. */
function siteOrder(pool: Pool, random: Random): ArrayLike<number> {
  if (pool.length === 1) return new Uint8Array(pool[0].length);
  const places = pool.flatMap((units, site) => {
    const start = random.uniform();
    return units.map((_, place) => ({ site, at: (place + start) / units.length }));
  });
  return places.sort((a, b) => a.at - b.at).map(({ site }) => site);
}

function fill(sample: Uint32Array, order: ArrayLike<number>, nextOf: (site: number) => readonly number[]): void {
  for (let filled = 0, step = 0; filled < sample.length; step++) {
    const members = nextOf(order[step % order.length]);
    for (let m = 0; m < members.length && filled < sample.length; m++) sample[filled++] = members[m];
  }
}

/** Fills `sample` with replacement. */
export function drawWithReplacement(pool: Pool, sample: Uint32Array, random: Random): void {
  fill(sample, siteOrder(pool, random), (site) => pool[site][random.below(pool[site].length)]);
}

/** Fills `sample` with each unit at most once. The pool must hold enough people. */
export function drawWithoutReplacement(pool: Pool, sample: Uint32Array, random: Random): void {
  const left = pool.map((units) => shuffle(units.slice(), random));
  fill(sample, siteOrder(pool, random), (site) => left[site].pop() as readonly number[]);
}

/** Two pools that share no family, with half of each site in either. */
export function splitPool(pool: Pool, random: Random): [Pool, Pool] {
  const people = [0, 0];
  const halves = people.map(() => pool.map((): (readonly number[])[] => []));
  for (const [site, units] of pool.entries()) {
    for (const members of shuffle(units.slice(), random)) {
      const lighter = Number(people[1] < people[0]);
      halves[lighter][site].push(members);
      people[lighter] += members.length;
    }
  }
  return [halves[0], halves[1]];
}

/** The people that both halves are sure to hold. */
export function halfSize({ people, units }: Structure): number {
  return Math.ceil((people - units.reduce((most, { length }) => Math.max(most, length), 0)) / 2);
}
