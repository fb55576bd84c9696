// `truer correlate` on the inputs that the maxt, heldout, cluster and tfce workloads share.
import { join } from "node:path";
import type { CorrelateResult } from "@truer/sdk";
import { type Check, within } from "../common/checks.js";
import type { Workbench } from "../common/workbench.js";
import { type Bench, type Measured, memoryLimitMb } from "./workload.js";

export const COVARIATES = ["--covariates", "age,motion"];

export async function correlateArguments(workbench: Workbench): Promise<string[]> {
  const folder = await workbench.inputs("maxt");
  const files = Object.entries({ maps: "maps.nii.gz", mask: "mask.nii.gz", table: "design.tsv" });
  const inputs = files.flatMap(([flag, name]) => [`--${flag}`, join(folder, name)]);
  return ["correlate", ...inputs, "--by-order", "--score", "score"];
}

export const runCorrelate = async (bench: Bench, ...flags: string[]) =>
  bench.truer<CorrelateResult>(...(await correlateArguments(bench)), ...flags);

/** Our side of a row: the time of the analysis alone, and the memory of the whole process. */
export const oursOf = ({ result, peakMb }: Measured<CorrelateResult>) => ({
  seconds: result.timing.computeS,
  peakMb,
  memoryLimitMb: memoryLimitMb(result.subjects, result.features),
});

/** What the peers print about a corrected statistic. */
export interface Familywise {
  max: number;
  critical_05: number;
  voxels_05: number;
}

/** Each tool makes its own draws, so thresholds agree only to Monte Carlo error: `share` of the peer's. */
export function sameThreshold(result: CorrelateResult, method: string, peer: Familywise, share: number): Check {
  const ours = result.corrections.find((each) => each.method === method)?.critical ?? NaN;
  return within(`5% threshold, ${method}`, ours, peer.critical_05, share * peer.critical_05);
}
