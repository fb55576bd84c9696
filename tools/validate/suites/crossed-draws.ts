import { type CorrelateOptions, createStudy } from "@truer/sdk";
import { correlateOptions } from "../../../packages/sdk/src/analyses/correlate/descriptor.js";
import { crossingFor } from "../../../packages/sdk/src/analyses/correlate/inference/crossed-draws.js";
import { infer } from "../../../packages/sdk/src/analyses/correlate/inference/infer.js";
import type { NullDraws } from "../../../packages/sdk/src/analyses/correlate/inference/null-summary.js";
import { observe } from "../../../packages/sdk/src/analyses/correlate/inference/observe.js";
import { prepare } from "../../../packages/sdk/src/analyses/correlate/prepare.js";
import { resolveOptions } from "../../../packages/sdk/src/registry/options.js";
import { randomAt } from "../../../packages/sdk/src/resampling/random.js";
import { drawAt } from "../../../packages/sdk/src/resampling/shuffles.js";
import { meanOf } from "../../../packages/sdk/src/stats/linear.js";
import { gaussianFields, loadData, type MapSupply, supplyOf } from "../correlate/maps.js";
import { atLeast, type Check, recorded, type Suite, type Validation } from "../suite.js";

const DRAWS = 999;
const ONE_THREAD = { threads: 1 };

/** How many independent draws would place the 5% threshold as precisely as each of these sorted sets does. */
function worthOf(sets: Float64Array[]): number {
  const threshold = meanOf(sets.map((sorted) => sorted[Math.floor(0.95 * sorted.length)]));
  const shares = sets.map((sorted) => sorted.filter((value) => value > threshold).length / sorted.length);
  const share = meanOf(shares);
  return (share * (1 - share)) / meanOf(shares.map((each) => (each - share) ** 2));
}

/** The same maps and scores throughout, rearranged, so that every study estimates one null distribution. */
async function cell(v: Validation, supply: MapSupply, options: CorrelateOptions, skewed = false): Promise<Check[]> {
  const random = randomAt(0, `crossed: ${supply.name}`, 0);
  const maps = await supply.draw(random, supply.people);
  const columns = {
    score: maps.map(() => (skewed ? Math.exp(random.normal()) : random.normal())),
    family: maps.map((_, person) => `f${person < 40 ? person >> 1 : person}`),
    site: maps.map((_, person) => `s${(person >> 1) % 3}`),
  };
  const settings = resolveOptions(correlateOptions, {
    ...options,
    ignoreGroups: true,
    heldOut: false,
    permutations: options.permutations ?? DRAWS,
  });
  const { study, models, test } = prepare(createStudy({ maps, columns, layout: supply.layout }), settings);
  const drawn: NullDraws[] = [];
  const sides: number[] = [];
  const checks = await v.falseAlarms(
    "False alarms",
    async (index) => {
      const probes = [...drawAt({ ...test.shuffler, seed: 2 ** 31 }, 1 + index, models[0].probes)];
      const [model, seeded] = [
        { ...models[0], probes },
        { ...test, shuffler: { ...test.shuffler, seed: index } },
      ];
      const crossing = await crossingFor(study.rows, [model], seeded, ONE_THREAD);
      const maps = [await observe(study.rows, model, ONE_THREAD)];
      const { inferences, nulls } = await infer(study.rows, [model], maps, { ...seeded, crossing }, 0.05, ONE_THREAD);
      sides.push(crossing?.side ?? 0);
      if (nulls) drawn.push(nulls);
      const alarms = test.methods.map((method) => [method, inferences[0].p[method]?.some((p) => p <= 0.05)]);
      return Object.fromEntries(alarms);
    },
    { exact: ["maxt", "mass"] },
  );
  return [
    ...checks,
    recorded("Share of studies that crossed their draws", meanOf(sides.map((side) => Number(side > 0)))),
    recorded("Share with blocks of 32 by 32", meanOf(sides.map((side) => Number(side === 32)))),
    recorded("Mean draws made", meanOf(drawn.map(({ maxt }) => maxt.length))),
    // A variance from 1,000 studies has a standard error of 4.5%.
    ...test.methods.map((method) =>
      atLeast(
        `Independent draws that they are worth at p = .05, for ${method}`,
        worthOf(drawn.map((nulls) => nulls[method])),
        test.draws * (1 - v.tolerance(0.1)),
      ),
    ),
  ];
}

/** A fifth of the variance is one number for the whole map, which makes draws that share a half much more alike. */
const withGlobal = (supply: MapSupply): MapSupply => ({
  ...supply,
  async draw(random, people) {
    const maps = await supply.draw(random, people);
    return maps.map((map) => {
      const level = random.normal() / 2;
      return map.map((value) => value + level);
    });
  },
});

export default {
  description: `Crossed draws keep the false-alarm rate, and are as precise as the independent ones asked for: ${DRAWS}, unless a title says more.`,
  async *run(v) {
    const [fields, both] = [gaussianFields(28, 64), ["maxt", "cluster"] as const];
    yield { title: "Gaussian fields", checks: await cell(v, fields, { score: "score", correct: both }) };
    const clusters = await cell(v, fields, { score: "score", correct: "cluster" });
    yield { title: "Gaussian fields, clusters alone", checks: clusters };
    const blocked = { score: "score", family: "family", site: "site" };
    yield { title: "Gaussian fields, siblings and sites", checks: await cell(v, fields, blocked) };
    const mean = { oneSample: true, tail: "positive" } as const;
    yield { title: "Gaussian fields, a mean, one tail", checks: await cell(v, fields, mean) };
    yield {
      title: "Gaussian fields that share a global signal",
      checks: await cell(v, withGlobal(fields), { score: "score" }),
    };
    const many = { score: "score", permutations: 5000 };
    yield { title: "Gaussian fields, 5,000 draws", checks: await cell(v, fields, many) };
    yield {
      title: "Gaussian fields that share a global signal, 5,000 draws",
      checks: await cell(v, withGlobal(fields), many),
    };
    const stroke = await loadData(v, "soop-stroke", "lesions/*.nii.gz", "merged*.tsv", { minPeople: 20 });
    const lesions = supplyOf("soop-stroke", stroke, 100, 2);
    yield { title: "soop-stroke, a skewed score", checks: await cell(v, lesions, { score: "score" }, true) };
  },
} satisfies Suite;
