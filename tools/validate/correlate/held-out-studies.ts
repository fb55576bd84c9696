// One simulated study's held-out r and interval, beside the mean true r of the scores that its folds fitted.

import { type CorrelateOptions, createStudy, type DecodeOptions, type Study } from "@truer/sdk";
import { correlateOptions } from "../../../packages/sdk/src/analyses/correlate/descriptor.js";
import { estimate } from "../../../packages/sdk/src/analyses/correlate/held-out/estimates.js";
import { prepare } from "../../../packages/sdk/src/analyses/correlate/prepare.js";
import { decode } from "../../../packages/sdk/src/analyses/decode/decode.js";
import { decodeOptions } from "../../../packages/sdk/src/analyses/decode/descriptor.js";
import { complementOf } from "../../../packages/sdk/src/analyses/decode/design/folds.js";
import { setUp } from "../../../packages/sdk/src/analyses/decode/design/setup.js";
import { runSplits } from "../../../packages/sdk/src/analyses/decode/split.js";
import { resolveOptions } from "../../../packages/sdk/src/registry/options.js";
import { type Random, randomAt } from "../../../packages/sdk/src/resampling/random.js";
import type { Interval } from "../../../packages/sdk/src/stats/intervals.js";
import { dot, meanOf } from "../../../packages/sdk/src/stats/linear.js";
import type { Normals, Population } from "./populations.js";

export interface Cell {
  people: number;
  /** The correlation of the score with the maps' factor. */
  link: number;
  design?: "covariates" | "families" | "two groups" | "one sample" | "t(5)" | "5% outliers" | "skewed score";
  correlate?: Partial<CorrelateOptions>;
  decode?: Partial<DecodeOptions>;
}

/** Families of one, two and three in turn. */
const familyOf = (person: number) => 3 * Math.floor(person / 6) + [0, 1, 1, 2, 2, 2][person % 6];
/** A decoder's truth needs each fold refitted, and varies little between folds. */
const REFITTED_FOLDS = 20;

function normalsOf(random: Random, count: number): Float64Array {
  const values = new Float64Array(count);
  for (let i = 0; i < count; i++) values[i] = random.normal();
  return values;
}

/** Relatives share 40% of the variance of everything. */
function relativeOf(shared: Random, random: Random): Normals {
  return (count) => normalsOf(random, count).map((own) => Math.sqrt(0.6) * own + Math.sqrt(0.4) * shared.normal());
}

/** Each has a mean square of 1, so that one formula gives every truth. */
function scoreOf({ design }: Cell, person: number, normal: number): number {
  if (design === "one sample") return 1;
  if (design === "two groups") return person % 3 ? -Math.SQRT1_2 : Math.SQRT2;
  return design === "skewed score" ? (normal ** 2 - 1) / Math.SQRT2 : normal;
}

/** Multiplies a person's map and score alike, which leaves every true correlation as it was. */
function scaleOf({ design }: Cell, random: Random): number {
  if (design === "5% outliers") return random.uniform() < 0.05 ? 3 : 1;
  if (design !== "t(5)") return 1;
  const five = normalsOf(random, 5);
  return Math.sqrt(5 / dot(five, five));
}

function studyOf(population: Population, cell: Cell, name: string, index: number): Study {
  const random = randomAt(index, `held-out coverage: ${name}`, 0);
  const people = Array.from({ length: cell.people }, (_, person) => {
    const normals: Normals =
      cell.design === "families"
        ? relativeOf(randomAt(index, `held-out coverage: ${name}`, 1 + familyOf(person)), random)
        : (count) => normalsOf(random, count);
    const { map, score } = population.person(scoreOf(cell, person, normals(1)[0]), cell.link, normals, random);
    const [scale, [age, motion]] = [scaleOf(cell, random), normals(2)];
    const confound = cell.design === "covariates" ? 0.7 * age + 0.4 * motion : 0;
    const changed = scale === 1 && !confound ? map : map.map((value) => scale * value + confound);
    return {
      map: changed,
      score: scale * score + confound,
      age,
      motion,
      site: `s${person % 3}`,
      family: familyOf(person),
      block: Math.floor(person / 8),
    };
  });
  const names = ["score", "age", "motion", "site", "family", "block"] as const;
  return createStudy({
    maps: people.map(({ map }) => map),
    columns: Object.fromEntries(names.map((column) => [column, people.map((person) => person[column])])),
    layout: population.layout,
  });
}

/** The held-out part of `correlate` alone, which takes half the time of the whole. */
function estimatesOf(given: Study, options: Partial<CorrelateOptions>) {
  const { study, models, rule, test, folds, settings } = prepare(given, resolveOptions(correlateOptions, options));
  const { tail, neighbours, shuffler } = test;
  const selection = { rows: study.rows, model: models[0], rule, tail, folds: [...folds, []], neighbours };
  const r = new Float32Array(study.space.elements.length);
  return estimate(
    selection,
    { shuffler, draws: settings.heldOutPermutations, r, shuffledRows: study.rows },
    { threads: 1 },
  );
}

export interface Judged {
  r: number;
  ci: Interval;
  p: number | null;
  truth: number;
}

export async function heldOutStudy(population: Population, cell: Cell, name: string, index: number): Promise<Judged> {
  const study = studyOf(population, cell, name, index);
  const { elements } = study.space;
  const common = {
    ...(cell.design === "families" && { family: "family" }),
    ...(cell.design === "covariates" && { covariates: ["age", "motion"], site: "site" }),
    ignoreGroups: true,
    permutations: 0,
    seed: index,
  };
  const truthOf = (shares: () => number[]) => cell.link && cell.link * meanOf(shares());

  if (!cell.decode) {
    const tested = cell.design === "one sample" ? { oneSample: true } : { score: "score" };
    const { heldOut, foldRegions } = await estimatesOf(study, { ...tested, ...common, ...cell.correlate });
    if (!heldOut) throw new Error(`${name} has no held-out r.`);
    const truth = truthOf(() =>
      foldRegions().map(({ features, signs }) =>
        population.share(
          features.map((at) => elements[at]),
          signs,
        ),
      ),
    );
    return { r: heldOut.r, ci: heldOut.ci, p: heldOut.p, truth };
  }

  const options = { target: "score", curves: false, ...common, ...cell.decode };
  const { r = Number.NaN, ci, p } = (await decode(study, options, { threads: 1 })).result.heldOut;
  const { problem, folds } = setUp(study, resolveOptions(decodeOptions, options), ({ rows, globalSignal }) => ({
    rows,
    global: globalSignal,
  }));
  const splits = folds.slice(0, REFITTED_FOLDS).map((test) => ({ train: complementOf(test, cell.people), test: [] }));
  const fits = cell.link ? await runSplits("Refitting", problem, splits, { threads: 1 }) : [];
  return { r, ci, p, truth: truthOf(() => fits.map(({ weights = [] }) => population.share(elements, weights[0].raw))) };
}
