import { audit, type CorrelateOptions, clustsim, correlate, createStudy, loadStudy, plan, simulate } from "@truer/sdk";
import { findSources } from "@truer/sdk/node";
import * as onNoise from "../../../packages/sdk/src/analyses/replicate/on-noise.js";
import { noiseMaps, normals } from "../../../packages/sdk/src/analyses/simulate/populations.js";
import { randomAt } from "../../../packages/sdk/src/resampling/random.js";
import { atLeast, type Check, recorded, type Suite, type Validation, within } from "../suite.js";

/** Reference values from independent simulations and formulas in Python; the published ones are in the docs. */
type Expected = [name: string, value: number | null | undefined, reference: number, tolerance: number];

const exactly = (rows: Expected[]): Check[] =>
  rows.map(([name, value, reference, tolerance]) => within(name, value ?? Number.NaN, reference, tolerance));

const roughly = (v: Validation, rows: Expected[]): Check[] =>
  exactly(rows.map(([name, value, reference, tolerance]) => [name, value, reference, v.tolerance(tolerance)]));

async function planning(): Promise<Check[]> {
  const rows: Expected[] = [];
  const sizes = [
    [0.5, 0.05, 29, 30],
    [0.3, 0.05, 84, 85],
    [0.1, 0.05, 782, 783],
    [0.1, 1e-7, 3786, 3783],
  ];
  for (const [r, alpha, exact, fisher] of sizes) {
    const name = `n for r = ${r}, alpha = ${alpha}`;
    rows.push([name, (await plan({ r, alpha })).result.n, exact, 0]);
    rows.push([`${name}, by Fisher's z`, (await plan({ r, alpha, method: "fisher" })).result.n, fisher, 0]);
  }
  for (const [brain, n] of [
    [0.7, 153],
    [0.4, 270],
  ]) {
    rows.push([
      `n for r = 0.3, reliabilities 0.8 and ${brain}`,
      (await plan({ r: 0.3, reliability: [0.8, brain] })).result.n,
      n,
      0,
    ]);
  }
  for (const [r, n, power, typeS, typeM] of [
    [0.1, 25, 0.0759, 0.1016, 4.699],
    [0.3, 20, 0.2539, 0.0029, 1.825],
  ]) {
    const { result } = await plan({ r, n });
    const at = `at r = ${r}, n = ${n}`;
    rows.push([`Power ${at}`, result.power, power, 1e-3], [`Type S ${at}`, result.typeS, typeS, 1e-3]);
    rows.push([`Type M ${at}`, result.typeM, typeM, 1e-3]);
  }
  return exactly(rows);
}

async function selection(v: Validation): Promise<Check[]> {
  const run = async (name: "circular" | "weather" | "interaction") =>
    (await simulate({ name, runs: v.count(1000) })).result.values;
  const [circular, weather, interaction] = [await run("circular"), await run("weather"), await run("interaction")];
  const claim = { r: 0.9, n: 10, voxels: 10_000, p: 0.01, tail: "positive", reliability: [0.8, 0.7] } as const;
  const audited = (await audit(claim)).result;
  return [
    ...exactly([
      ["Ceiling at 0.7 and 0.8", audited.ceiling, 0.74833, 1e-5],
      ["Figure 4 by audit: mean r", audited.nullR, 0.776, 0.002],
      ["Figure 4 by audit: peak", audited.peak?.r, 0.925, 0.003],
      ["Figure 4 by audit: mean signal", audited.passing?.meanSignalR, 0.996, 0.002],
    ]),
    ...roughly(v, [
      ["Figure 4: voxels kept", circular.kept, 99.6, 1],
      ["Figure 4: mean r", circular.meanR, 0.776, 0.002],
      ["Figure 4: peak", circular.peakR, 0.925, 0.003],
      ["Figure 4: mean signal", circular.meanSignalR, 0.996, 0.002],
      ["Weather: mean r below -0.83", weather.meanR, -0.865, 0.005],
      ["Weather: lowest r", weather.peakR, -0.898, 0.005],
      ["Interaction: selecting group", interaction.selectingR, 0.905, 0.005],
      ["Interaction: other group", interaction.otherR, -0.009, 0.03],
      ["Interaction: groups differ", interaction.differs, 0.92, 0.03],
    ]),
    recorded("Weather: series kept", weather.kept ?? "", "4.9"),
  ];
}

