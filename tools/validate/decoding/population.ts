// Studies from a population in which the decoders of their folds can then be tried on many new samples.

import type { DecodeOptions } from "../../../packages/sdk/src/analyses/decode/decode.js";
import { decodeOptions } from "../../../packages/sdk/src/analyses/decode/descriptor.js";
import { complementOf } from "../../../packages/sdk/src/analyses/decode/design/folds.js";
import { setUp } from "../../../packages/sdk/src/analyses/decode/design/setup.js";
import { runSplits, type SplitOutput } from "../../../packages/sdk/src/analyses/decode/split.js";
import { type Answers, addAnswers, newTally, performanceOf } from "../../../packages/sdk/src/analyses/decode/tally.js";
import { resolveOptions } from "../../../packages/sdk/src/registry/options.js";
import { type Random, randomAt } from "../../../packages/sdk/src/resampling/random.js";
import { joined, meanOf } from "../../../packages/sdk/src/stats/linear.js";
import { createStudy } from "../../../packages/sdk/src/study/from-arrays.js";

export interface Population {
  samples: number;
  features: number;
  /** The length of a score's pattern, or of each class's, in SDs of a feature's own noise. */
  signal: number;
  /** Each class's share of the people. None: the target is a score. */
  shares?: number[];
  /** The SD of a factor that overlaps the signal, which the univariate map cannot cancel. */
  nuisance?: number;
  /** Samples come in fours from one person with one target, or in eights from one run with their own. */
  unit?: "person" | "run";
}

const [POOL, TESTED] = [8000, 160];

function sampler({ features, signal, shares, nuisance = 0, unit }: Population) {
  const fixed = randomAt(0, "population", 0);
  const normals = (random: Random) => Array.from({ length: features }, () => random.normal());
  const patterns = (shares ?? [1]).map(() => normals(fixed).map((value) => value / Math.sqrt(features)));
  const factor = normals(fixed).map((value, j) => value / Math.sqrt(features) + patterns[0][j]);
  const cuts = shares?.map((_, own) => shares.slice(0, own + 1).reduce((sum, share) => sum + share));
  const size = { person: 4, run: 8, none: 1 }[unit ?? "none"];
  return (random: Random, count: number, together = size) => {
    const [rows, target, units]: [Float32Array[], number[], number[]] = [[], [], []];
    let [value, print] = [0, normals(random)];
    for (let i = 0; i < count; i++) {
      if (unit && i % together === 0) print = normals(random);
      if (unit !== "person" || i % together === 0) {
        const lot = random.uniform();
        value = cuts ? cuts.findIndex((cut) => lot <= cut) : random.normal();
      }
      const [pattern, gain, level] = [patterns[shares ? value : 0], shares ? signal : signal * value, random.normal()];
      const own = (j: number) => gain * pattern[j] + nuisance * level * factor[j] + (unit ? 0.7 * print[j] : 0);
      rows.push(new Float32Array(normals(random).map((noise, j) => noise + own(j))));
      target.push(value);
      units.push(Math.floor(i / together));
    }
    return { rows, target, units };
  };
}

export function studiesOf(population: Population, given: Omit<DecodeOptions, "target">) {
  const { samples, shares, unit } = population;
  const draw = sampler(population);
  const pool = draw(randomAt(0, "pool", 0), POOL, 1);
  const [targets, levels] = [pool.target, pool.rows.map(meanOf)].map((values) => new Float64Array(values));
  return (seed: number) => {
    const random = randomAt(seed, "study", 0);
    const isUsable = ({ target, units }: typeof pool) =>
      (shares ?? []).every((_, own) => new Set(units.filter((_, i) => target[i] === own)).size >= 3);
    let made = draw(random, samples);
    while (!isUsable(made)) made = draw(random, samples);
    const y = shares ? made.target.map((own) => `c${own}`) : made.target;
    const study = createStudy({ maps: made.rows, columns: { y, block: made.units } });
    const grouping = unit && { [unit === "run" ? "run" : "subject"]: "block" };
    const options = { target: "y", permutations: 0, curves: false, seed, ...grouping, ...given };

    /** What the first repeat's decoders and baselines achieve in new samples. */
    async function truths() {
      const setup = setUp(study, resolveOptions(decodeOptions, options), ({ rows, globalSignal }) => ({
        rows,
        global: globalSignal,
      }));
      const { classes } = setup.problem;
      const target = joined([setup.problem.target, targets]);
      const problem = {
        ...setup.problem,
        rows: study.rows.concat(pool.rows),
        target,
        covariates: [new Float64Array(target.length).fill(1)],
        global: joined([new Float64Array(made.rows.map(meanOf)), levels]),
      };
      const splits = setup.firstFolds.map((tested) => ({
        train: complementOf(tested, samples),
        test: Array.from({ length: TESTED }, () => samples + random.below(POOL)),
        baselines: true,
      }));
      const outputs = await runSplits("", problem, splits, { threads: 1 });
      const pooled = (pick: (output: SplitOutput) => Answers | undefined) =>
        performanceOf(
          outputs.reduce((tally, output) => addAnswers(tally, classes, pick(output) as Answers), newTally(classes)),
          classes,
        );
      return {
        decoder: pooled(({ answers }) => answers),
        map: pooled(({ baselines }) => baselines?.map),
        global: pooled(({ baselines }) => baselines?.global),
      };
    }
    return { study, options, truths };
  };
}
