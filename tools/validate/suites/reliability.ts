import { intraclass, type ReliabilityOptions, type ReliabilityResult, reliability, type Trials } from "@truer/sdk";
import {
  simulateTrials,
  trueReliability,
  type World,
} from "../../../packages/sdk/src/analyses/reliability/testing/simulate.js";
import { randomAt } from "../../../packages/sdk/src/resampling/random.js";
import { meanOf } from "../../../packages/sdk/src/stats/linear.js";
import { misses } from "../misses.js";
import { type Check, recorded, type Suite, type Validation, within } from "../suite.js";

/** Short chains, which are lengthened wherever they need it. */
const QUICK: ReliabilityOptions = { chains: 2, draws: 750 };

const fit = async (trials: Trials, options: ReliabilityOptions) =>
  (await reliability(trials, options, { threads: 1 })).result;

/** Scores of variance 1. The last session is shifted by `shift` in everyone. */
function iccCoverage(v: Validation, people: number, sessions: number, r: number, shift: number): Promise<Check[]> {
  const name = `${people} people, ${sessions} sessions, ICC ${r}${shift ? `, shift ${shift}` : ""}`;
  return v.falseAlarms(name, async (index) => {
    const random = randomAt(0, name, index);
    const traits = Array.from({ length: people }, () => Math.sqrt(r) * random.normal());
    const columns = Array.from({ length: sessions }, (_, session) =>
      traits.map((trait) => trait + Math.sqrt(1 - r) * random.normal() + (session === sessions - 1 ? shift : 0)),
    );
    const icc = await intraclass(columns);
    return {
      consistency: misses(icc.consistencyCi, r),
      agreement: misses(icc.agreementCi, r / (1 + shift ** 2 / sessions)),
      "mean of the sessions": misses(icc.ofMean.consistencyCi, (sessions * r) / (1 + (sessions - 1) * r)),
      ...(!shift && { "one-way": misses(icc.oneWayCi, r) }),
    };
  });
}

function trialCoverage(v: Validation, name: string, world: World): Promise<Check[]> {
  const truth = trueReliability(world);
  const longer = trueReliability({ ...world, trials: world.trials.map((count) => 4 * count) });
  const goal = longer.icc;
  const needed = 4 * world.trials.reduce((a, b) => a + b);
  return v.falseAlarms(name, async (index) => {
    const trials = simulateTrials(world, randomAt(0, name, index));
    const { icc, hierarchical, projection, splitHalf, internalConsistency } = await fit(trials, { ...QUICK, goal });
    const ids = trials.effects.map((_, person) => person + 1);
    const score = { name: "score", ids, values: trials.effects.map(([, second]) => second) };
    const single = await fit({ ...trials, score }, { ...QUICK, sessions: ["1"] });
    const atNeeded = (curve = projection?.curve) => curve?.find((point) => point.trials === needed)?.ci;
    return {
      ICC: misses(icc?.consistencyCi, truth.icc),
      "model's r": misses(hierarchical?.ci, world.r),
      "ICC at 4 times the trials": misses(atNeeded(), longer.icc),
      "trials needed": misses(
        projection?.trialsNeededRange.map((count) => count ?? Infinity),
        needed,
      ),
      "split-half": misses(splitHalf?.ci, truth.consistency),
      "internal consistency": misses(internalConsistency?.ci, truth.consistency),
      "the same at 4 times the trials": misses(atNeeded(single.projection?.curve), longer.consistency),
      "r with a score": misses(single.score?.observed.ci, world.r * Math.sqrt(truth.consistency)),
      "the same without trial noise": misses(single.score?.hierarchical?.ci, world.r),
    };
  });
}

/** With 28 people and 216 trials a session. The expected means come from an independent prototype's 300 studies. */
async function attenuation(v: Validation, r: number, noiseRatio: number, median: number, width: number) {
  const world = { people: 28, trials: [108, 108], r, noiseRatio };
  const name = `r ${r}, noise ratio ${noiseRatio}`;
  const results: ReliabilityResult[] = [];
  for (let index = 0; index < v.count(300); index++)
    results.push(await fit(simulateTrials(world, randomAt(0, name, index)), { ...QUICK, noise: "normal" }));
  const mean = (read: (result: ReliabilityResult) => number | null | undefined) =>
    meanOf(results.map((result) => read(result) ?? Number.NaN));
  return [
    within(
      `${name}: mean ICC`,
      mean(({ icc }) => icc?.consistency),
      trueReliability(world).icc,
      v.tolerance(0.04),
    ),
    within(
      `${name}: mean posterior median`,
      mean(({ hierarchical }) => hierarchical?.r),
      median,
      v.tolerance(0.06),
    ),
    within(
      `${name}: mean width`,
      mean(({ hierarchical: h }) => h?.ci && h.ci[1] - h.ci[0]),
      width,
      v.tolerance(0.07),
    ),
    recorded(
      `${name}: coverage`,
      mean(({ hierarchical }) => Number(!misses(hierarchical?.ci, r))),
    ),
  ];
}

export default {
  description:
    "The coverage of every interval of reliability, and how far trial noise attenuates the ICC and the model.",
  async *run(v) {
    const tables = [
      [10, 2, 0.3, 0],
      [28, 2, 0.6, 0],
      [28, 2, 0.6, 0.5],
      [28, 4, 0.8, 0.5],
      [300, 2, 0.8, 0.3],
      [28, 2, 0, 0],
    ];
    const ofScores: Check[] = [];
    for (const [people, sessions, r, shift] of tables)
      ofScores.push(...(await iccCoverage(v, people, sessions, r, shift)));
    yield { title: "95% intervals of the ICC that miss", checks: ofScores };

    const worlds: Record<string, World> = {
      "Normal noise": { people: 28, trials: [20, 20], r: 0.7, noiseRatio: 3 },
      "t(4) noise of varying size, unbalanced": {
        people: 28,
        trials: [12, 30],
        r: 0.5,
        noiseRatio: 3,
        df: 4,
        noiseSpread: 0.25,
        shift: 0.5,
      },
    };
    for (const [name, world] of Object.entries(worlds))
      yield { title: "95% intervals from trials that miss", checks: await trialCoverage(v, name, world) };

    const rows = [
      [0.8, 3, 0.775, 0.46],
      [0.8, 7, 0.627, 1.04],
      [0.8, 15, 0.198, 1.79],
      [0, 7, 0.004, 1.38],
    ];
    const attenuated: Check[] = [];
    for (const [r, ratio, median, width] of rows) attenuated.push(...(await attenuation(v, r, ratio, median, width)));
    yield { title: "Attenuation by trial noise", checks: attenuated };
  },
} satisfies Suite;