async function appendixB(v: Validation): Promise<Check[]> {
  const thresholds = [0, 0.5, 0.75, 1, 1.25];
  const { values, rows } = (await simulate({ name: "inflation", thresholds, runs: v.count(20) })).result;
  const references = [
    [0.23, 0.5, 0.24],
    [0.097, 0.5, 0.38],
    [0.036, 0.6, 0.55],
    [0.012, 0.77, 0.75],
  ];
  return roughly(v, [
    ["Noise SD after blurring", values.noiseSd, 0.495, 0.005],
    ["Inflation at 0", rows[0].inflation, 0.63, 0.04],
    ...references.flatMap(([falseShare, inflation, ofSignal], i): Expected[] => {
      const row = rows[i + 1];
      return [
        [`False share at ${row.threshold}`, row.falseShare, falseShare, falseShare / 5],
        [`Inflation at ${row.threshold}`, row.inflation, inflation, 0.04],
        [`Inflation of signal pixels at ${row.threshold}`, row.signalInflation, ofSignal, 0.04],
      ];
    }),
  ]);
}

async function splitting(v: Validation): Promise<Check[]> {
  const { rows } = (await simulate({ name: "split-runs", runs: v.count(300) })).result;
  const [perVoxel, meanSignal] = [
    [0, 0.12, 0.24, 0.43],
    [-0.01, 0.35, 0.6, 0.83],
  ];
  // Three standard errors of a mean of 300, rounded up for the references' own error.
  return roughly(
    v,
    rows.flatMap((row, i): Expected[] => [
      [`Stable share ${row.stability}: other run, per voxel`, row.voxelR, perVoxel[i], 0.02],
      [`Stable share ${row.stability}: other run, mean signal`, row.meanSignalR, meanSignal[i], 0.05],
      [`Stable share ${row.stability}: held-out people`, row.heldOutR, 0, 0.05],
    ]),
  );
}

async function clusters(v: Validation): Promise<Check[]> {
  const shared = { voxel: [3.125, 3.125, 4], fwhm: 8, p: 0.005, k: 10, iterations: Math.max(100, v.count(10_000)) };
  const grid = [64, 64, 19];
  const whole = (await clustsim({ ...shared, grid, tail: "positive", neighbours: ["6", "18", "26"] })).result;
  const twoSided = (await clustsim({ ...shared, grid })).result;
  const small = (await clustsim({ ...shared, grid: [22, 25, 14], tail: "positive" })).result;
  return [
    atLeast("64 × 64 × 19: false alarms at 10 voxels", whole.alpha ?? 0, 0.99),
    ...roughly(v, [
      ["False alarms per voxel", whole.voxelRate, 0.0014, 0.0002],
      ...whole.thresholds.map(({ neighbours, kRequired }, i): Expected => {
        return [`Size needed, ${neighbours} neighbours`, kRequired, 38 + i, 2];
      }),
      ["Size needed, two-sided", twoSided.kRequired, 29, 2],
      ["7,700 voxels: false alarms at 10 voxels", small.alpha, 0.51, 0.03],
      ["7,700 voxels: size needed", small.kRequired, 23, 1],
    ]),
  ];
}

async function resampling(v: Validation): Promise<Check[]> {
  const runs = v.count(40);
  const { rows } = (await simulate({ name: "resampling-noise", runs })).result;
  const [tenth, half, whole] = [100, 500, 1000].map((n) => rows.find((row) => row.n === n) ?? {});
  const effects = (await simulate({ name: "resampling-effects", runs, power: [0.01, 0.1, 0.4, 0.99] })).result.rows;
  return [
    ...exactly([
      ["Formula: power at n = N", onNoise.apparentPowerOnNoise(0.05, 1), 0.6374, 1e-4],
      ["Formula: false positives", onNoise.falsePositiveOnNoise(0.05, 1), 0.141, 1e-4],
      ["Formula: sign errors", onNoise.signErrorOnNoise(1), 0.25, 1e-4],
      ["Formula: replication", onNoise.foundOnNoise(0.05, 1), 0.1658, 1e-4],
      ["Formula: power at N / 10, Bonferroni", onNoise.apparentPowerOnNoise(0.05 / 55_278, 0.1), 0.0005, 1e-4],
      ["Noise: power at n = 1,000", whole.apparentPower, 0.644, 0.05],
      ["Noise: variance of resampled r", whole.meanSquare, 0.002, 0.0002],
      ["Noise: false positives", whole.falsePositive, 0.141, 0.011],
      ["Noise: sign errors", whole.signError, 0.249, 0.013],
      ["Noise: inflation", whole.inflation, 0.203, 0.04],
      ["Noise: replication at n = 500", half.replication, 0.167, 0.02],
      ["Noise: power at n = 100", tenth.apparentPower, 0.115, 0.016],
      ["Noise: disjoint splits at n = 500", half.splitReplication, 0.05, 0.02],
    ]),
    ...roughly(
      v,
      [0.626, 0.666, 0.731, 0.956].map((reference, i) => {
        const { planted, apparentPower } = effects[i];
        return [`Resampled power when the truth is ${planted}`, apparentPower, reference, i < 3 ? 0.02 : 0.01];
      }),
    ),
  ];
}

