import { createStudy, type Layout, rsa } from "@truer/sdk";
import { distanceCorrelation } from "../../../packages/sdk/src/analyses/rsa/dimension/law.js";
import { confidenceBelt } from "../../../packages/sdk/src/analyses/rsa/dimension/simulated.js";
import { meanOf } from "../../../packages/sdk/src/stats/linear.js";
import { fit, matched, misses, normals, rdmOf, streamOf, times } from "../rsa/worlds.js";
import { type Check, percent, recorded, type Suite, type Validation } from "../suite.js";

const rejects = (p: number | null | undefined) => Number(p ?? 0) <= 0.05;
const permutations = 99;

/** The data follow `known`, and have nothing to do with `unrelated`. */
async function nullModels(index: number) {
  const random = streamOf("null models", index);
  const [known, unrelated] = times(2, () => normals(20, random));
  const brain = rdmOf("brain", matched(known, 0.7, random), normals(20, random));
  const models = Object.entries({ known, unrelated }).map(([name, ratings]) => ({ name, ratings }));
  const [, alone] = (await fit([brain], models, { permutations, seed: index })).models;
  const twins = times(2, (at) => ({ name: `twin ${at}`, ratings: matched(known, 0.8, random) }));
  const { comparisons } = await fit([brain], twins);
  return {
    Mantel: rejects(alone.p),
    MDS: rejects(alone.mds?.p),
    partial: rejects(alone.partial?.p),
    "equal models": rejects(comparisons[0].p),
  };
}

const layout: Layout = {
  kind: "volume",
  grid: { shape: [5, 4, 3], oriented: true, affine: times(4, (i) => times(4, (j) => Number(i === j))) },
};

async function nullMaps(index: number) {
  const random = streamOf("null maps", index);
  const studyOf = (people: number) => {
    const columns = {
      condition: times(8 * people, (row) => row % 8),
      subject: times(8 * people, (row) => Math.floor(row / 8)),
    };
    return createStudy({ maps: times(8 * people, () => normals(60, random)), columns, layout });
  };
  const options = { models: [{ name: "m", ratings: normals(8, random) }], permutations, seed: index };
  const peakP = async (people: number) =>
    (await rsa(studyOf(people), { ...options, searchlight: 1.5 })).result.searchlight?.models[0].peak.pFwe;
  const atlas = { name: "thirds", labels: Int32Array.from(times(60, (at) => 1 + (at % 3))), names: {} };
  const { regions = [] } = (await rsa(studyOf(8), { ...options, atlas })).result;
  return {
    "searchlight, one person": rejects(await peakP(1)),
    "searchlight, 8 people": rejects(await peakP(8)),
    "any of 3 regions": regions.some(({ models }) => rejects(models[0].pFwe)),
    "sign flips over people": rejects(regions[0].models[0].pPeople),
  };
}

/** The plain jackknife falls a little short at weak effects, so its misses are recorded and held to 10%. */
async function onePerson(v: Validation, conditions: number): Promise<Check[]> {
  const belt = await confidenceBelt(conditions, false, 0, { threads: 1 });
  const checks: Check[] = [];
  for (const rho of [0, 0.3, 0.7, 0.9]) {
    const jackknife: number[] = [];
    const name = `${conditions} conditions at ${rho}`;
    const study = async (index: number) => {
      const random = streamOf(name, index);
      const x = normals(conditions, random);
      const [{ r, dimension }] = (await fit([rdmOf("brain", x)], [{ name: "m", ratings: matched(x, rho, random) }]))
        .models;
      jackknife.push(Number(misses(dimension?.ci, rho)));
      return { "from r and N alone": misses(belt(r), rho) };
    };
    checks.push(...(await v.falseAlarms(name, study)));
    const missed = meanOf(jackknife);
    checks.push({
      ...recorded(`${name}: jackknife`, percent(missed), "at most 10%"),
      pass: missed <= 0.08 + v.tolerance(0.02),
    });
  }
  return checks;
}

const RHOS = [0.5, 0.6, 0.7, 0.8, 0.9];

/** Each person's dimension matches the model's at one of RHOS. */
async function group(index: number, interval: "jackknife" | "bootstrap") {
  const random = streamOf("group", index);
  const ratings = normals(24, random);
  const rhos = times(10, () => RHOS[random.below(RHOS.length)]);
  const rdms = rhos.map((rho, at) => rdmOf(`p${at}`, matched(ratings, rho, random)));
  const options = { interval, bootstraps: 200, seed: index };
  const [{ intervals }] = (await fit(rdms, [{ name: "m", ratings }], options)).models;
  const truthOf = (all: number[]) => meanOf(all.map((rho) => distanceCorrelation(rho)));
  const overConditions = {
    conditions: misses(intervals.conditions, truthOf(rhos)),
    both: misses(intervals.both, truthOf(RHOS)),
  };
  if (interval === "bootstrap") return overConditions;
  const others = times(200, (at) => rdmOf(`p${at}`, matched(ratings, RHOS[at % RHOS.length], random)));
  const [{ r }] = (await fit(others, [{ name: "m", ratings }])).models;
  return { ...overConditions, people: misses(intervals.people, r) };
}

/** Squared distances of y = .6a + .3b + noise, whose correlations with those of a and b are .36 and .09. */
async function regression(index: number) {
  const random = streamOf("regression", index);
  const [a, b, noise] = times(3, () => normals(40, random));
  const y = a.map((value, at) => 0.6 * value + 0.3 * b[at] + Math.sqrt(0.55) * noise[at]);
  const values = Array.from(rdmOf("", y).values as number[], (distance) => distance ** 2);
  const models = [
    { name: "a", ratings: a },
    { name: "b", ratings: b },
  ];
  const result = await fit([{ name: "y", values }], models, { distance: "squared", modelDistance: "squared" });
  const [{ partial, weight }] = result.models;
  return {
    partial: misses(partial?.ci, 0.36 / Math.sqrt(1 - 0.09 ** 2)),
    weight: misses(weight?.ci, 0.36),
    difference: misses(result.comparisons[0].ci, 0.27),
  };
}

export default {
  description: "The error rate of each RSA test, and how often each interval misses.",
  async *run(v) {
    const tests = [
      ...(await v.falseAlarms("20 conditions", nullModels, { exact: ["Mantel", "MDS"] })),
      ...(await v.falseAlarms("Noise", nullMaps, { exact: true })),
    ];
    yield { title: "False alarms", checks: tests };
    const groups = [];
    for (const interval of ["jackknife", "bootstrap"] as const)
      groups.push(...(await v.falseAlarms(interval, (index) => group(index, interval))));
    yield { title: "Misses in 10 people and 24 conditions", checks: groups };
    yield { title: "Misses with two models and 40 conditions", checks: await v.falseAlarms("jackknife", regression) };
    for (const conditions of [10, 20, 50, 100]) {
      yield {
        title: `Misses of the implied correlation, ${conditions} conditions`,
        checks: await onePerson(v, conditions),
      };
    }
  },
} satisfies Suite;
