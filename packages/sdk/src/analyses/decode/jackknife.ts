// The uncertainty of pooled answers, from leaving out each of the units that are independent.
import { countsOf } from "../../collections.js";
import { criticalT } from "../../stats/distributions.js";
import { type Interval, Z_95 } from "../../stats/intervals.js";
import { meanOf, type Vector } from "../../stats/linear.js";
import type { Grouping } from "./design/grouping.js";
import { performanceOf, sumOf } from "./tally.js";

export interface Jackknife {
  value: number;
  /** The value with each unit left out. */
  without: number[];
}

export function jackknifeOf(byUnit: Vector[], classes: number): Jackknife {
  const total = sumOf(byUnit);
  const less = (own: Vector) => total.map((sum, at) => sum - own[at]);
  return { value: performanceOf(total, classes), without: byUnit.map((own) => performanceOf(less(own), classes)) };
}

/** The standard error, widened to what Student's t asks of so few units. */
export function jackknifeError(without: number[]): number {
  const [mean, df] = [meanOf(without), without.length - 1];
  return (Math.sqrt(df * meanOf(without.map((value) => (value - mean) ** 2))) * criticalT(df)) / Z_95;
}

/** Samples that share one target are worth no more than one. */
export const independentCount = ({ scheme, unit, structure }: Grouping): number =>
  scheme === "groups" && unit !== "run" ? structure.units.length : structure.people;

/** How many independent samples of even classes would measure a balanced accuracy as well. */
export function balancedCount(target: Vector, grouping: Grouping): number {
  const counts = countsOf(target);
  const inverses = [...counts.values()].map((count) => 1 / count);
  return (counts.size / meanOf(inverses)) * (independentCount(grouping) / target.length);
}

/** Wilson's interval, for as many samples as the jackknife's error implies but at most `most`. */
export function accuracyInterval({ value, without }: Jackknife, most: number, stretch = 1): Interval {
  const [error, spread] = [jackknifeError(without), value * (1 - value)];
  const pull = (Z_95 * stretch) ** 2 / (error > 1e-9 && spread > 0 ? Math.min(most, spread / error ** 2) : most);
  const half = Math.sqrt(pull * spread + pull ** 2 / 4);
  return [Math.max(0, (value + pull / 2 - half) / (1 + pull)), Math.min(1, (value + pull / 2 + half) / (1 + pull))];
}
