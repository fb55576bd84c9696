import { COVARIATES, type Familywise, oursOf, runCorrelate, sameThreshold } from "../correlate-job.js";
import { type Workload, within } from "../workload.js";

export default {
  description: "Two-sided TFCE with E = 0.5 and H = 2, 1,000 permutations.",
  async run(bench) {
    const run = await runCorrelate(
      bench,
      ...COVARIATES,
      "--no-held-out",
      "--correct",
      "tfce",
      "--permutations",
      "1000",
    );
    const numba = await bench.peer<{ tfce: Familywise }>("tfce", "numba");
    const rivals = [
      { ...numba, first: 2, goal: 4 },
      await bench.peer("tfce", "mrtrix", { scale: 0.04 }),
      await bench.peer("tfce", "nilearn", { scale: 0.02 }),
    ];
    const { tfce } = numba.results;
    const checks = [
      sameThreshold(run.result, "tfce", tfce, 0.1),
      within("Voxels that survive", run.result.corrections[0].survivors, tfce.voxels_05, 0.1 * tfce.voxels_05),
    ];
    return [{ name: "tfce", ...oursOf(run), rivals, checks }];
  },
} satisfies Workload;
