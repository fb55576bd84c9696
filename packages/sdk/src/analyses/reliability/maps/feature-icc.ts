import type { Kernel } from "../../../engine/kernel.js";
import type { FeatureRow } from "../../../study/study.js";
import { agreementOf, consistencyOf, oneWayOf, ratioLimits } from "../icc.js";

/** Features at a time: few enough for their sums to stay in the cache. */
const BLOCK = 4096;

export type IccLayers = Record<"consistency" | "agreement" | "oneWay" | "low" | "high", Float32Array>;

/** The ICC of every feature. One in which nobody differs gets 0. */
export function featureIcc(kernel: Kernel, test: readonly FeatureRow[], retest: readonly FeatureRow[]): IccLayers {
  const features = test[0].length;
  const shape = { people: test.length, sessions: 2 };
  const limits = ratioLimits(shape);
  const [consistency, agreement, oneWay, low, high] = Array.from({ length: 5 }, () => new Float32Array(features));
  const [firstAt, secondAt, sumsAt, outAt] = [4, 4, 48, 24].map((bytes) => kernel.reserve(bytes * BLOCK));
  const [first, second] = [firstAt, secondAt].map((pointer) => kernel.view(Float32Array, pointer, BLOCK));
  const [sums, out] = [kernel.view(Float64Array, sumsAt, 6 * BLOCK), kernel.view(Float64Array, outAt, 3 * BLOCK)];

  for (let start = 0; start < features; start += BLOCK) {
    const count = Math.min(BLOCK, features - start);
    sums.fill(0);
    for (let person = 0; person < test.length; person++) {
      first.set(test[person].subarray(start, start + count));
      second.set(retest[person].subarray(start, start + count));
      kernel.addRetest(firstAt, secondAt, count, sumsAt, person === 0);
    }
    kernel.retestMeanSquares(sumsAt, count, test.length, outAt, BLOCK);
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
