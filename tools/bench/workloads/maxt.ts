import { COVARIATES, type Familywise, oursOf, runCorrelate, sameThreshold } from "../correlate-job.js";
import { type Workload, within } from "../workload.js";

export default {
  description: "100 maps, a score and two covariates: 5,000 permutations of the largest |t|.",
  async run(bench) {
    const run = await runCorrelate(bench, ...COVARIATES, "--no-held-out");
    const numpy = await bench.peer<{ abs_t: Familywise }>("maxt", "numpy");
    const smith = await bench.peer<{ abs_t: Familywise }>("maxt", "numpy-smith");
    const nilearn = await bench.peer("maxt", "nilearn", { scale: 0.05 });
    const checks = [
      within("Largest |t|", Math.abs(run.result.peak.t), numpy.results.abs_t.max, 1e-4),
      sameThreshold(run.result, "maxt", smith.results.abs_t, 0.02),
    ];
    return [{ name: "maxt", ...oursOf(run), rivals: [{ ...numpy, first: 1 }, { ...smith, goal: 2 }, nilearn], checks }];
  },
} satisfies Workload;
