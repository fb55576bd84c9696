import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { ReplicateResult } from "@truer/sdk";
import { atMost, memoryLimitMb, type Workload } from "../workload.js";

export default {
  description: "Every edge's correlation with a score in 100 resamples at each of 16 sizes.",
  async run(bench) {
    const folder = await bench.inputs("bwas");
    const sizes = (await readFile(join(folder, "sizes.tsv"), "utf8")).match(/\d+/g) ?? [];
    const run = (...flags: string[]) =>
      bench.truer<ReplicateResult>(
        "replicate",
        ...["--maps", join(folder, "edges.npy"), "--table", join(folder, "behaviour.tsv"), "--by-order"],
        ...["--score", "score", "--sizes", sizes.join(), ...flags],
      );
    // The peers draw no pairs of samples and no shuffles. They also stop at the correlations, before any error rate.
    const { result, peakMb } = await run("--no-splits", "--permutations", "0");
    const whole = await run();
    const numpy = await bench.peer<{ mean_sd_r: number[] }>("bwas", "numpy");
    const plain = await bench.peer("bwas", "numpy-plain", { scale: 0.03 });
    const gaps = result.curves.map(({ spread }, size) => Math.abs(Number(spread) / numpy.results.mean_sd_r[size] - 1));
    const limit = memoryLimitMb(result.subjects, result.features);
    return [
      {
        name: "bwas",
        seconds: result.timing.computeS,
        peakMb,
        memoryLimitMb: limit,
        rivals: [{ ...numpy, first: 1, goal: 2 }, plain],
        // The draws differ, and features that share a factor share the luck of the draw.
        checks: [atMost("Largest relative gap in the SD of r", Math.max(...gaps), 0.03)],
      },
      {
        name: "bwas with splits and intervals",
        seconds: whole.result.timing.computeS,
        peakMb: whole.peakMb,
        memoryLimitMb: limit,
        rivals: [numpy],
        checks: [],
      },
    ];
  },
} satisfies Workload;
