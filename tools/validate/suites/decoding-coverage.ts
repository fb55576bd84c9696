import type { DecodeOptions, DecodeResult } from "@truer/sdk";
import { decode } from "../../../packages/sdk/src/analyses/decode/decode.js";
import { TRAPS, world } from "../../../packages/sdk/src/analyses/decode/testing/worlds.js";
import { meanOf } from "../../../packages/sdk/src/stats/linear.js";
import type { Check, Suite } from "../suite.js";

const CELLS: [keyof typeof TRAPS, number, DecodeOptions][] = [
  ["none", 0, { target: "score" }],
  ["none", 0.25, { target: "score" }],
  ["none", 0.6, { target: "score" }],
  ["none", 0.3, { target: "score", model: "lasso" }],
  ["none", 0.3, { target: "score", model: "svr" }],
  ["siblings", 0.25, { target: "score" }],
  ["drift", 0.4, { target: "score" }],
  ["people", 0.5, { target: "score" }],
  ["none", 0, { target: "group" }],
  ["none", 0.4, { target: "group", model: "lda" }],
  ["none", 0.4, { target: "group", model: "svm" }],
  ["drift", 0.6, { target: "group", model: "mean" }],
  ["people", 0.5, { target: "group" }],
];

const intervalsOf = ({ heldOut, baselines: [map] }: DecodeResult) => ({
  "held-out": { value: heldOut.r ?? heldOut.accuracy ?? Number.NaN, ci: heldOut.ci },
  "lead over the map": { value: map.difference, ci: map.differenceCi },
});

export default {
  description: "How often decode's intervals miss what the same procedure achieves on average, over all the studies.",
  async run(v) {
    const checks: Check[] = [];
    for (const [trap, strength, options] of CELLS) {
      const study = async (seed: number) => {
        const made = world({ seed, trap, strength, planted: 8, features: 48 }).study;
        const settings = { ...options, ...TRAPS[trap], permutations: 0, repeats: 5, curves: false, seed };
        return intervalsOf((await decode(made, settings, { threads: 1 })).result);
      };
      const studies: ReturnType<typeof intervalsOf>[] = [];
      for (let seed = 0; seed < v.count(1000); seed++) studies.push(await study(seed));
      const names = ["held-out", "lead over the map"] as const;
      const truths = names.map((name) => meanOf(studies.map((each) => each[name].value)));
      const missed = async (seed: number) => {
        const found = studies[seed] ?? (await study(seed));
        return Object.fromEntries(
          names.map((name, at) => [name, truths[at] < found[name].ci[0] || truths[at] > found[name].ci[1]]),
        );
      };
      const label = `${options.model ?? "ridge"} of ${options.target}, dependence ${trap}, true ${truths[0].toFixed(2)}`;
      checks.push(...(await v.falseAlarms(label, missed, {})));
    }
    return [{ title: "Misses in 40 samples of 48 features, 5 repeats", checks }];
  },
} satisfies Suite;
