import { type ModelInput, type Rdm, type RsaOptions, rsa } from "@truer/sdk";
import { type Random, randomAt } from "../../../packages/sdk/src/resampling/random.js";

export const streamOf = (purpose: string, index: number): Random => randomAt(8, purpose, index);
export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, at) => make(at));
export const normals = (count: number, random: Random): number[] => times(count, random.normal);

/** Standard normal values that correlate with `values` at `rho`. */
export const matched = (values: number[], rho: number, random: Random): number[] =>
  values.map((value) => rho * value + Math.sqrt(1 - rho * rho) * random.normal());

/** Euclidean distances between conditions, given each dimension's values. */
export function rdmOf(name: string, ...dimensions: number[][]): Rdm {
  const values: number[] = [];
  const { length } = dimensions[0];
  for (let i = 0; i < length; i++) {
    for (let j = i + 1; j < length; j++)
      values.push(Math.sqrt(dimensions.reduce((sum, x) => sum + (x[i] - x[j]) ** 2, 0)));
  }
  return { name, values };
}

export function squaredRdmOf(name: string, ...dimensions: number[][]): Rdm {
  return { name, values: (rdmOf(name, ...dimensions).values as number[]).map((distance) => distance ** 2) };
}

export const fit = async (rdms: Rdm[], models: ModelInput[], options: RsaOptions = {}) =>
  (await rsa(rdms, { models, distance: "euclidean", permutations: 0, ...options }, { threads: 1 })).result;
