import { reliabilityOfPatterns } from "@truer/sdk";
import { intraclass } from "../../../packages/sdk/src/analyses/reliability/icc.js";
import { drawPatterns, TRUE_R } from "../../../packages/sdk/src/analyses/reliability/patterns/testing/patterns.js";
import { withKernel } from "../../../packages/sdk/src/engine/local.js";
import { Discriminant, putRows } from "../../../packages/sdk/src/stats/discriminant.js";
import { dot, lengthOf, meanOf } from "../../../packages/sdk/src/stats/linear.js";
import { type Check, recorded, type Suite, type Validation, within } from "../suite.js";

const WORLD = { people: 28, runs: 6, trials: 36, features: 40 };
const WAYS = [
  "parcel mean",
  "LDA from other runs",
  "LDA from the same trials (wrong)",
  "LDA from the other session (wrong)",
];
const EXPECTED = { "With a signal": [0.1, 0.71, 0.75, 0.91], "Pure noise": [0.05, -0.01, 0.72, 0.92] };

/** The two leaks. The product has no way to commit them, so they are put together here from its discriminant. */
function leakyIccs({ patterns }: ReturnType<typeof drawPatterns>): Promise<number[]> {
  const size = WORLD.runs * WORLD.trials;
  const labels = Array.from({ length: size }, (_, trial) => trial % 2);
  return withKernel((kernel) => {
    const visits = Array.from({ length: 2 * WORLD.people }, (_, visit) => {
      const rows = putRows(kernel, patterns.slice(visit * size, (visit + 1) * size), [...patterns[0].keys()]);
      const lda = new Discriminant(kernel, rows, 2);
      lda.fit(labels, 0.25);
      const [weights, second] = [lda.weights([1, -1]), lda.meanOf(1)];
      return { weights, difference: lda.meanOf(0).map((value, i) => value - second[i]) };
    });
    return [0, 1].map((swap) => {
      const effects = visits.map(({ difference }, visit) => {
        const { weights } = visits[visit ^ swap];
        return dot(weights, difference) / lengthOf(weights);
      });
      return intraclass([0, 1].map((session) => effects.filter((_, visit) => visit % 2 === session))).consistency;
    });
  });
}

async function meanIccs(v: Validation): Promise<Check[]> {
  const checks: Check[] = [];
  for (const [world, expected] of Object.entries(EXPECTED)) {
    const found: number[][] = [];
    for (let seed = 0; seed < v.count(120); seed++) {
      const study = drawPatterns({ ...WORLD, signal: Number(world !== "Pure noise"), seed });
      const { comparison } = (await reliabilityOfPatterns(study, { hierarchical: false })).result;
      const honest = [comparison?.mean, comparison?.lda].map(
        (measures) => measures?.[0].icc?.consistency ?? Number.NaN,
      );
      found.push([...honest, ...(await leakyIccs(study))]);
    }
    for (const [at, way] of WAYS.entries()) {
      checks.push(within(`${world}: ${way}`, meanOf(found.map((each) => each[at])), expected[at], v.tolerance(0.07)));
    }
  }
  return checks;
}

const INTERVAL_WORLDS = {
  "Pure noise, 3 runs of 24": { runs: 3, trials: 24, signal: 0 },
  "A signal, 3 runs of 24": { runs: 3, trials: 24, signal: 1 },
  "A signal, 6 runs of 36": { signal: 1 },
};

/** Scores of one session share weights, which matters most when the weights are poor. */
async function intervals(v: Validation): Promise<Check[]> {
  const checks: Check[] = [];
  for (const [name, world] of Object.entries(INTERVAL_WORLDS)) {
    const truth = world.signal * TRUE_R;
    const misses = (ci?: number[] | null) => Boolean(ci && (ci[0] > truth || ci[1] < truth));
    const medians: number[] = [];
    const study = async (seed: number): Promise<Record<string, boolean>> => {
      const trials = drawPatterns({ ...WORLD, ...world, seed: 1000 + seed });
      const { result } = await reliabilityOfPatterns(trials, { noise: "normal", draws: 400 }, { threads: 1 });
      const { icc, hierarchical } = result.comparison?.lda[0] ?? {};
      if (hierarchical?.r != null) medians.push(hierarchical.r);
      return { model: misses(hierarchical?.ci), ...(truth ? {} : { ICC: misses(icc?.consistencyCi) }) };
    };
    checks.push(...(await v.falseAlarms(`${name}: misses ${truth}`, study)));
    checks.push(recorded(`${name}: the model's mean estimate`, meanOf(medians)));
  }
  return checks;
}

export default {
  description: "Parcel means against LDA scores, the two leaks that would flatter the latter, and its intervals.",
  async *run(v) {
    yield { title: "Mean ICC of 28 people, 40 features and 6 runs of 36 trials", checks: await meanIccs(v) };
    yield { title: "95% intervals of the LDA score's reliability", checks: await intervals(v) };
  },
} satisfies Suite;
