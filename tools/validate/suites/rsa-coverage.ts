import { distanceCorrelation } from "../../../packages/sdk/src/analyses/rsa/dimension/law.js";
import { confidenceBelt } from "../../../packages/sdk/src/analyses/rsa/dimension/simulated.js";
import { meanOf } from "../../../packages/sdk/src/stats/linear.js";
import { fit, matched, misses, normals, rdmOf, streamOf, times } from "../rsa/worlds.js";
import { type Check, percent, recorded, type Suite, type Validation } from "../suite.js";

/** The plain jackknife is known to miss about 8% at weak effects: its cells check that it does no worse than that. */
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
  return { conditions: misses(intervals.conditions, truthOf(rhos)), both: misses(intervals.both, truthOf(RHOS)) };
}

/** Ten people drawn from twenty, whose mean on these conditions is the truth. */
async function people(index: number) {
  const random = streamOf("people", index);
  const models = [{ name: "m", ratings: normals(24, random) }];
  const everyone = times(20, (at) => rdmOf(`p${at}`, matched(models[0].ratings, RHOS[at % RHOS.length], random)));
  const sample = times(10, (at) => ({ ...everyone[random.below(everyone.length)], name: `s${at}` }));
  return misses((await fit(sample, models)).models[0].intervals.people, (await fit(everyone, models)).models[0].r);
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
  description: "How often each RSA interval misses what it estimates.",
  async *run(v) {
    const groups = [
      ...(await v.falseAlarms("jackknife", (index) => group(index, "jackknife"))),
      ...(await v.falseAlarms("people", people)),
    ];
    yield { title: "Misses in 10 people and 24 conditions", checks: groups };
    yield { title: "Misses with two models and 40 conditions", checks: await v.falseAlarms("jackknife", regression) };
    yield {
      title: "Misses of the group, resampled",
      checks: await v.falseAlarms("bootstrap", (index) => group(index, "bootstrap")),
    };
    for (const conditions of [10, 20, 50, 100]) {
      yield {
        title: `Misses of the implied correlation, ${conditions} conditions`,
        checks: await onePerson(v, conditions),
      };
    }
  },
} satisfies Suite;
