import { reliability } from "@truer/sdk";
import { simulateTrials } from "../../../packages/sdk/src/analyses/reliability/testing/simulate.js";
import { randomAt } from "../../../packages/sdk/src/resampling/random.js";
import { atMost, THREADS, type Workload, within } from "../workload.js";

export async function fitParcels(parcels: number) {
  const simulate = (parcel: number) => {
    const world = {
      people: 28,
      trials: [108, 108],
      r: 0.7,
      noiseRatio: 3 + (parcel % 13),
      df: 4 + (parcel % 7),
      noiseSpread: 0.25,
    };
    return simulateTrials(world, randomAt(0, "parcel", parcel));
  };
  const regions = Array.from({ length: parcels }, (_, parcel) => ({
    name: `parcel ${parcel + 1}`,
    values: Float32Array.from(simulate(parcel).regions[0].values),
  }));
  const { result } = await reliability({ ...simulate(0), regions }, {}, { threads: THREADS });
  return {
    seconds: result.timing.computeS,
    converged: result.regions?.filter(({ hierarchical }) => hierarchical?.converged).length,
  };
}

export default {
  description: "The hierarchical reliability model in 400 parcels, of 28 people with 432 trials each.",
  async run(bench) {
    const parcels = bench.size === "large" ? 400 : 20;
    const { result, peakMb } = await bench.fresh<Awaited<ReturnType<typeof fitParcels>>>(
      import.meta.url,
      "fitParcels",
      parcels,
    );
    const checks = [
      within("Parcels that converged", result.converged ?? 0, parcels, 0),
      atMost("Minutes", result.seconds / 60, 5),
    ];
    return [{ name: "hbm-parcels", seconds: result.seconds, peakMb, rivals: [], checks }];
  },
} satisfies Workload;
