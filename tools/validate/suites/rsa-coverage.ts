import type { RsaOptions } from "@truer/sdk";
import { distanceCorrelation } from "../../../packages/sdk/src/analyses/rsa/dimension/law.js";
import { confidenceBelt } from "../../../packages/sdk/src/analyses/rsa/dimension/simulated.js";
import { meanOf } from "../../../packages/sdk/src/stats/linear.js";
import { misses } from "../misses.js";
import { fit, matched, normals, rdmOf, squaredRdmOf, streamOf, times } from "../rsa/worlds.js";
import type { Check, Suite, Validation } from "../suite.js";

const SQUARED = { distance: "squared", modelDistance: "squared" } as const;
const resampled = (seed: number) => ({ interval: "bootstrap", bootstraps: 100, seed }) as const;

/** Above zero, the implied correlation's interval misses just when that of r does. */
async function onePerson(v: Validation, conditions: number): Promise<Check[]> {
  const belt = await confidenceBelt(conditions, false, 0, { threads: 1 });
  const checks: Check[] = [];
  for (const rho of [0, 0.3, 0.7, 0.9]) {
    const name = `${conditions} conditions at ${rho}`;
    const study = async (index: number) => {
      const random = streamOf(name, index);
      const x = normals(conditions, random);
      const models = [{ name: "m", ratings: matched(x, rho, random) }];
      const [{ r, dimension, mds }] = (await fit([rdmOf("brain", x)], models)).models;
      const squared = conditions <= 20 && (await fit([squaredRdmOf("brain", x)], models, SQUARED)).models[0];
      return {
        "closed form": misses(dimension?.ci, rho),
        ...(squared && { root: misses(squared.dimension?.ci, rho) }),
        "from r and N alone": misses(belt(r), rho),
        "MDS R²": misses(mds?.ci, rho * rho),
      };
    };
    checks.push(...(await v.falseAlarms(name, study)));
  }
  return checks;
}

/** The model matches one of five dimensions at .7. */
async function oneOfFive(index: number) {
  const random = streamOf("five dimensions", index);
  const brain = times(5, () => normals(30, random));
  const models = [{ name: "m", ratings: matched(brain[0], 0.7, random) }];
  const [{ ci, mds }] = (await fit([squaredRdmOf("brain", ...brain)], models, { ...SQUARED, mdsDimensions: 5 })).models;
  return { r: misses(ci, 0.49 / Math.sqrt(5)), "MDS R²": misses(mds?.ci, 0.49) };
}

/** These have no closed form, so the truth is the mean of many large sets of conditions. */
async function otherMethod(v: Validation, method: RsaOptions["method"]): Promise<Check[]> {
  const fitAt = async (conditions: number, index: number) => {
    const random = streamOf(`${method} ${conditions}`, index);
    const x = normals(conditions, random);
    return (await fit([rdmOf("brain", x)], [{ name: "m", ratings: matched(x, 0.6, random) }], { method })).models[0];
  };
  const large: number[] = [];
  for (let index = 0; index < v.count(100); index++) large.push((await fitAt(80, index)).r);
  return v.falseAlarms(String(method), async (index) => misses((await fitAt(20, index)).ci, meanOf(large)));
}

const STRONG = [0.5, 0.6, 0.7, 0.8, 0.9];
const WEAK = [0, 0.1, 0.2, 0.3, 0.6];

/** Each person's dimension matches the first model's at one of `all`. The second model is unrelated. */
async function group(index: number, all: number[], options: RsaOptions = {}) {
  const random = streamOf(`group ${all}`, index);
  const models = ["m", "other"].map((name) => ({ name, ratings: normals(24, random) }));
  const rhos = times(10, () => all[random.below(all.length)]);
  const rdms = rhos.map((rho, at) => rdmOf(`p${at}`, matched(models[0].ratings, rho, random)));
  const result = await fit(rdms, models, options);
  const [{ intervals, dimension, partial, weight }] = result.models;
  const [these, everyone] = [rhos, all].map((some) => meanOf(some.map((rho) => distanceCorrelation(rho))));
  const cells = Object.entries({
    r: intervals,
    partial: partial?.intervals,
    weight: weight?.intervals,
    difference: result.comparisons[0].intervals,
  }).flatMap(([name, own]) => [
    [`${name} over conditions`, misses(own?.conditions, these)],
    [`${name} over both`, misses(own?.both, everyone)],
  ]);
  const implied = dimension?.ci?.map((end) => distanceCorrelation(end)) as [number, number] | undefined;
  return { ...Object.fromEntries(cells), implied: misses(implied, everyone) };
}

