import type { Kernel } from "../../../engine/kernel.js";
import { agreementOf, consistencyOf, oneWayOf, ratioLimits } from "../icc.js";
import type { SessionMaps } from "./align.js";

/** Features at a time: few enough for their sums to stay in the cache. */
const BLOCK = 4096;

export type IccLayers = Record<"consistency" | "agreement" | "oneWay" | "low" | "high", Float32Array>;

/** Copies a block of one person's features. Nearly every block lies in one piece. */
function blockLoader({ rows, positions }: SessionMaps, start: number, count: number, target: Float32Array) {
  const block = positions.subarray(start, start + count);
  const isWhole = block.every((position, i) => position === block[0] + i);
  return (person: number) => {
    const row = rows[person];
    if (isWhole) target.set(row.subarray(block[0], block[0] + count));
    else for (let i = 0; i < count; i++) target[i] = row[block[i]];
  };
}

/** The ICC of every feature. One in which nobody differs gets 0. */
export function featureIcc(kernel: Kernel, [test, retest]: readonly SessionMaps[]): IccLayers {
  const [people, features] = [test.rows.length, test.positions.length];
  const shape = { people, sessions: 2 };
  const limits = ratioLimits(shape);
  const [consistency, agreement, oneWay, low, high] = Array.from({ length: 5 }, () => new Float32Array(features));
  const [firstAt, secondAt, sumsAt, outAt] = [4, 4, 48, 24].map((bytes) => kernel.reserve(bytes * BLOCK));
  const [first, second] = [firstAt, secondAt].map((pointer) => kernel.view(Float32Array, pointer, BLOCK));
  const [sums, out] = [kernel.view(Float64Array, sumsAt, 6 * BLOCK), kernel.view(Float64Array, outAt, 3 * BLOCK)];

  for (let start = 0; start < features; start += BLOCK) {
    const count = Math.min(BLOCK, features - start);
    sums.fill(0);
    const loaders = [blockLoader(test, start, count, first), blockLoader(retest, start, count, second)];
    for (let person = 0; person < people; person++) {
      for (const load of loaders) load(person);
      kernel.addRetest(firstAt, secondAt, count, sumsAt, person === 0);
    }
    kernel.retestMeanSquares(sumsAt, count, people, outAt, BLOCK);
    for (let i = 0; i < count; i++) {
      const squares = { person: out[i], session: out[BLOCK + i], error: out[2 * BLOCK + i] };
      if (squares.person + squares.error === 0) continue;
      consistency[start + i] = consistencyOf(squares, shape);
      agreement[start + i] = agreementOf(squares, shape);
      oneWay[start + i] = oneWayOf(squares, shape);
      low[start + i] = limits.low(squares.person / squares.error);
      high[start + i] = limits.high(squares.person / squares.error);
    }
  }
  return { consistency, agreement, oneWay, low, high };
}
