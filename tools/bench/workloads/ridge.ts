import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { DecodeResult } from "@truer/sdk";
import { atMost, memoryLimitMb, type Workload, within } from "../workload.js";

export default {
  description: "Ridge on 400 whole patterns, nested 5 × 5 over 20 penalties; and the same with 999 permutations.",
  async run(bench) {
    const folder = await bench.inputs("ridge");
    const penalties = (await readFile(join(folder, "alphas.tsv"), "utf8")).trim().split(/\s+/).slice(1).join();
    const run = (permutations: string) =>
      bench.truer<DecodeResult>(
        "decode",
        ...["--maps", join(folder, "patterns.npy"), "--table", join(folder, "trials.tsv"), "--by-order"],
        ..."--target rating --folds fold --inner-folds 5 --no-scale --no-curves".split(" "),
        ...["--penalties", penalties, "--permutations", permutations],
      );
    const [{ result, peakMb }, tested] = [await run("0"), await run("999")];
    const numpy = await bench.peer<{ mse: number; alpha: number[] }>("ridge", "numpy");
    const { observed, predicted } = result.points;
    const error = observed.reduce((sum, value, trial) => sum + (value - predicted[trial]) ** 2, 0) / observed.length;
    const gaps = numpy.results.alpha.map((alpha, fold) =>
      Math.abs((result.penalty?.byFold[fold] ?? Number.NaN) / alpha - 1),
    );
    return [
      {
        name: "ridge",
        seconds: result.timing.computeS,
        peakMb,
        memoryLimitMb: memoryLimitMb(result.samples, result.features),
        rivals: [
          { ...(await bench.peer("ridge", "sklearn-ridgecv")), first: 2 },
          { ...(await bench.peer("ridge", "sklearn-kernel")), goal: 2 },
          { ...numpy, goal: 1 },
        ],
        checks: [
          within("Mean squared error", error, numpy.results.mse, 1e-4),
          atMost("Largest relative difference of the chosen penalties", Math.max(...gaps), 1e-4),
          atMost(
            "Time with 999 permutations over time without",
            tested.result.timing.computeS / result.timing.computeS,
            3,
          ),
        ],
      },
    ];
  },
} satisfies Workload;
