import type { Structure } from "../design/structure.js";
import type { Vector } from "../stats/linear.js";
import { randomAt, shuffle } from "./random.js";

/** How null draws are made. Draw 0 is always the data as they are. */
export interface Shuffler {
  structure: Structure;
  seed: number;
  /** `all-flips` counts through every pattern of signs. */
  kind: "shuffle" | "flip" | "all-flips";
}

/** Person i takes the value of person order[i]. Whole units swap with their like, then members with their kind. */
export function orderAt({ people, units, kinds, alike }: Structure, seed: number, index: number): Int32Array {
  const random = randomAt(seed, "shuffle", index);
  const order = new Int32Array(people);
  for (const group of alike) {
    const donors = shuffle(group.slice(), random);
    for (let place = 0; place < group.length; place++) {
      const members = units[group[place]];
      const given = units[donors[place]];
      for (let m = 0, runStart = 0; m < members.length; m++) {
        if (kinds[members[m]] !== kinds[members[runStart]]) runStart = m;
        const swap = m > runStart ? runStart + random.below(m - runStart + 1) : m;
        order[members[m]] = order[members[swap]];
        order[members[swap]] = given[m];
      }
    }
  }
  return order;
}

function signsAt({ structure, seed, kind }: Shuffler, index: number): Int8Array {
  const random = randomAt(seed, "flip", index);
  const signs = new Int8Array(structure.people);
  for (const [unit, members] of structure.units.entries()) {
    const flipped = kind === "all-flips" ? (index >>> unit) & 1 : random.bits() >>> 31;
    for (const person of members) signs[person] = 1 - 2 * flipped;
  }
  return signs;
}

/** The vectors as draw `index` rearranges them, all alike. */
export function drawAt(shuffler: Shuffler, index: number, vectors: readonly Vector[]): readonly Vector[] {
  if (index === 0) return vectors;
  const drawn = vectors.map((vector) => new Float64Array(vector.length));
  const order = shuffler.kind === "shuffle" ? orderAt(shuffler.structure, shuffler.seed, index) : undefined;
  const signs = order ? undefined : signsAt(shuffler, index);
  for (const [j, vector] of vectors.entries()) {
    const out = drawn[j];
    if (order) for (let i = 0; i < out.length; i++) out[i] = vector[order[i]];
    if (signs) for (let i = 0; i < out.length; i++) out[i] = vector[i] * signs[i];
  }
  return drawn;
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
