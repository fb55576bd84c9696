// What a theory predicts, from whatever it was given as, in the order of the analysed conditions.

import type { Kernel } from "../../engine/kernel.js";
import type { Warning } from "../../errors.js";
import { inputError } from "../../errors.js";
import { checkLimit } from "../../formats/limits.js";
import { keyOf } from "../../formats/tables/cells.js";
import { centred, joined, lengthOf } from "../../stats/linear.js";
import { type Conditions, orderIn } from "./align.js";
import { pairsOf } from "./check-rdm.js";
import type { Distance } from "./descriptor.js";
import { type Pairs, pairCount, pairsFrom, type Rdm, reordered } from "./rdm.js";
import type { Given, ModelFit } from "./result.js";

type Named = { name: string; labels?: readonly string[] };

/** A theory: a matrix, or for each condition a rating, a vector of features or a category. */
export type ModelInput =
  | Rdm
  | (Named & { ratings: ArrayLike<number> })
  | (Named & { features: readonly ArrayLike<number>[] })
  | (Named & { categories: readonly (string | number)[] });

export interface Model {
  name: string;
  kind: ModelFit["kind"];
  pairs: Pairs;
  /** Absent when it was not declared. */
  distance?: Distance;
  dimensions?: number;
  categories?: string[];
}

const MOST_MODELS = 100;

function hasTwoValues(pairs: Pairs): boolean {
  const second = pairs.find((value) => value !== pairs[0]);
  return pairs.every((value) => value === pairs[0] || value === second);
}

/** Half the squared distance between unit vectors is one less their correlation. */
function halfUnit(name: string, point: Float64Array): Float64Array {
  const deviations = centred(point);
  const length = Math.SQRT2 * lengthOf(deviations);
  if (length > 0) return deviations.map((value) => value / length);
  const problem = `A condition of ${name} has the same value for every feature, so it has no correlation with the others.`;
  throw inputError("constant-pattern", name, problem, "Give --model-distance euclidean.");
}

function fromPoints(kernel: Kernel, name: string, points: Float64Array[], distance: Distance): Model {
  const dimensions = points[0].length;
  if (points.some((point) => point.length !== dimensions || !point.every(Number.isFinite))) {
    throw inputError("missing-value", name, `The model ${name} lacks a value.`, "Give every condition all its values.");
  }
  const values = joined(distance === "correlation" ? points.map((point) => halfUnit(name, point)) : points);
  const count = pairCount(points.length);
  const out = kernel.reservePairs(count);
  kernel.pointDistances(kernel.put(Float64Array, values), points.length, dimensions, distance !== "euclidean", out);
  const pairs = kernel.view(Float32Array, out, count).slice();
  return { name, kind: dimensions > 1 ? "features" : "rating", pairs, distance, dimensions };
}

function modelOf(kernel: Kernel, input: ModelInput, wanted: Conditions, given: Given, warnings: Warning[]): Model {
  const { name, labels } = input;
  if ("values" in input) {
    const matrix = pairsOf(input, "model", given, warnings);
    const pairs = reordered(matrix.pairs, orderIn(wanted, matrix, warnings));
    return { name, kind: "matrix", pairs, distance: given.modelDistance };
  }
  const inOrder = <T>(items: ArrayLike<T>) =>
    orderIn(wanted, { name, labels, conditions: items.length }, warnings).map((at) => items[at]);
  if ("categories" in input) {
    const categories = inOrder(input.categories).map(String);
    const keys = categories.map(keyOf);
    const pairs = pairsFrom(keys.length, (row, column) => Number(keys[row] !== keys[column]));
    return { name, kind: "category", pairs, categories };
  }
  const points = "ratings" in input ? inOrder(input.ratings).map((rating) => [rating]) : inOrder(input.features);
  const vectors = points.map((point) => Float64Array.from(point));
  const model = fromPoints(kernel, name, vectors, given.modelDistance ?? "euclidean");
  const isIndicator = model.kind === "rating" && hasTwoValues(model.pairs);
  return isIndicator ? { ...model, categories: vectors.map(([value]) => `${name} = ${value}`) } : model;
}

export function modelsOf(
  kernel: Kernel,
  inputs: readonly ModelInput[],
  wanted: Conditions,
  given: Given,
  warnings: Warning[],
): Model[] {
  checkLimit("--model", inputs.length, MOST_MODELS, "models");
  return inputs.map((input, at) => {
    const { name } = input;
    if (inputs.findIndex((other) => other.name === name) < at) {
      throw inputError(
        "duplicate-model",
        name,
        `Two models are called ${name}.`,
        "Give each once, under its own name.",
      );
    }
    const model = modelOf(kernel, input, wanted, given, warnings);
    if (model.pairs.every((value) => value === model.pairs[0])) {
      const problem = `The model ${name} gives every pair of conditions the same distance, so nothing can correlate with it.`;
      throw inputError("constant-model", name, problem, "Leave it out.");
    }
    return hasTwoValues(model.pairs) ? { ...model, kind: "category" } : model;
  });
}
