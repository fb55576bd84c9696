import { correlate, createStudy } from "@truer/sdk";
import { randomAt } from "../../../packages/sdk/src/resampling/random.js";
import { meanOf } from "../../../packages/sdk/src/stats/linear.js";
import { type Check, type Validation, within } from "../suite.js";
import type { MapSupply } from "./maps.js";
import type { NullDesign } from "./null-designs.js";

/** With the observed labelling that makes 100, so an exact test rejects exactly 5%. */
const DRAWS = 99;

/** Every test that `correlate` makes, on the same null studies. */
export async function nullCells(v: Validation, supply: MapSupply, name: string, design: NullDesign): Promise<Check[]> {
  const heldOutRs: number[] = [];
  const study = async (index: number) => {
    const random = randomAt(0, `${supply.name}: ${name}`, index);
    const maps = await supply.draw(random, supply.people);
    const { columns, options } = design(maps, random);
    const correct = supply.layout ? (["maxt", "cluster", "tfce", "fdr"] as const) : (["maxt", "fdr"] as const);
    // A small grid needs a lower forming threshold for clusters of more than a few sizes.
    const settings = { ...options, correct, permutations: DRAWS, clusterP: 0.01, seed: index };
    const { result } = await correlate(createStudy({ maps, columns, layout: supply.layout }), settings, { threads: 1 });
    const alarms: Record<string, boolean> = {};
    for (const { method, survivors } of [result, ...result.otherScores].flatMap((each) => each.corrections)) {
      alarms[method] ||= survivors > 0;
    }
    if (result.heldOut) {
      alarms["held-out"] = (result.heldOut.p ?? 1) <= 0.05;
      heldOutRs.push(result.heldOut.r);
    }
    if (result.global) alarms.global = (result.global.p ?? 1) <= 0.05;
    return alarms;
  };
  // Extents are whole numbers and FDR is a bound, so those two may reject less.
  const exact = ["plain", "skewed score"].includes(name) ? ["maxt", "tfce", "held-out", "global"] : [];
  const checks = await v.falseAlarms(name, study, { exact });
  return heldOutRs.length
    ? [...checks, within(`${name}: mean held-out r`, meanOf(heldOutRs), 0, v.tolerance(0.04))]
    : checks;
}
