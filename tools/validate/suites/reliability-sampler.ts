import { join } from "node:path";
import type { ReliabilityResult } from "@truer/sdk";
import {
  calibrate,
  LARGEST_CHI_SQUARE,
  type Setting,
} from "../../../packages/sdk/src/analyses/reliability/testing/calibration.js";
import { withKernel } from "../../../packages/sdk/src/engine/local.js";
import { type HbmResults, hbmArguments } from "../../common/hbm.js";
import { atLeast, atMost, type Check, recorded, type Suite, truer, type Validation, within } from "../suite.js";
import { kernelWith, MISTAKES } from "./reliability/mutant.js";

const FITS = 600;
const DEFAULT: Setting = { trials: [8, 16], student: true };
const SETTINGS: Record<string, Setting> = {
  "Student noise": DEFAULT,
  "Normal noise": { trials: [8, 16], student: false },
  "Normal noise of one size": { trials: [8, 16], student: false, equalNoise: true },
  "One condition": { trials: [9], student: true },
  "Against a score": { trials: [8, 16], student: true, score: true },
};

const worstOf = (chiSquares: Map<string, number>) => [...chiSquares].reduce((a, b) => (b[1] > a[1] ? b : a));

async function againstStan(v: Validation): Promise<Check[]> {
  const trials = join(await v.inputs("hbm", { size: "large" }), "trials.tsv");
  const { hierarchical } = await truer<ReliabilityResult>(...hbmArguments(trials));
  const { results } = await v.peer<HbmResults>("hbm", "stan-mixed", { size: "large" });
  return [
    within("Posterior median of r", hierarchical?.r ?? Number.NaN, results.rho_q05_50_95[1], 0.05),
    // These data and Stan's model have a noise scale per condition. Ours has one for both, so its tails come out heavier.
    recorded("Degrees of freedom", hierarchical?.df ?? Number.NaN, `${results.nu_mean.toFixed(2)} in Stan's model`),
  ];
}

export default {
  description: "Simulation-based calibration of the hierarchical reliability model, and its agreement with Stan.",
  async *run(v) {
    const fits = Math.max(100, v.count(FITS));
    const checks: Check[] = [];
    for (const [name, setting] of Object.entries(SETTINGS)) {
      const { chiSquares, coverage } = await withKernel((kernel) => calibrate(kernel, setting, fits));
      const [parameter, chiSquare] = worstOf(chiSquares);
      checks.push(
        atMost(`${name}: largest χ² of ${chiSquares.size} quantities (${parameter})`, chiSquare, LARGEST_CHI_SQUARE),
        within(`${name}: coverage of the 90% interval of r`, coverage, 0.9, 0.04 * Math.sqrt(FITS / fits)),
      );
    }
    yield { title: `Ranks of the truth among 99 draws, in ${fits} fits`, checks };

    const caught: Check[] = [];
    for (const mistake of MISTAKES) {
      // Fewer fits could miss a mistake, so this part ignores --scale.
      const [parameter, chiSquare] = worstOf(calibrate(await kernelWith(mistake), DEFAULT, FITS).chiSquares);
      caught.push(atLeast(`${mistake.name}: largest χ² (${parameter})`, chiSquare, LARGEST_CHI_SQUARE));
    }
    yield { title: "Broken samplers must fail", checks: caught };

    const stan = await v.optional("Stan", () => againstStan(v));
    if (stan) yield { title: "Against Stan, on 28 people and 12,096 trials", checks: stan };
  },
} satisfies Suite;
