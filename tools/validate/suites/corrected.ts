import { correlate, createStudy } from "@truer/sdk";
import { randomAt } from "../../../packages/sdk/src/resampling/random.js";
import { meanOf } from "../../../packages/sdk/src/stats/linear.js";
import { neighboursOf } from "../../../packages/sdk/src/study/neighbours.js";
import { fields, populationOf, worlds } from "../correlate/fields-with-effects.js";
import { bootstrapBias, conditionalShare, type Kind, splitHalf } from "../correlate/winners-curse.js";
import { misses } from "../misses.js";
import { atMost, type Check, percent, recorded, type Suite } from "../suite.js";

const RIVALS = ["circular", "split-half", "bootstrap", "conditional"] as const;
const STUDIES_PER_WORLD = 40;

interface Trial {
  kind: Kind;
  world: string;
  cell: string;
  errors: Record<"corrected" | (typeof RIVALS)[number], number>;
  covered: boolean;
  slopeCovered: boolean;
  significant: boolean;
}

async function trialsOf(world: string, r: number, people: number, index: number): Promise<Trial[]> {
  const cell = `r = ${r}, n = ${people}`;
  const random = randomAt(1, `corrected: ${world}, ${cell}`, index);
  const population = populationOf(worlds[world], r);
  const { maps, score } = await population.draw(random, people);
  const study = createStudy({ maps, columns: { score }, layout: fields.layout });
  const options = {
    score: "score",
    correct: "cluster",
    heldOut: false,
    heldOutPermutations: 0,
    permutations: 99,
    seed: index,
  } as const;
  const { result, maps: out } = await correlate(study, options, { threads: 1 });
  const [sample, neighbours] = [{ rows: study.rows, score }, neighboursOf(study.space)];
  const split = await splitHalf(sample, neighbours);
  const bias = await bootstrapBias(sample, neighbours, random);
  const share = await conditionalShare(sample, neighbours);

  const [largest] = result.clusters;
  const findings = [{ kind: "peak" as Kind, ...result.peak, features: [result.peak.feature] }];
  if (largest) {
    const features = [...out.layers.clusters.keys()].filter((v) => out.layers.clusters[v] === largest.id);
    findings.push({
      ...largest.peak,
      kind: "cluster",
      r: largest.circular.r,
      pFwe: largest.pFwe,
      corrected: largest.corrected,
      features,
    });
  }
  return findings.flatMap(({ kind, r: found, pFwe, corrected, features }) => {
    if (!corrected) return [];
    const truth = population.truth(features);
    const errorOf = (estimate: number) => estimate - Math.sign(found) * truth.r;
    const errors = {
      corrected: errorOf(Math.sign(found) * corrected.r),
      circular: errorOf(Math.abs(found)),
      "split-half": errorOf(split[kind]),
      bootstrap: errorOf(Math.abs(found) - bias[kind]),
      conditional: errorOf(Math.tanh(share * Math.atanh(Math.abs(found)))),
    };
    const coverage = { covered: !misses(corrected.ci, truth.r), slopeCovered: !misses(corrected.slopeCi, truth.slope) };
    return [{ kind, world, cell, errors, ...coverage, significant: (pFwe ?? 1) <= 0.05 }];
  });
}

const rmse = (trials: Trial[], method: keyof Trial["errors"]) =>
  Math.sqrt(meanOf(trials.map(({ errors }) => errors[method] ** 2)));

function summary(name: string, trials: Trial[]): Check {
  const coverage = (key: "covered" | "slopeCovered") => percent(meanOf(trials.map((trial) => Number(trial[key]))));
  const bias = meanOf(trials.map(({ errors }) => errors.corrected)).toFixed(3);
  return recorded(
    `${name} (${trials.length})`,
    `bias ${bias}, RMSE ${rmse(trials, "corrected").toFixed(3)}, coverage ${coverage("covered")}, of the slope ${coverage("slopeCovered")}`,
    RIVALS.map((rival) => `${rival} ${rmse(trials, rival).toFixed(3)}`).join(", "),
  );
}

const groupedBy = (trials: Trial[], key: "cell" | "world") =>
  [...new Set(trials.map((trial) => trial[key]))].map(
    (name) => [name, trials.filter((trial) => trial[key] === name)] as const,
  );

export default {
  description: "Bias, RMSE and coverage of the corrected r, against the RMSE of four rivals.",
  async *run(v) {
    const all: Trial[] = [];
    for (const r of [0, 0.1, 0.3, 0.5]) {
      for (const people of [20, 50, 100, 200, 500]) {
        for (const world of Object.keys(worlds)) {
          for (let index = 0; index < v.count(STUDIES_PER_WORLD); index++)
            all.push(...(await trialsOf(world, r, people, index)));
        }
      }
    }
    for (const kind of ["peak", "cluster"]) {
      const trials = all.filter((trial) => trial.kind === kind);
      const cells = groupedBy(trials, "cell");
      const average = (method: keyof Trial["errors"]) => meanOf(cells.map(([, cell]) => rmse(cell, method)));
      yield {
        title: `The ${kind}'s corrected r`,
        checks: [
          ...[...cells, ...groupedBy(trials, "world")].map(([name, group]) => summary(name, group)),
          summary(
            "Only where it survived correction",
            trials.filter(({ significant }) => significant),
          ),
          ...RIVALS.map((rival) =>
            atMost(`RMSE averaged over the cells, against ${rival}`, average("corrected"), average(rival)),
          ),
        ],
      };
    }
  },
} satisfies Suite;
