import type { Structure } from "../design/structure.js";
import type { Vector } from "../stats/linear.js";
import { type Random, randomAt, shuffle } from "./random.js";

/** How null draws are made. Draw 0 is always the data as they are. */
export interface Shuffler {
  structure: Structure;
  seed: number;
  /** `all-flips` counts through every pattern of signs. */
  kind: "shuffle" | "flip" | "all-flips";
}

// What follows runs for every draw. Small functions with plain loops are compiled long before a short run is over.

/** A unit's members take the places of the donor's, in any order among those of one kind. */
function dealMembers(order: Int32Array, members: number[], given: number[], kinds: Structure["kinds"], random: Random) {
  for (let m = 0, runStart = 0; m < members.length; m++) {
    if (kinds[members[m]] !== kinds[members[runStart]]) runStart = m;
    const swap = m > runStart ? runStart + random.below(m - runStart + 1) : m;
    order[members[m]] = order[members[swap]];
    order[members[swap]] = given[m];
  }
}

/** Person i takes the value of person order[i]. Whole units swap with their like, then members with their kind. */
export function orderAt({ people, units, kinds, alike }: Structure, seed: number, index: number): Int32Array {
  const random = randomAt(seed, "shuffle", index);
  const order = new Int32Array(people);
  for (let at = 0; at < alike.length; at++) {
    const group = alike[at];
    const donors = shuffle(group.slice(), random);
    for (let place = 0; place < group.length; place++) {
      dealMembers(order, units[group[place]], units[donors[place]], kinds, random);
    }
  }
  return order;
}

function signsAt({ structure: { people, units }, seed, kind }: Shuffler, index: number): Int8Array {
  const random = randomAt(seed, "flip", index);
  const signs = new Int8Array(people);
  for (let unit = 0; unit < units.length; unit++) {
    const flipped = kind === "all-flips" ? (index >>> unit) & 1 : random.bits() >>> 31;
    for (let m = 0; m < units[unit].length; m++) signs[units[unit][m]] = 1 - 2 * flipped;
  }
  return signs;
}

function reordered(vector: Vector, order: Int32Array): Vector {
  const out = new Float64Array(vector.length);
  for (let i = 0; i < out.length; i++) out[i] = vector[order[i]];
  return out;
}

function signed(vector: Vector, signs: Int8Array): Vector {
  const out = new Float64Array(vector.length);
  for (let i = 0; i < out.length; i++) out[i] = vector[i] * signs[i];
  return out;
}

/** The vectors as draw `index` rearranges them, all alike. */
export function drawAt(shuffler: Shuffler, index: number, vectors: readonly Vector[]): readonly Vector[] {
  if (index === 0) return vectors;
  if (shuffler.kind === "shuffle") {
    const order = orderAt(shuffler.structure, shuffler.seed, index);
    return vectors.map((vector) => reordered(vector, order));
  }
  const signs = signsAt(shuffler, index);
  return vectors.map((vector) => signed(vector, signs));
}

/** How many patterns of signs differ. A two-sided test cannot tell a pattern from its mirror image. */
export const flipCount = ({ units }: Structure, twoSided: boolean): number => 2 ** (units.length - Number(twoSided));

/** How many shuffles differ, or Infinity when they are past counting. */
export function shuffleCount({ units, kinds, alike }: Structure): number {
  let count = 1;
  for (const group of alike) for (let size = 2; size <= group.length; size++) count *= size;
  for (const members of units) {
    for (let m = 1, run = 1; m < members.length; m++) {
      run = kinds[members[m]] === kinds[members[m - 1]] ? run + 1 : 1;
      count *= run;
    }
  }
  return count;
}
