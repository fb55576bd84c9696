import { join } from "node:path";
import { type DecodeResult, loadStudy } from "@truer/sdk";
import { findSources } from "@truer/sdk/node";
import { memoryLimitMb, type Workload, within } from "../workload.js";

export default {
  description: "A linear SVM in a sphere of two voxels' radius around every voxel: 200 trials, 5 folds.",
  async run(bench) {
    const folder = await bench.inputs("searchlight");
    const paths = { maps: "maps.nii.gz", mask: "mask.nii.gz", table: "trials.tsv" };
    const [maps, mask, table] = await Promise.all(
      Object.values(paths).map((name) => findSources([join(folder, name)])),
    );
    const { layout } = (await loadStudy({ maps, mask, table }, { byOrder: true })).space;
    const voxelMm = layout.kind === "volume" ? Math.abs(layout.grid.affine[0][0]) : Number.NaN;
    const { result, peakMb } = await bench.truer<DecodeResult>(
      "decode",
      ...Object.entries(paths).flatMap(([flag, name]) => [`--${flag}`, join(folder, name)]),
      ..."--by-order --target label --folds fold --model svm --penalties 1 --no-scale --no-curves".split(" "),
      ...["--permutations", "0", "--searchlight", String(2 * voxelMm)],
    );
    const numpy = await bench.peer("searchlight", "numpy");
    return [
      {
        name: "searchlight",
        seconds: result.timing.computeS,
        peakMb,
        memoryLimitMb: memoryLimitMb(result.samples, result.features),
        rivals: [
          { ...(await bench.peer("searchlight", "nilearn", { scale: 0.02 })), first: 20 },
          { ...numpy, goal: 2 },
        ],
        // The peers do not centre the features, which moves their penalised intercept a little.
        checks: [within("Mean accuracy", result.searchlight?.mean ?? Number.NaN, numpy.results.mean_accuracy, 0.001)],
      },
    ];
  },
} satisfies Workload;
