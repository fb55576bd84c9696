// One number per person, such as a region's mean, set against the score.

import type { RunContext } from "../../context.js";
import type { Model } from "../../design/model.js";
import type { DesignOptions } from "../../design/terms.js";
import { regionSums } from "../../engine/features.js";
import { undivided } from "../../engine/keeping.js";
import type { Rows } from "../../engine/tiles.js";
import { fisherInterval } from "../../stats/intervals.js";
import { clampedR, dot, meanOf, unitResidual, type Vector } from "../../stats/linear.js";
import { errorOf, unequalVarianceFactor } from "./effect-size.js";
import { infer } from "./inference/infer.js";
import { observe } from "./inference/observe.js";
import type { Test } from "./inference/test.js";
import { rowsFor } from "./ranks.js";

/** Each person's mean over some features, each with its sign if `signs` is given. */
export function meanSignal(rows: Rows, features: ArrayLike<number>, signs?: ArrayLike<number>): Vector {
  return regionSums(rows, [{ features, weights: signs }])[0].map((sum) => sum / features.length);
}

/** The partial r of a signal, or its multiple correlation with several terms; 0 when the covariates explain it all. */
export function signalR(signal: Vector, { basis, probes }: Model): number {
  const residual = unitResidual(signal, basis);
  const products = probes.map((probe) => (residual ? dot(residual, probe) : 0));
  return clampedR(products.length > 1 ? Math.hypot(...products) : products[0]);
}

/** For a signal that was not chosen by looking at the score. It is tested as a map of one feature would be. */
export async function testSignal(
  signal: Vector,
  model: Model,
  test: Test,
  options: DesignOptions,
  context: RunContext,
) {
  const quietly = { signal: context.signal, threads: 1, keeping: context.keeping };
  const offset = model.test === "one-sample" ? 0 : meanOf(signal);
  const values = Array.from(signal, (value) => Float32Array.of(value - offset));
  const rows = await rowsFor({ rows: values, binary: false }, options, quietly);
  const single: Test = { ...test, methods: ["maxt"], neighbours: undefined };
  const observed = await observe(rows, model, undivided(quietly));
  const [inference] = (await infer(rows, [model], [observed], single, 1, quietly)).inferences;
  const r = signalR(options.method === "rank" ? meanSignal(rows, [0]) : signal, model);
  const error = errorOf(model, test.shuffler.structure) * unequalVarianceFactor(inference, 0);
  return { r, ci: fisherInterval(r, error), p: inference.p.maxt?.[0] ?? null };
}

export type SignalTest = Awaited<ReturnType<typeof testSignal>>;
