import { type CorrelateOptions, correlate, createStudy } from "@truer/sdk";
import { randomAt } from "../../../packages/sdk/src/resampling/random.js";
import { misses } from "../misses.js";
import type { Suite } from "../suite.js";

// Features of variance 1. The first 15 of 300 load .7 on a factor that follows the score, and all share a global one.
const [FEATURES, SIGNAL, LOADING, GLOBAL] = [300, 15, 0.7, 0.5];
const ownOf = (feature: number) => Math.sqrt(1 - GLOBAL ** 2 - (feature < SIGNAL ? LOADING ** 2 : 0));

/** The correlation of a region's sum with the factor. */
function factorShare(features: Int32Array): number {
  let [loading, global, own] = [0, 0, 0];
  for (const feature of features) {
    loading += feature < SIGNAL ? LOADING : 0;
    global += GLOBAL;
    own += ownOf(feature) ** 2;
  }
  return loading / Math.sqrt(loading ** 2 + global ** 2 + own);
}

interface Cell {
  people: number;
  /** The factor's correlation with the score. */
  link: number;
  design?: "two groups" | "one sample" | "siblings";
}

const cells: Cell[] = [
  ...[20, 100].flatMap((people) => [0, 0.35, 0.8].map((link) => ({ people, link }))),
  ...(["two groups", "one sample", "siblings"] as const).map((design) => ({ people: 40, link: 0.6, design })),
];

async function studyOf({ people, link, design }: Cell, name: string, index: number) {
  const random = randomAt(0, `coverage: ${name}`, index);
  let last: number[] = [];
  const sources = Array.from({ length: people }, (_, person) => {
    const fresh = Array.from({ length: FEATURES + 3 }, () => random.normal());
    last = design === "siblings" && person % 2 ? fresh.map((value, j) => 0.6 * last[j] + 0.8 * value) : fresh;
    return last;
  });
  // Each score has a mean square of 1, so that one formula gives every truth.
  const score = sources.map((values, person) =>
    design === "one sample" ? 1 : design === "two groups" ? 2 * (person % 2) - 1 : values[FEATURES],
  );
  const maps = sources.map((values, person) => {
    const factor = link * score[person] + Math.sqrt(1 - link ** 2) * values[FEATURES + 1];
    return values
      .slice(0, FEATURES)
      .map((value, v) => ownOf(v) * value + GLOBAL * values[FEATURES + 2] + (v < SIGNAL ? LOADING * factor : 0));
  });
  const roi = { name: "fixed", features: Int32Array.of(0, 1, 2, 20) };
  const options: CorrelateOptions = {
    ...(design === "one sample" ? { oneSample: true } : { score: "score" }),
    family: design === "siblings" ? "family" : undefined,
    ignoreGroups: true,
    heldOut: false,
    roi,
    permutations: 0,
    seed: index,
  };
  const columns = { score, family: score.map((_, person) => person >> 1) };
  const { result } = await correlate(createStudy({ maps, columns }), options, { threads: 1 });
  const truthOf = (features: Int32Array) => link * factorShare(features);
  return {
    "fixed region": misses(result.roi?.ci, truthOf(roi.features)),
    "global mean": misses(result.global?.ci, truthOf(Int32Array.from({ length: FEATURES }, (_, v) => v))),
    "bound on the strongest effect": (result.peakBound ?? 0) < link * LOADING,
  };
}

export default {
  description: "How often correlate's fixed-region intervals, which apply shares, and its bound miss their truth.",
  async *run(v) {
    for (const cell of cells) {
      const name = [`n = ${cell.people}`, `link ${cell.link}`, cell.design].filter(Boolean).join(", ");
      yield { title: `Misses: ${name}`, checks: await v.falseAlarms(name, (index) => studyOf(cell, name, index)) };
    }
  },
} satisfies Suite;
