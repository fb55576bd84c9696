import type { DecodeOptions, Layout } from "@truer/sdk";
import { decode } from "../../../packages/sdk/src/analyses/decode/decode.js";
import { TRAPS, world } from "../../../packages/sdk/src/analyses/decode/testing/worlds.js";
import { meanOf } from "../../../packages/sdk/src/stats/linear.js";
import { atMost, type Check, type Suite, within } from "../suite.js";

const DECODERS: Record<string, DecodeOptions> = {
  ridge: { target: "score" },
  map: { target: "score", model: "map" },
  lasso: { target: "score", model: "lasso" },
  svr: { target: "score", model: "svr" },
  "ridge on the top 4": { target: "score", select: "top:4" },
  "ridge, classes": { target: "group" },
  "map, classes": { target: "group", model: "map" },
  "lasso, classes": { target: "group", model: "lasso" },
  svm: { target: "group", model: "svm" },
  lda: { target: "group", model: "lda" },
  mean: { target: "group", model: "mean" },
};
const SMALL = { permutations: 19, repeats: 1, curves: false };
const AFFINE = [0, 1, 2, 3].map((row) => [0, 1, 2, 3].map((column) => Number(row === column)));

export default {
  description: "Every decoder on noise, also with siblings, sites, a confound, drifts or repeated people to exploit.",
  async *run(v) {
    for (const [trap, grouping] of Object.entries(TRAPS)) {
      const checks: Check[] = [];
      for (const [name, options] of Object.entries(DECODERS)) {
        const leads: number[] = [];
        const alarm = async (seed: number) => {
          const { study } = world({ seed, trap, features: 12 });
          const { heldOut, chance } = (await decode(study, { ...SMALL, ...options, ...grouping, seed }, { threads: 1 }))
            .result;
          leads.push((heldOut.r ?? heldOut.accuracy ?? Number.NaN) - chance);
          return (heldOut.p ?? 1) <= 0.05;
        };
        // Accuracies tie, which makes their test conservative.
        checks.push(
          ...(await v.falseAlarms(name, alarm, { exact: options.target === "score" && trap !== "confound" })),
        );
        const lead = [`${name}: mean lead over chance`, meanOf(leads)] as const;
        // Among ten people, the class that training has less of is the one that the test has more of.
        const canFallShort = trap === "people" && options.target === "group";
        checks.push(canFallShort ? atMost(...lead, v.tolerance(0.03)) : within(...lead, 0, v.tolerance(0.03)));
      }
      yield { title: `40 samples of 12 features, 19 draws; dependence: ${trap}`, checks };
    }

    const layout: Layout = { kind: "volume", grid: { shape: [4, 4, 3], oriented: true, affine: AFFINE } };
    const atlas = {
      name: "slices",
      labels: Int32Array.from({ length: 48 }, (_, voxel) => 1 + (voxel >> 4)),
      names: {},
    };
    const anywhere = async (seed: number) => {
      const { study } = world({ seed, trap: "drift", features: 48, layout });
      const find = async (options: DecodeOptions) =>
        (
          await decode(
            study,
            { ...SMALL, searchlight: 1, model: "map", subsamples: 0, seed, ...options },
            { threads: 1 },
          )
        ).result;
      const map = await find({ target: "score", atlas });
      const passes = async (searchlightModel: "mean" | "svm") =>
        Boolean((await find({ target: "group", searchlightModel })).searchlight?.significant);
      return {
        regions: Boolean(map.regions?.rows.some(({ pFwe }) => (pFwe ?? 1) <= 0.05)),
        "searchlight, map": Boolean(map.searchlight?.significant),
        "searchlight, mean": await passes("mean"),
        "searchlight, svm": await passes("svm"),
      };
    };
    const exact = ["regions", "searchlight, map"];
    yield { title: "Family-wise errors, with drifts", checks: await v.falseAlarms("48 voxels", anywhere, { exact }) };
  },
} satisfies Suite;
