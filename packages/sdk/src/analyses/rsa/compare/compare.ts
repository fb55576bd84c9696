// Each region's people against the models.

import type { RunContext } from "../../../context.js";
import { apart, eachApart } from "../../../engine/keeping.js";
import type { Kernel } from "../../../engine/kernel.js";
import { withKernel } from "../../../engine/local.js";
import type { Warning } from "../../../errors.js";
import { inputError } from "../../../errors.js";
import { clampedR, meanOf } from "../../../stats/linear.js";
import { impliedBy } from "../dimension/implied.js";
import type { Model } from "../models.js";
import { conditionsOf, meanPairs, type Pairs } from "../rdm.js";
import type { Comparison, Fit, ModelFit, RsaSettings } from "../result.js";
import { noiseCeiling } from "./ceiling.js";
import { Comparer } from "./comparer.js";
import { fitsOf } from "./fits.js";
import { type Draws, type Estimate, estimate } from "./intervals.js";
import { inverseAmong, inverseOf, type Regression, regress } from "./regression.js";
import { testsOf } from "./tests.js";

/** A region's RDM in each person. */
export interface Region {
  name: string;
  rdms: Pairs[];
  /** Its features, when it was computed from patterns. */
  features?: Int32Array;
}

/** Past this many models, each is compared with the first alone. */
const MOST_FOR_ALL_PAIRS = 10;

const boundsOf = ({ ci, intervals }: Estimate) => ({ ci, intervals });

export function prepareModels(comparer: Comparer, models: readonly Model[]): Pairs[] {
  return models.map(({ name, pairs }) => {
    const prepared = comparer.prepare(pairs);
    if (prepared) return prepared;
    throw inputError("constant-model", name, `The distances of the model ${name} barely vary.`, "Leave it out.");
  });
}

/** Holm's step-down correction. */
function withHolm(comparisons: Comparison[]): Comparison[] {
  const tested = comparisons.filter(({ p }) => p !== null).sort((a, b) => Number(a.p) - Number(b.p));
  let highest = 0;
  for (const [rank, comparison] of tested.entries()) {
    highest = Math.max(highest, Math.min(1, (tested.length - rank) * Number(comparison.p)));
    comparison.pHolm = highest;
  }
  return comparisons;
}

function comparisonsOf(models: readonly Model[], byModel: Draws[], conditions: number): Comparison[] {
  const firsts = models.length > MOST_FOR_ALL_PAIRS ? models.slice(0, 1) : models;
  const comparisons = firsts.flatMap((first, a) =>
    models.slice(a + 1).map((second, offset): Comparison => {
      const other = byModel[a + 1 + offset];
      const differences = byModel[a].map((values, draw) => values.map((value, person) => value - other[draw][person]));
      const found = estimate(differences, conditions, "difference");
      return {
        models: [first.name, second.name],
        difference: found.value,
        ...boundsOf(found),
        p: found.p,
        pHolm: null,
      };
    }),
  );
  return withHolm(comparisons);
}

/** What `fitsOf` gives, by draw and person. A draw in which the models cannot be told apart has no regression. */
function unpack(fits: Float64Array, people: number, models: number, regresses: boolean) {
  const size = (people + (regresses ? models : 0)) * models;
  const blocks = Array.from({ length: fits.length / size }, (_, draw) => fits.subarray(draw * size, (draw + 1) * size));
  const blank = new Float64Array(people);
  const regressions = blocks.map((block) => {
    const inverse = regresses ? inverseOf(block.subarray(people * models)) : undefined;
    return inverse && Array.from(blank, (_, at) => regress(block.subarray(at * models, (at + 1) * models), inverse));
  });
  return {
    correlations: (m: number): Draws => blocks.map((block) => blank.map((_, at) => clampedR(block[at * models + m]))),
    regressed: (pick: (regression: Regression) => number): Draws =>
      regressions.map((all) => blank.map((_, at) => (all ? pick(all[at]) : Number.NaN))),
  };
}

