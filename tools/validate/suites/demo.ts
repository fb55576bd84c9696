import { type DemoResult, demo } from "@truer/sdk";
import { misses } from "../misses.js";
import { atLeast, recorded, type Suite, within } from "../suite.js";

export default {
  description: "`truer demo` over 200 seeds: a typical seed, not a chosen one, shows the effect and its overstatement.",
  async *run(validation) {
    const results: DemoResult[] = [];
    for (let seed = 0; seed < validation.count(200); seed++) {
      results.push((await demo({ seed, permutations: 199 })).result);
    }
    const mean = (value: (result: DemoResult) => number | boolean) =>
      results.reduce((sum, result) => sum + Number(value(result)), 0) / results.length;
    const error = (name: "circular" | "heldOut") => (result: DemoResult) =>
      (result[name]?.r ?? NaN) - (result.truth[name] ?? NaN);
    const covered = ({ heldOut, truth: { heldOut: r = NaN } }: DemoResult) => !misses(heldOut?.ci, r);
    yield {
      title: "The default study",
      checks: [
        atLeast(
          "Share where a planted voxel survives",
          mean(({ peak, truth }) => (peak.pFwe ?? 1) <= 0.05 && truth.peak > 0),
          0.8 - validation.tolerance(0.05),
        ),
        atLeast(
          "Share where the circular r is above its truth",
          mean((result) => error("circular")(result) > 0),
          0.95 - validation.tolerance(0.05),
        ),
        recorded("Mean error of the circular r", mean(error("circular"))),
        within("Mean error of the held-out r", mean(error("heldOut")), 0, validation.tolerance(0.04)),
        atLeast("Coverage of the held-out interval", mean(covered), 0.95 - validation.tolerance(0.05)),
      ],
    };
  },
} satisfies Suite;
