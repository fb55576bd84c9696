import { fisherError, fisherInterval } from "../../../packages/sdk/src/stats/intervals.js";
import { meanOf } from "../../../packages/sdk/src/stats/linear.js";
import { type Cell, heldOutStudy, type Judged } from "../correlate/held-out-studies.js";
import { gaussianFields, realMaps } from "../correlate/maps.js";
import { finitePopulation, type Population, worlds } from "../correlate/populations.js";
import { misses } from "../misses.js";
import { type CheckTable, percent, recorded, type Suite, type Validation } from "../suite.js";

const AIM = [0.94, 0.97];
const FIELDS = 500;

const grid = (more: Partial<Cell> = {}): Cell[] =>
  [20, 30, 100].flatMap((people) => [0, 0.35, 0.8].map((link) => ({ people, link, ...more })));
const pair = (people: number, link: number, more: Partial<Cell> = {}): Cell[] =>
  [0, link].map((each) => ({ people, link: each, ...more }));

/** By population. Real maps come last, since they need --data. */
const CELLS: Record<string, Cell[]> = {
  A: grid(),
  B: [...grid(), ...pair(30, 0.8, { design: "t(5)" })],
  C: grid({ correlate: { select: "p:0.05" } }),
  D: [
    ...pair(50, 0.7, { design: "5% outliers" }),
    { people: 100, link: 0.6, design: "t(5)" },
    { people: 50, link: 0.6, design: "skewed score" },
    ...pair(40, 0.7, { correlate: { select: "top:20" } }),
    { people: 40, link: 0.7, correlate: { select: "top:1" } },
    ...(["covariates", "families", "two groups", "one sample"] as const).flatMap((design) => pair(48, 0.7, { design })),
    { people: 12, link: 0.7 },
    ...pair(36, 0.6, { correlate: { repeats: 1 } }),
    ...pair(60, 0.5, { correlate: { folds: "10", repeats: 10 } }),
  ],
  E: [
    { people: 40, link: 0, decode: { model: "ridge", repeats: 5 } },
    { people: 96, link: 0.6, decode: { model: "ridge", run: "block" } },
    { people: 40, link: 0.7, decode: { model: "map", repeats: 5 }, design: "t(5)" },
    { people: 42, link: 0.7, decode: { model: "ridge", repeats: 5 }, design: "families" },
    { people: 40, link: 0.7, decode: { model: "lasso", repeats: 1 } },
    { people: 40, link: 0.7, decode: { model: "ridge" } },
  ],
  fields: pair(40, 0.6, { correlate: { select: "cluster:8", clusterP: 0.01 } }),
  "soop-stroke": [...pair(60, 0.6), { people: 150, link: 0.4 }],
  wager2008: pair(30, 0.6),
  "pixar-connectomes": [{ people: 50, link: 0.6 }],
  "aomic-piop2": [...pair(80, 0.4), { people: 50, link: 0.6, decode: { model: "ridge", repeats: 5 } }],
};

async function populationOf(source: string, v: Validation): Promise<Population> {
  if (source in worlds) return worlds[source as keyof typeof worlds];
  if (source === "fields") return finitePopulation(gaussianFields(9, FIELDS), FIELDS);
  return finitePopulation(await realMaps[source](v), Infinity);
}

function nameOf(source: string, { people, link, design, correlate, decode }: Cell): string {
  const options = Object.entries({ ...correlate, ...decode }).map((entry) => entry.join(" "));
  return [source, `n = ${people}`, `link ${link}`, design, ...options].filter(Boolean).join(", ");
}

async function tableOf(population: Population, cell: Cell, name: string, v: Validation): Promise<CheckTable> {
  const studies: Judged[] = [];
  const missed = await v.falseAlarms("Misses", async (index) => {
    const study = await heldOutStudy(population, cell, name, index);
    studies.push(study);
    return misses(study.ci, study.truth);
  });
  const mean = (of: (study: Judged) => number | boolean) => meanOf(studies.map((study) => Number(of(study))));
  const [above, below] = [mean(({ ci, truth }) => ci[0] > truth), mean(({ ci, truth }) => ci[1] < truth)];
  const width = ([low, high]: number[]) => high - low;
  const fisher = mean(({ r }) => width(fisherInterval(r, fisherError(cell.people, 0))));
  return {
    title: name,
    checks: [
      ...missed,
      recorded(`Covers, of all ${studies.length}`, percent(1 - above - below), `aim: ${AIM.map(percent).join(" to ")}`),
      recorded("Lies above the truth", percent(above)),
      recorded("Lies below the truth", percent(below)),
      recorded("Width over Fisher's", mean(({ ci }) => width(ci)) / fisher),
      recorded(
        "Mean truth",
        mean(({ truth }) => truth),
      ),
      recorded(
        "Bias of r",
        mean(({ r, truth }) => r - truth),
      ),
    ],
  };
}

export default {
  description: "How often the interval of a held-out r misses the mean true r of the scores that its folds fitted.",
  async *run(v) {
    for (const [source, cells] of Object.entries(CELLS)) {
      const population = await populationOf(source, v);
      for (const cell of cells) yield await tableOf(population, cell, nameOf(source, cell), v);
    }
  },
} satisfies Suite;