interface Job {
  models: readonly Model[];
  prepared: Pairs[];
  regresses: boolean;
  settings: RsaSettings;
}

async function fitRegion(
  kernel: Kernel,
  { rdms }: Region,
  people: Pairs[],
  job: Job,
  context: RunContext,
): Promise<Fit> {
  const { models, prepared, regresses, settings } = job;
  const comparer = new Comparer(kernel, settings.method, rdms[0].length);
  const ceiling = noiseCeiling(comparer, people);
  if (!models.length) return { models: [], comparisons: [], noiseCeiling: ceiling };

  const { method, interval, bootstraps, seed } = settings;
  const conditions = conditionsOf(comparer.count);
  const input = { method, interval, bootstraps, seed, conditions, people, models: prepared, regresses };
  const { correlations, regressed } = unpack(
    await fitsOf(kernel, input, context),
    people.length,
    models.length,
    regresses,
  );
  const byModel = models.map((_, m) => correlations(m));
  const mean = people.length > 1 ? comparer.prepare(meanPairs(rdms)) : undefined;
  const fits = models.map((model, m): ModelFit => {
    const found = estimate(byModel[m], conditions, "correlation");
    const [partials, betas] = (["partials", "betas"] as const).map((field) => regressed((all) => all[field][m]));
    const partial = regresses && estimate(partials, conditions, "correlation");
    const weight = regresses && estimate(betas, conditions, "weight");
    return {
      name: model.name,
      kind: model.kind,
      r: found.value,
      ...boundsOf(found),
      p: null,
      ...(people.length > 1 && {
        people: [...byModel[m][0]],
        meanRdmR: mean && clampedR(comparer.compare(mean, prepared[m])),
      }),
      ...impliedBy(found.value, found.ci, model, settings),
      ...(partial && { partial: { r: partial.value, ...boundsOf(partial), p: null } }),
      ...(weight && { weight: { beta: weight.value, ...boundsOf(weight) } }),
    };
  });
  const explained = regresses ? meanOf(regressed((regression) => regression.explained)[0]) : undefined;
  const comparisons = comparisonsOf(models, byModel, conditions);
  return { models: fits, comparisons, explained, noiseCeiling: ceiling };
}

/** Every RDM must vary. */
export const compareRegions = (
  regions: readonly Region[],
  models: readonly Model[],
  settings: RsaSettings,
  warnings: Warning[],
  context: RunContext,
): Promise<Fit[]> =>
  withKernel(async (kernel) => {
    const { method } = settings;
    const [{ rdms }] = regions;
    const comparer = new Comparer(kernel, method, rdms[0].length);
    const prepared = prepareModels(comparer, models);
    const mayRegress = models.length > 1 && (method === "pearson" || method === "spearman");
    const inverse = mayRegress ? inverseAmong(comparer, prepared) : undefined;
    if (mayRegress && !inverse) {
      const message = "One model is a combination of the others, so there are no partial correlations or weights.";
      warnings.push({ code: "collinear-models", message });
    }
    const job = { models, prepared, regresses: Boolean(inverse), settings };
    const people = regions.map((region) => region.rdms.map((pairs) => comparer.prepare(pairs) as Pairs));
    const fitted = await apart("fits", context, (all) =>
      eachApart(regions, all, (region, own, done) => {
        if (regions.length > 1) context.onProgress?.({ stage: "Comparing regions", done, total: regions.length });
        context.signal?.throwIfAborted();
        const quiet = regions.length > 1 ? { ...own, onProgress: undefined } : own;
        return withKernel((kernel) => fitRegion(kernel, region, people[done], job, quiet));
      }),
    );
    const tests = await testsOf(comparer, people, prepared, inverse, settings, context);
    return fitted().map((fit, at) => ({
      ...fit,
      models: fit.models.map((model, m) => {
        const { pGiven = null, ...ps } = tests[m]?.[at] ?? {};
        return { ...model, ...ps, ...(model.partial && { partial: { ...model.partial, p: pGiven } }) };
      }),
    }));
  });
