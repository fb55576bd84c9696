import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { ClustsimResult } from "@truer/sdk";
import { type Workload, within } from "../workload.js";

export default {
  description: "The largest cluster in each of many maps of smooth noise.",
  async run(bench) {
    const given = JSON.parse(await readFile(join(await bench.inputs("clustsim"), "params.json"), "utf8"));
    const flags = {
      grid: given.shape,
      voxel: given.voxel_mm,
      fwhm: given.fwhm_mm,
      p: given.p,
      iterations: given.total,
    };
    const { result, peakMb } = await bench.truer<ClustsimResult>(
      "clustsim",
      ...Object.entries({ ...flags, tail: "positive" }).map(([name, value]) => `--${name}=${value}`),
    );
    const numpy = await bench.peer("clustsim", "numpy");
    // The peer's box wraps around, so its clusters are not cut at the faces and run a few percent larger.
    const checks = [
      within("Size needed", result.kRequired, numpy.results["size_alpha_0.05"], 3),
      within("Mean largest cluster", result.thresholds[0].meanLargest, numpy.results.mean_max_size, 1.5),
    ];
    const rivals = [{ ...numpy, first: 2, goal: 4 }, await bench.peer("clustsim", "scipy", { scale: 0.1 })];
    return [{ name: "clustsim", seconds: result.timing.computeS, peakMb, rivals, checks }];
  },
} satisfies Workload;
