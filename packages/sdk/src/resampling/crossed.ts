// Crossed draws. People are split in two. A block rearranges everyone once and then each half, say 16 times, and pairs
// every rearrangement of one half with every one of the other: 256 draws whose products are sums of 32 halves.
// The data as they are stand first in block 0, which is otherwise like any block, so a test on them is exact.
import { meanOf, type Vector } from "../stats/linear.js";
import { randomAt, shuffle } from "./random.js";
import { drawAt, type Shuffler } from "./shuffles.js";

/** `blocks` of `side` × `side` draws. */
export interface Crossing {
  side: number;
  blocks: number;
}

export const drawsIn = ({ side, blocks }: Crossing): number => blocks * side * side;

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
export function blockAt(shuffler: Shuffler, { within }: Halves, side: number, block: number, vector: Vector): Vector[] {
  const first = block * (side + 1);
  const base = block ? drawAt(shuffler, first + side, [vector]) : [vector];
  return Array.from({ length: side }, (_, i) => drawAt(within, first + i, base)[0]);
}

/** Whether two draws that share a half pass the 5% threshold together: the correlation, from the counts in each line. */
export function likenessOf(values: Float64Array, side: number): number {
  const threshold = values.slice().sort()[Math.floor(0.95 * values.length)];
  const lines = values.length / side;
  const counts = new Float64Array(2 * lines);
  for (let draw = 0; draw < values.length; draw++) {
    if (values[draw] < threshold) continue;
    counts[Math.floor(draw / side)]++;
    counts[lines + side * Math.floor(draw / side ** 2) + (draw % side)]++;
  }
  const mean = meanOf(counts);
  const variance = counts.reduce((sum, count) => sum + (count - mean) ** 2, 0) / (counts.length - 2);
  return Math.max(0, variance / (mean * (1 - mean / side)) - 1) / (side - 1) || 0;
}

/**
 * How many crossed draws it takes to place that threshold as precisely as one independent draw does. A block's draws
 * also share which scores fell in which half. That is one contrast among all the units', too little to measure in a few
 * blocks, so its expected part is added.
 */
export const designEffect = (likeness: number, side: number, units: number): number =>
  1 + 2 * (side - 1) * likeness * (1 + side / units);