async function maxT(v: Validation): Promise<Check[]> {
  const study = async (seed: number) => {
    const random = randomAt(0, "max-t", seed);
    const [own, shared] = [await noiseMaps(30, 200, random), await noiseMaps(15, 200, random)];
    const [age, traits, family] = [normals(30, random), normals(15, random), own.map((_, person) => person >> 1)];
    const alarm = async (maps: Float32Array[], score: ArrayLike<number>, design: CorrelateOptions) => {
      const options = { ...design, ignoreGroups: true, heldOut: false, permutations: 199, seed };
      const { peak } = (await correlate(createStudy({ maps, columns: { score, age, family } }), options)).result;
      return Number(peak.pFwe) <= 0.05;
    };
    const plus = (added: (person: number, feature: number) => number) =>
      own.map((map, person) => map.map((value, feature) => value + added(person, feature)));
    const [ageing, alike] = [plus((person) => age[person]), plus((person, feature) => shared[person >> 1][feature])];
    const [byAge, byFamily] = [age, family.map((each) => traits[each])].map((part) =>
      Array.from(part, (value) => value + random.normal()),
    );
    return {
      "with a covariate": await alarm(ageing, byAge, { score: "score", covariates: "age" }),
      "sibling pairs": await alarm(alike, byFamily, { score: "score", family: "family" }),
      "sign flips": await alarm(own, age, { oneSample: true }),
    };
  };
  return v.falseAlarms("n = 30", study, { exact: true });
}

async function wager(v: Validation): Promise<Check[]> {
  const find = (pattern: string) => findSources([`${v.data("wager2008-emotion-regulation")}/${pattern}`]);
  const study = await loadStudy({ maps: await find("*.img"), table: await find("participants.tsv") });
  const score = "reappraisal_success";
  const { circular, heldOut } = (await correlate(study, { score, permutations: 999 })).result;
  study.table.columns.push({ name: "fold", cells: study.ids.map((_, row) => String(row % 5)) });
  const once = (await correlate(study, { score, folds: "fold", permutations: 0 })).result.heldOut;
  return [
    ...exactly([
      ["Circular r", circular?.r, 0.771, 0.001],
      ["Its voxels", circular?.features, 209, 0],
      ["Held-out r", heldOut?.r, 0.12, 0.12],
      ["Its p", heldOut?.p, 0.25, 0.15],
      ["Held-out r of one fixed split", once?.r, 0.24383, 1e-4],
      ...[205, 378, 132, 103, 97].map(
        (voxels, i): Expected => [`Voxels in fold ${i}`, once?.featuresPerFold[i], voxels, 1],
      ),
    ]),
    recorded("Held-out interval", heldOut?.ci.map((limit) => limit.toFixed(2)).join(" to ") ?? ""),
  ];
}

export default {
  description: "The figures of Vul et al. (2009) and of Burns, Fracasso and Rousselet, from truer's own commands.",
  async *run(v) {
    yield { title: "Sample sizes", checks: await planning() };
    yield { title: "Selection on noise", checks: await selection(v) };
    yield { title: "Inflation against threshold", checks: await appendixB(v) };
    yield { title: "Splitting runs", checks: await splitting(v) };
    yield { title: "Cluster thresholds", checks: await clusters(v) };
    yield { title: "The bias of resampling", checks: await resampling(v) };
    yield { title: "False alarms of max-t", checks: await maxT(v) };
    const checks = await v.optional("wager2008", () => wager(v));
    if (checks) yield { title: "Wager et al. (2008)", checks };
  },
} satisfies Suite;
