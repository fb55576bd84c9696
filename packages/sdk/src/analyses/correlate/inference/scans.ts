// Passes over a whole map. Each costs more to compile than to run, so there are few, and the rest works on their lists.
import { strengthOf, type Tail } from "./test.js";

export function strongestOf(map: Float32Array, tail: Tail): number {
  let [best, most] = [0, Number.NEGATIVE_INFINITY];
  for (let feature = 0; feature < map.length; feature++) {
    const strength = strengthOf(map[feature], tail);
    if (strength <= most) continue;
    best = feature;
    most = strength;
  }
  return best;
}

/** The features of at least this strength, in order. */
export function featuresFrom(map: ArrayLike<number>, tail: Tail, least: number): number[] {
  const features: number[] = [];
  for (let feature = 0; feature < map.length; feature++) {
    if (strengthOf(map[feature], tail) >= least) features.push(feature);
  }
  return features;
}

/** The features whose value is at most this, in order. */
export const featuresUpTo = (map: ArrayLike<number>, most: number): number[] => featuresFrom(map, -1, -most);