/** Ten people drawn from forty, whose mean on these conditions is the truth. */
async function people(index: number, all: number[]) {
  const random = streamOf(`people ${all}`, index);
  const models = ["m", "other"].map((name) => ({ name, ratings: normals(16, random) }));
  const everyone = times(40, (at) => rdmOf(`p${at}`, matched(models[0].ratings, all[at % all.length], random)));
  const sample = times(10, (at) => ({ ...everyone[random.below(everyone.length)], name: `s${at}` }));
  const [found, truth] = [await fit(sample, models), await fit(everyone, models)];
  const [[own], [real]] = [found.models, truth.models];
  return {
    r: misses(own.intervals.people, real.r),
    partial: misses(own.partial?.intervals.people, Number(real.partial?.r)),
    weight: misses(own.weight?.intervals.people, Number(real.weight?.beta)),
    difference: misses(found.comparisons[0].intervals.people, truth.comparisons[0].difference),
  };
}

/** Squared distances of y = .6a + .3b + noise, whose correlations with those of a and b are .36 and .09. */
async function regression(index: number, options: RsaOptions = {}) {
  const random = streamOf("two models", index);
  const [a, b, noise] = times(3, () => normals(40, random));
  const y = a.map((value, at) => 0.6 * value + 0.3 * b[at] + Math.sqrt(0.55) * noise[at]);
  const models = Object.entries({ a, b }).map(([name, ratings]) => ({ name, ratings }));
  const result = await fit([squaredRdmOf("y", y)], models, { ...SQUARED, ...options });
  const [strong, weak] = result.models;
  return {
    "strong r": misses(strong.ci, 0.36),
    "weak r": misses(weak.ci, 0.09),
    "strong partial": misses(strong.partial?.ci, 0.36 / Math.sqrt(1 - 0.09 ** 2)),
    "weak partial": misses(weak.partial?.ci, 0.09 / Math.sqrt(1 - 0.36 ** 2)),
    "strong weight": misses(strong.weight?.ci, 0.36),
    "weak weight": misses(weak.weight?.ci, 0.09),
    difference: misses(result.comparisons[0].ci, 0.27),
  };
}

export default {
  description: "How often each RSA interval misses what it estimates.",
  async *run(v) {
    yield {
      title: "Misses in 10 people and 24 conditions",
      checks: [
        ...(await v.falseAlarms("strong", (index) => group(index, STRONG))),
        ...(await v.falseAlarms("weak", (index) => group(index, WEAK))),
        ...(await v.falseAlarms("strong, bootstrap", (index) => group(index, STRONG, resampled(index)))),
      ],
    };
    yield {
      title: "Misses over people, with 10 people and 16 conditions",
      checks: [
        ...(await v.falseAlarms("strong", (index) => people(index, STRONG))),
        ...(await v.falseAlarms("weak", (index) => people(index, WEAK))),
      ],
    };
    yield {
      title: "Misses in one person, with two models and 40 conditions",
      checks: [
        ...(await v.falseAlarms("jackknife", (index) => regression(index))),
        ...(await v.falseAlarms("bootstrap", (index) => regression(index, resampled(index)))),
      ],
    };
    const others = await v.falseAlarms("one of five dimensions", oneOfFive);
    for (const method of ["spearman", "kendall", "cosine"] as const) others.push(...(await otherMethod(v, method)));
    yield { title: "Misses in one person, with more dimensions or another method", checks: others };
    for (const conditions of [10, 20, 50, 100]) {
      yield {
        title: `Misses of the dimensions' correlation, ${conditions} conditions`,
        checks: await onePerson(v, conditions),
      };
    }
  },
} satisfies Suite;
