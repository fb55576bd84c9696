// Simulation-based calibration (Talts et al. 2018): where a sampler is right, the truth is one more of its draws.
import type { Kernel } from "../../../engine/kernel.js";
import { type Random, randomAt } from "../../../resampling/random.js";
import { chainsTask, type ModelData, PARAMETERS, type Parameter } from "../model/chains.js";
import { correlatedPair, studentDraw } from "./simulate.js";

export interface Setting {
  /** In each condition. */
  trials: readonly number[];
  student: boolean;
  equalNoise?: boolean;
  /** A score takes the place of the second session. */
  score?: boolean;
}

/** Of 15, so that one is padding; the first two lack a session each. */
const PEOPLE = 15;
export const RANKED_DRAWS = 99;
const THINNING = 10;

function pairsFromPrior(random: Random, priorScale: number) {
  const spreads = [0, 1].map(() => priorScale * Math.abs(studentDraw(random, 3)));
  const means = [0, 1].map(() => 10 * random.normal());
  const r = 2 * random.uniform() - 1;
  const values = Array.from({ length: PEOPLE }, () =>
    correlatedPair(random, r).map((z, at) => means[at] + spreads[at] * z),
  );
  return { spreads, means, r, values };
}

function simulateFromPrior({ trials, student, equalNoise = false, score }: Setting, random: Random) {
  const [baselines, effects] = [pairsFromPrior(random, 2.5), pairsFromPrior(random, 1)];
  const conditions = trials.length;
  const measure = conditions > 1 ? effects : baselines;
  const df = student ? 2 - 10 * Math.log(random.uniform() * random.uniform()) : Infinity;
  const [logScale, scaleSpread] = [random.normal(), equalNoise ? 0 : 0.5 * Math.abs(random.normal())];
  const people = PEOPLE + 1;
  const counts = new Int32Array(2 * people * conditions);
  const values: number[] = [];
  for (let session = 0; session < (score ? 1 : 2); session++) {
    for (let person = 0; person < PEOPLE; person++) {
      if (person === session) continue;
      const scale = Math.exp(logScale + scaleSpread * random.normal());
      trials.forEach((count, condition) => {
        counts[(session * people + person) * conditions + condition] = count;
        const mean =
          baselines.values[person][session] + (conditions - 1) * (condition - 0.5) * effects.values[person][session];
        for (let trial = 0; trial < count; trial++) values.push(mean + scale * studentDraw(random, df));
      });
    }
  }
  // The sampler allows a score an error of a thousandth.
  const scores = score ? Float64Array.from(measure.values, ([, value]) => value + random.normal() / 1000) : undefined;
  const data: ModelData = {
    people,
    conditions,
    counts,
    values: Float64Array.from(values),
    student,
    equalNoise,
    scores,
  };
  const truth: Partial<Record<Parameter, number>> = {
    r: measure.r,
    firstSpread: measure.spreads[0],
    secondSpread: measure.spreads[1],
    firstMean: measure.means[0],
    logScale,
    ...(student && { df }),
    ...(!equalNoise && { scaleSpread }),
    ...(conditions > 1 && { baselineR: baselines.r }),
  };
  return { data, truth };
}

/** For each parameter, how often the truth fell in each tenth of the draws. Also how often r's 90% interval held it. */
export function calibrate(kernel: Kernel, setting: Setting, fits: number) {
  const tenths = new Map<string, number[]>();
  let covered = 0;
  for (let fit = 0; fit < fits; fit++) {
    const { data, truth } = simulateFromPrior(setting, randomAt(0, "prior", fit));
    const input = { models: [data], chains: 1, draws: RANKED_DRAWS * THINNING, seed: fit };
    const steps = chainsTask.run(input, { first: 0, count: 1 }, kernel);
    let step = steps.next();
    while (!step.done) step = steps.next();
    const [lines] = step.value;
    const drawsOf = (parameter: string) => lines[PARAMETERS.indexOf(parameter as Parameter)];
    const quantities = [
      ...Object.entries(truth).map(([parameter, value]) => [parameter, value, drawsOf(parameter)] as const),
      // A push towards both −1 and 1 cancels in the ranks of r itself.
      ["|r|", Math.abs(truth.r ?? 0), drawsOf("r").map(Math.abs)] as const,
    ];
    for (const [parameter, value, draws] of quantities) {
      const rank = draws.filter((draw, at) => at % THINNING === 0 && draw < value).length;
      const counts = tenths.get(parameter) ?? new Array<number>(10).fill(0);
      counts[Math.floor(rank / 10)]++;
      tenths.set(parameter, counts);
      if (parameter === "r" && rank >= 5 && rank < 95) covered++;
    }
  }
  const chiSquare = (counts: number[]) =>
    counts.reduce((sum, count) => sum + (count - fits / 10) ** 2 / (fits / 10), 0);
  return {
    chiSquares: new Map([...tenths].map(([parameter, counts]) => [parameter, chiSquare(counts)])),
    coverage: covered / fits,
  };
}

/** With nine degrees of freedom, exceeded by chance once in a thousand. */
export const LARGEST_CHI_SQUARE = 27.877;
