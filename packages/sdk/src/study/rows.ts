import { sharedArray } from "../memory.js";
import type { FeatureRow } from "./study.js";

const BLOCK_BYTES = 1 << 26;

/** Zeroed rows in shared memory. They are cut from large blocks, which cost far less to make than a buffer each. */
export function allocateRows(people: number, features: number, binary: boolean): FeatureRow[] {
  const perBlock = Math.max(1, Math.floor(BLOCK_BYTES / (Math.max(1, features) * (binary ? 1 : 4))));
  const rows: FeatureRow[] = [];
  while (rows.length < people) {
    const count = Math.min(perBlock, people - rows.length);
    const block = sharedArray<FeatureRow>(binary ? Uint8Array : Float32Array, count * features);
    for (let row = 0; row < count; row++) rows.push(block.subarray(row * features, (row + 1) * features));
  }
  return rows;
}

/** 0, 1, ... count - 1. */
export function firstIntegers(count: number): Int32Array {
  const integers = new Int32Array(count);
  for (let i = 0; i < count; i++) integers[i] = i;
  return integers;
}
