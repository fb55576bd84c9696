import { oursOf, runCorrelate } from "../correlate-job.js";
import { type Workload, within } from "../workload.js";

export default {
  description: "Select at one-sided p < .01, then measure: 10 repeats of 10 folds, and 1,000 permutations of it all.",
  async run(bench) {
    const run = await runCorrelate(
      bench,
      ..."--folds 10 --repeats 10 --select p:0.01 --tail positive".split(" "),
      ..."--held-out-permutations 1000 --permutations 0".split(" "),
    );
    const numpy = await bench.peer("heldout", "numpy");
    const sklearn = await bench.peer("heldout", "sklearn", { scale: 0.002 });
    // The peers use other folds and correlate the joined folds, so the estimates are near, not equal.
    const checks = [
      within("Held-out r", run.result.heldOut?.r ?? NaN, numpy.results.heldout_r, 0.05),
      within("Its p", run.result.heldOut?.p ?? NaN, numpy.results.p, 0.01),
    ];
    return [{ name: "heldout", ...oursOf(run), rivals: [{ ...numpy, first: 1, goal: 4 }, sklearn], checks }];
  },
} satisfies Workload;
