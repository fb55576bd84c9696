import type { RunContext } from "../../context.js";
import { missingOption } from "../../registry/options.js";
import { clustsim, perAxis } from "../clustsim/clustsim.js";
import { checkVolume, MOST_VOXELS, volumeOf } from "../clustsim/search-volume.js";
import type { Claim, Finding } from "./result.js";

/** Simulates the claim's cluster threshold. A paper gives no mask, so its voxels are packed into a cube. */
export async function checkClusters(
  { k, p, voxels, tail, fwhm, neighbours, ...claim }: Claim & { k: number },
  simulation: { iterations: number; seed: number },
  context: RunContext,
): Promise<Finding["cluster"]> {
  if (p === undefined) throw missingOption("p", "The voxel threshold that formed the clusters of --k");
  if (voxels === undefined) throw missingOption("voxels", "The number of voxels in which clusters were sought");
  checkVolume(voxels, MOST_VOXELS, "--voxels", "The search", "Leave out --k, or give fewer voxels.");
  const voxel = perAxis("voxel", claim.voxel);
  const side = Math.cbrt(voxels * volumeOf(voxel));
  const [nx, ny] = voxel.map((size) => Math.max(1, Math.round(side / size)));
  const grid = [nx, ny, Math.ceil(voxels / nx / ny)];
  const mask = new Uint8Array(volumeOf(grid)).fill(1, 0, voxels);
  const options = { grid, mask, voxel, fwhm, p, tail, neighbours, k, ...simulation };
  const { alpha, alphaCi, kRequired, voxelRate, settings } = (await clustsim(options, context)).result;
  return { k, alpha, alphaCi, kRequired, voxelRate, holds: (alphaCi?.[0] ?? 0) <= settings.alpha };
}
