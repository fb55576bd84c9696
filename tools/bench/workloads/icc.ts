import { join } from "node:path";
import type { ReliabilityResult } from "@truer/sdk";
import { memoryLimitMb, type Workload, within } from "../workload.js";

type Means = Record<"icc21" | "icc31", { mean: number }>;

export default {
  description: "ICC(2,1) and ICC(3,1) at every voxel of 50 people's test and retest maps, reading included.",
  async run(bench) {
    const folder = await bench.inputs("icc");
    const files = ["test", "retest", "mask"].flatMap((name) => [`--${name}`, join(folder, `${name}.nii.gz`)]);
    const { result, peakMb } = await bench.truer<ReliabilityResult>("reliability", ...files, "--by-order");
    const withReading = async (name: string, scale?: number) => {
      const run = await bench.peer<Means>("icc", name, { scale });
      return { ...run, seconds: run.seconds + run.readS };
    };
    const numpy = await withReading("numpy");
    const { agreement = Number.NaN, consistency = Number.NaN } = result.maps?.mean ?? {};
    return [
      {
        name: "icc",
        seconds: result.timing.readS + result.timing.computeS,
        peakMb,
        memoryLimitMb: memoryLimitMb(2 * result.subjects, result.features ?? 0),
        rivals: [{ ...numpy, first: 1, goal: 2 }, await withReading("pingouin", 0.003)],
        checks: [
          within("Mean ICC(2,1)", agreement, numpy.results.icc21.mean, 1e-5),
          within("Mean ICC(3,1)", consistency, numpy.results.icc31.mean, 1e-5),
        ],
      },
    ];
  },
} satisfies Workload;
