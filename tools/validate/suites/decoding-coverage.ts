import { type DecodeOptions, decode } from "@truer/sdk";
import { type Population, studiesOf } from "../decoding/population.js";
import { misses } from "../misses.js";
import { type Check, percent, recorded, type Suite } from "../suite.js";

const HALVES = [0.5, 0.5];
const CELLS: Record<string, [Population, Omit<DecodeOptions, "target">]> = {
  "two classes, noise": [{ samples: 40, features: 48, signal: 0, shares: HALVES }, { repeats: 5 }],
  "two classes, svm": [
    { samples: 50, features: 80, signal: 2, shares: HALVES },
    { repeats: 1, model: "svm" },
  ],
  "30 to 70, lda": [
    { samples: 60, features: 12, signal: 1.5, shares: [0.3, 0.7], nuisance: 2 },
    { repeats: 2, model: "lda" },
  ],
  "three classes in 7 runs": [{ samples: 56, features: 48, signal: 2, shares: [1 / 3, 1 / 3, 1 / 3], unit: "run" }, {}],
  "two classes of 14 people": [
    { samples: 56, features: 48, signal: 2, shares: HALVES, unit: "person" },
    { repeats: 2 },
  ],
  "a score, noise": [{ samples: 36, features: 48, signal: 0 }, { repeats: 2 }],
  "a score under a nuisance": [{ samples: 50, features: 32, signal: 1.5, nuisance: 2.5 }, { repeats: 2 }],
  "a score of 14 people": [{ samples: 56, features: 48, signal: 1.5, nuisance: 2, unit: "person" }, { repeats: 2 }],
};

export default {
  description:
    "How often the intervals of accuracy and of the leads miss what the folds' decoders achieve in new samples.",
  async *run(v) {
    for (const [title, [population, given]] of Object.entries(CELLS)) {
      const studyAt = studiesOf(population, given);
      const checks: Check[] = [];
      let [studies, performance, verdicts] = [0, 0, 0];
      const judge = async (seed: number) => {
        const { study, options, truths } = studyAt(seed);
        const { heldOut, baselines } = (await decode(study, options, { threads: 1 })).result;
        const { decoder, map, global } = await truths();
        studies++;
        performance += decoder;
        verdicts += Number(misses(baselines[0].differenceCi, 0));
        return {
          ...(population.shares && { accuracy: misses(heldOut.ci, decoder) }),
          "lead over the map": misses(baselines[0].differenceCi, decoder - map),
          "lead over the global signal": misses(baselines[1].differenceCi, decoder - global),
        };
      };
      checks.push(...(await v.falseAlarms("misses", judge)));
      checks.push(recorded("True performance", performance / studies));
      checks.push(recorded("Called better or worse than the map", percent(verdicts / studies)));
      yield { title, checks };
    }
  },
} satisfies Suite;
