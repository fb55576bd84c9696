import { meanOf } from "../../../stats/linear.js";
import type { Pairs } from "../rdm.js";
import type { Fit } from "../result.js";
import type { Comparer } from "./comparer.js";

/** Each person against everyone, which overfits, and against the others, who are a noisy guess at the truth. */
export function noiseCeiling(comparer: Comparer, people: readonly Pairs[]): Fit["noiseCeiling"] {
  if (people.length < 2) return undefined;
  const fit = (own: Pairs, guess?: Pairs) => (guess ? comparer.compare(own, guess) : 0);
  const ones = new Float64Array(people.length).fill(1);
  const total = comparer.combine(people, ones);
  const everyone = comparer.prepare(total);
  return {
    lower: meanOf(people.map((own) => fit(own, comparer.prepare(comparer.combine([total, own], [1, -1]))))),
    upper: meanOf(people.map((own) => fit(own, everyone))),
  };
}
