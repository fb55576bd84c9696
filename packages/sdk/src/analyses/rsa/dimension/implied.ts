// Which inversion a pair of distances calls for, if any.
import type { Interval } from "../../../stats/intervals.js";
import type { Distance } from "../descriptor.js";
import type { Model } from "../models.js";
import type { Dimension, Given, ModelFit } from "../result.js";
import { dimensionCorrelation, rootOf } from "./law.js";

type Described = Pick<Model, "kind" | "distance" | "dimensions">;

export const isSquared = (distance?: Distance): boolean => distance !== undefined && distance !== "euclidean";

export function formulaFor(model: Described, { distance, dimensions }: Given): Dimension["formula"] {
  // To give the number of dimensions is to say that undeclared distances are Euclidean.
  const sides = [distance, model.distance].map((side) => side ?? (dimensions === undefined ? undefined : "euclidean"));
  if (sides.every(isSquared)) return "root";
  return sides.every((side) => side === "euclidean") ? "closed-form" : "both";
}

export function reasonToWithhold({ kind }: Described, { method }: Given): string | undefined {
  if (method === "cosine") return "the formula is for Pearson's correlation, and a cosine is not centred";
  if (method !== "pearson") return "the formula is for Pearson's correlation, and ranks fall well below it";
  return kind === "category" ? "a category model has no normal dimension behind it" : undefined;
}

export function impliedBy(
  r: number,
  ci: Interval | null,
  model: Described,
  given: Given,
): Pick<ModelFit, "dimension" | "withheld"> {
  const withheld =
    reasonToWithhold(model, given) ?? (ci ? undefined : "r has no interval, and its root would magnify noise");
  if (withheld || !ci) return { withheld };
  const formula = formulaFor(model, given);
  const dimensions = given.dimensions ?? model.dimensions ?? 1;
  const through = (invert: (r: number) => number) => ({ r: invert(r), ci: [invert(ci[0]), invert(ci[1])] as Interval });
  const closedForm = () => through((value) => dimensionCorrelation(value, dimensions));
  if (formula === "closed-form") return { dimension: { ...closedForm(), formula, dimensions } };
  return {
    dimension: { ...through(rootOf), formula, dimensions, ...(formula === "both" && { closedForm: closedForm() }) },
  };
}
