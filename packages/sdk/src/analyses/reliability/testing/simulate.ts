import type { Random } from "../../../resampling/random.js";

export interface World {
  people: number;
  /** Per person and session, in each of two conditions. One number gives a single condition. */
  trials: readonly number[];
  r: number;
  /** The SD of trial noise over the SD of people's effects. */
  noiseRatio: number;
  /** Student's degrees of freedom; normal noise without. */
  df?: number;
  /** The SD of the log noise level between cells. */
  noiseSpread?: number;
  /** Added to everyone's effect in the second session. */
  shift?: number;
}

export function correlatedPair(random: Random, r: number): [number, number] {
  const first = random.normal();
  return [first, r * first + Math.sqrt(1 - r * r) * random.normal()];
}

/** By Bailey's polar method, for any degrees of freedom. */
export function studentDraw(random: Random, df: number): number {
  if (df === Infinity) return random.normal();
  return Math.sqrt(df * (random.uniform() ** (-2 / df) - 1)) * Math.cos(2 * Math.PI * random.uniform());
}

/** Two sessions of trials. Effects have mean 2 and SD 1, and Student noise is scaled to the stated SD. */
export function simulateTrials(world: World, random: Random) {
  const { people, trials, r, noiseRatio, df = Infinity, noiseSpread = 0, shift = 0 } = world;
  const [subject, session, condition, values]: number[][] = [[], [], [], []];
  const effects: [number, number][] = [];
  const scale = noiseRatio * Math.sqrt(1 - 2 / df) * Math.exp(-(noiseSpread ** 2));
  for (let person = 0; person < people; person++) {
    const baselines = correlatedPair(random, 0.6);
    effects.push(correlatedPair(random, r));
    for (const visit of [0, 1]) {
      const noise = scale * Math.exp(noiseSpread * random.normal());
      const effect = 2 + visit * shift + effects[person][visit];
      trials.forEach((count, level) => {
        const mean = trials.length > 1 ? 3 * baselines[visit] + (level - 0.5) * effect : effect;
        for (let trial = 0; trial < count; trial++) {
          subject.push(person + 1);
          session.push(visit + 1);
          condition.push(level);
          values.push(mean + noise * studentDraw(random, df));
        }
      });
    }
  }
  return {
    subject,
    session,
    condition: trials.length > 1 ? condition : undefined,
    regions: [{ name: "y", values }],
    effects,
  };
}

/** The population ICC of plain means, and their internal consistency. */
export function trueReliability({ trials, r, noiseRatio }: World) {
  const consistency = 1 / (1 + trials.reduce((sum, count) => sum + noiseRatio ** 2 / count, 0));
  return { icc: r * consistency, consistency };
}
