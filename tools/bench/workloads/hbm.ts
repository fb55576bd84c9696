import { join } from "node:path";
import type { ReliabilityResult } from "@truer/sdk";
import { type HbmResults, hbmArguments } from "../../common/hbm.js";
import { atMost, recorded, type Workload, within } from "../workload.js";

/** Effective draws differ between samplers, so each is charged its time for this many. */
const EFFECTIVE_DRAWS = 1000;

export default {
  description:
    "The hierarchical reliability model: seconds for 1,000 effective draws of the correlation, warm-up included.",
  async run(bench) {
    const ours = await bench.truer<ReliabilityResult>(...hbmArguments(join(await bench.inputs("hbm"), "trials.tsv")));
    const { hierarchical, timing } = ours.result;
    const perSecond = (hierarchical?.ess ?? 0) / timing.computeS;
    const peer = async (name: string) => {
      const run = await bench.peer<HbmResults>("hbm", name);
      return { ...run, seconds: EFFECTIVE_DRAWS / run.results.ess_per_s };
    };
    const [numpyro, stan] = [await peer("numpyro-mixed"), await peer("stan-mixed")];
    return [
      {
        name: "hbm",
        seconds: EFFECTIVE_DRAWS / perSecond,
        peakMb: ours.peakMb,
        rivals: [{ ...numpyro, first: 1, goal: 3 }, stan],
        checks: [
          within(
            "Posterior median, against Stan's",
            hierarchical?.r ?? Number.NaN,
            stan.results.rho_q05_50_95[1],
            0.05,
          ),
          atMost("R-hat", hierarchical?.rhat ?? Number.NaN, 1.01),
          recorded("Effective draws a second", perSecond),
        ],
      },
    ];
  },
} satisfies Workload;
