import { lessonOf } from "./models/learner.js";
import { targetAt } from "./problem.js";
import { Share } from "./share.js";

interface Candidate {
  feature: number;
  strength: number;
}

const strongest = (candidates: Candidate[], count: number) =>
  candidates.sort((a, b) => b.strength - a.strength || a.feature - b.feature).slice(0, count);

/** For each draw, the features with the largest r² in the training samples; for classes, the largest F. */
export function* strongestFeatures(given: Share, draws: number, count: number): Generator<number, Int32Array[]> {
  const { kernel, problem, split } = given;
  const share = new Share(kernel, { ...problem, scale: true }, split);
  const lines = Array.from({ length: draws }, (_, draw) => {
    const { columns, counts } = lessonOf(share, targetAt(problem, draw, share.members));
    const weighted = columns.map((column, own) => column.map((value) => value * Math.sqrt(counts[own] || 1)));
    return weighted.map((column) => share.put([column]));
  });
  const kept = lines.map((): Candidate[] => []);
  const bars = lines.map(() => -1);
  const out = kernel.reserve(8 * share.rows[0].length);
  yield* share.sweep((data, first, features) => {
    const strengths = new Float64Array(features);
    for (const [draw, columns] of lines.entries()) {
      strengths.fill(0);
      for (const column of columns) {
        kernel.featureProducts(data, features, share.side, column, out);
        const products = kernel.view(Float64Array, out, features);
        for (let j = 0; j < features; j++) strengths[j] += products[j] ** 2;
      }
      for (let j = 0; j < features; j++) {
        if (strengths[j] > bars[draw]) kept[draw].push({ feature: first + j, strength: strengths[j] });
      }
      if (kept[draw].length < 2 * count) continue;
      kept[draw] = strongest(kept[draw], count);
      bars[draw] = kept[draw][count - 1].strength;
    }
  });
  const original = ({ feature }: Candidate) => split.features?.[feature] ?? feature;
  return kept.map((candidates) => Int32Array.from(strongest(candidates, count), original).sort());
}
