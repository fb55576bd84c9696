import { COVARIATES, type Familywise, oursOf, runCorrelate, sameThreshold } from "../correlate-job.js";
import { type Workload, within } from "../workload.js";

export default {
  description: "Cluster extent and mass at two-sided p < .001, 1,000 permutations. MRtrix gives extent alone.",
  async run(bench) {
    const run = await runCorrelate(
      bench,
      ...COVARIATES,
      "--no-held-out",
      "--correct",
      "cluster",
      "--permutations",
      "1000",
    );
    const numpy = await bench.peer<Record<"size" | "mass", Familywise>>("cluster", "numpy");
    const rivals = [
      { ...numpy, first: 1, goal: 2 },
      await bench.peer("cluster", "nilearn", { scale: 0.1 }),
      await bench.peer("cluster", "mrtrix", { scale: 0.05 }),
    ];
    const { size, mass } = numpy.results;
    const largest = (key: "size" | "mass") => Math.max(...run.result.clusters.map((cluster) => cluster[key] ?? NaN));
    const checks = [
      within("Largest extent", largest("size"), size.max, 0),
      within("Largest mass", largest("mass"), mass.max, 1e-4 * mass.max),
      sameThreshold(run.result, "cluster", size, 0.25),
      sameThreshold(run.result, "mass", mass, 0.25),
    ];
    return [{ name: "cluster", ...oursOf(run), rivals, checks }];
  },
} satisfies Workload;
