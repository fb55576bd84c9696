import { audit, clustsim, plan } from "@truer/sdk";
import { type Random, randomAt } from "../../../packages/sdk/src/resampling/random.js";
import { meanOf } from "../../../packages/sdk/src/stats/linear.js";
import { misses } from "../misses.js";
import { type Check, type Suite, type Validation, within } from "../suite.js";

/** A sample correlation, from the Bartlett decomposition of its covariance matrix. */
function drawR(rho: number, n: number, random: Random): number {
  const chiSquare = (df: number) => {
    let sum = 0;
    for (let i = 0; i < df; i++) sum += random.normal() ** 2;
    return sum;
  };
  const t = rho * Math.sqrt(chiSquare(n - 1) / (1 - rho * rho)) + random.normal();
  return t / Math.sqrt(t * t + chiSquare(n - 2));
}

async function power(v: Validation): Promise<Check[]> {
  const checks: Check[] = [];
  const studies = v.count(40_000);
  for (const options of [
    { r: 0.3 },
    { r: 0.8, n: 6 },
    { r: 0.1, n: 25 },
    { r: 0.5, tests: 1000, tail: "positive" as const },
  ]) {
    const { result } = await plan(options);
    const random = randomAt(0, "plan", Number(result.n));
    const found = Array.from({ length: studies }, () => drawR(options.r, Number(result.n), random))
      .map((r) => (options.tail ? r : Math.abs(r)))
      .filter((r) => r > Number(result.thresholdR));
    const name = `r = ${options.r}, n = ${result.n}`;
    checks.push(within(`Power, ${name}`, found.length / studies, Number(result.power), v.tolerance(0.0075)));
    checks.push(within(`Type M, ${name}`, meanOf(found) / options.r, Number(result.typeM), v.tolerance(0.04)));
  }
  return checks;
}

async function audits(v: Validation): Promise<Check[]> {
  const study = async (index: number) => {
    const random = randomAt(0, "audit", index);
    const [n, voxels, ceiling] = [12, 200, Math.sqrt(0.56)];
    const atCeiling = (await audit({ r: drawR(ceiling, n, random), n, reliability: [0.8, 0.7], chosenBy: "anatomy" }))
      .result;
    const peak = Math.max(...Array.from({ length: voxels }, () => Math.abs(drawR(0, n, random))));

    return {
      "above the ceiling": Number(atCeiling.pCeiling) < 0.05,
      "peak beyond noise": Number((await audit({ r: peak, n, voxels })).result.peak?.p) < 0.05,
      "interval misses": misses(atCeiling.ci, ceiling),
    };
  };
  return v.falseAlarms("n = 12", study, { exact: ["above the ceiling", "peak beyond noise"] });
}

async function clusterIntervals(v: Validation): Promise<Check[]> {
  const box = { grid: [10, 10, 8], voxel: 3, fwhm: 6, p: 0.01, k: 8, tail: "positive" } as const;
  const truth = Number((await clustsim({ ...box, iterations: 200_000 })).result.alpha);
  return v.falseAlarms("Interval of the false-alarm rate misses", async (index) => {
    return misses((await clustsim({ ...box, iterations: 200, seed: 1 + index })).result.alphaCi, truth);
  });
}

export default {
  description: "The powers, p values and intervals of plan, audit and clustsim, against simulated studies.",
  async *run(v) {
    yield { title: "plan", checks: await power(v) };
    yield { title: "audit", checks: await audits(v) };
    yield { title: "clustsim", checks: await clusterIntervals(v) };
  },
} satisfies Suite;
