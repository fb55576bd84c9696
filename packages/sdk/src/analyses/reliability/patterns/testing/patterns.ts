import { randomAt } from "../../../../resampling/random.js";

export interface PatternWorld {
  people: number;
  runs: number;
  /** In each run, half in each condition. */
  trials: number;
  features: number;
  /** 1 gives amplitudes of .15 with an SD of .05 between people, and 0 pure noise. */
  signal: number;
  seed: number;
}

/** How people's amplitudes correlate between the two sessions. */
export const TRUE_R = 0.8;

/** Two sessions. Half the noise variance is shared by all features, and each person keeps their own noise level. */
export function drawPatterns({ people, runs, trials, features, signal, seed }: PatternWorld) {
  const random = randomAt(seed, "simulated patterns", 0);
  const shape = Float32Array.from({ length: features }, () => 0.5 + random.normal());
  const [subject, session, run]: number[][] = [[], [], []];
  const condition: string[] = [];
  const patterns: Float32Array[] = [];
  for (let person = 1; person <= people; person++) {
    const [trait, noise] = [random.normal(), Math.SQRT1_2 * Math.exp(0.2 * random.normal())];
    for (const visit of [1, 2]) {
      const amplitude = signal * (0.15 + 0.05 * (Math.sqrt(TRUE_R) * trait + Math.sqrt(1 - TRUE_R) * random.normal()));
      for (let trial = 0; trial < runs * trials; trial++) {
        const [effect, shared] = [amplitude * ((trial % 2) - 0.5), random.normal()];
        subject.push(person);
        session.push(visit);
        run.push(1 + Math.floor(trial / trials));
        condition.push(trial % 2 ? "b" : "a");
        patterns.push(shape.map((weight) => effect * weight + noise * (shared + random.normal())));
      }
    }
  }
  return { subject, session, run, condition, patterns };
}
