// Crossed draws. People are split in two. A block rearranges everyone once and then each half 16 times, and pairs every
// rearrangement of one half with every one of the other: 256 draws whose products with a map are sums of 32 halves.
// The data as they are stand first in block 0, which is otherwise like any block, so a test on them is exact.
import { meanOf, type Vector } from "../stats/linear.js";
import { randomAt, shuffle } from "./random.js";
import { drawAt, type Shuffler } from "./shuffles.js";

export const SIDE = 16;
export const BLOCK = SIDE * SIDE;

export interface Halves {
  /** The people of each half. */
  members: [number[], number[]];
  /** Rearranges within the halves. */
  within: Shuffler;
}

/** Families stay whole, and so do all groups of units that may swap but the one in the middle. */
export function halvesOf(shuffler: Shuffler): Halves {
  const { structure, seed } = shuffler;
  const random = randomAt(seed, "halves", 0);
  const members: Halves["members"] = [[], []];
  const alike: number[][] = [];
  for (const group of structure.alike) {
    const parts: number[][] = [[], []];
    for (const unit of shuffle(group.slice(), random)) {
      const half = Number(2 * members[0].length >= structure.people);
      members[half].push(...structure.units[unit]);
      parts[half].push(unit);
    }
    alike.push(...parts);
  }
  return { members, within: { ...shuffler, structure: { ...structure, alike } } };
}

/** Draw (i, j) of a block takes its first half from the i-th of these, and its second from the j-th. */
export function blockAt(shuffler: Shuffler, { within }: Halves, block: number, vector: Vector): Vector[] {
  const first = block * (SIDE + 1);
  const base = block ? drawAt(shuffler, first + SIDE, [vector]) : [vector];
  return Array.from({ length: SIDE }, (_, i) => drawAt(within, first + i, base)[0]);
}

/**
 * How many crossed draws it takes to place a 5% threshold as precisely as one independent draw does. It comes from the
 * variance of the number of extreme values among draws that share a half, over what independent draws would give.
 */
export function designEffect(values: Float64Array, units: number): number {
  const threshold = values.slice().sort()[Math.floor(0.95 * values.length)];
  const lines = values.length / SIDE;
  const counts = new Float64Array(2 * lines);
  for (let draw = 0; draw < values.length; draw++) {
    if (values[draw] < threshold) continue;
    counts[Math.floor(draw / SIDE)]++;
    counts[lines + SIDE * Math.floor(draw / BLOCK) + (draw % SIDE)]++;
  }
  const mean = meanOf(counts);
  const variance = counts.reduce((sum, count) => sum + (count - mean) ** 2, 0) / (counts.length - 2);
  const excess = Math.max(0, 2 * (variance / (mean * (1 - mean / SIDE)) - 1)) || 0;
  // A block's draws also share which scores fell in which half. That is one contrast among all the units', too little
  // to measure in a few blocks, so its expected part is added.
  return 1 + excess * (1 + SIDE / units);
}
