import { join } from "node:path";
import type { RsaResult } from "@truer/sdk";
import { memoryLimitMb, type Workload, within } from "../workload.js";

type Summary = { mean_rho: number; peak_rho: { value: number } };

export default {
  description: "Spearman's correlation of a model with the correlation distances of 92 conditions, in every sphere.",
  async run(bench) {
    const folder = await bench.inputs("rsa-searchlight");
    const files = Object.entries({ maps: "maps.nii.gz", mask: "mask.nii.gz", model: "model.tsv" });
    const threeVoxels = bench.size === "large" ? "6" : "12";
    const { result, peakMb } = await bench.truer<RsaResult>(
      "rsa",
      ...files.flatMap(([flag, name]) => [`--${flag}`, join(folder, name)]),
      ...["--searchlight", threeVoxels, "--method", "spearman", "--permutations", "0"],
    );
    const numpy = await bench.peer<Summary>("rsa-searchlight", "numpy");
    const toolbox = await bench.peer("rsa-searchlight", "rsatoolbox");
    const [model] = result.searchlight?.models ?? [];
    return [
      {
        name: "rsa-searchlight",
        seconds: result.timing.computeS,
        peakMb,
        memoryLimitMb: memoryLimitMb(result.conditions, result.features ?? 0),
        rivals: [
          { ...toolbox, first: 5 },
          { ...numpy, goal: 2 },
        ],
        checks: [
          within("Mean correlation", model.meanR, numpy.results.mean_rho, 1e-6),
          within("Peak correlation", model.peak.r, numpy.results.peak_rho.value, 1e-5),
        ],
      },
    ];
  },
} satisfies Workload;
