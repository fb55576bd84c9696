import type { RunContext } from "../../context.js";
import { apart, undivided } from "../../engine/keeping.js";
import { threadCount } from "../../engine/stage.js";
import { InputError, type Warning, warningsOf } from "../../errors.js";
import { tableArtefact } from "../../formats/tables/write.js";
import { sharedArray } from "../../memory.js";
import { type Options, resolveOptions } from "../../registry/options.js";
import { type Outcome, startResult } from "../../registry/result.js";
import { criticalR } from "../../stats/distributions.js";
import { fisherZ } from "../../stats/sample-r.js";
import { featureKind } from "../../study/place.js";
import type { Study } from "../../study/study.js";
import { observe } from "../correlate/inference/observe.js";
import { fitEffects, powerOf } from "./deconvolution.js";
import { replicateOptions } from "./descriptor.js";
import { designColumns, drawSamples } from "./draws.js";
import { apparentPowerOnNoise } from "./on-noise.js";
import { prepare } from "./prepare.js";
import { NOT_RESAMPLED, resample } from "./resample.js";
import type { ReplicateResult, ThresholdResult } from "./result.js";
import { nullVariance, simulateWorlds } from "./worlds.js";

export type ReplicateOptions = Options<typeof replicateOptions>;

export interface ReplicateOutcome extends Outcome<ReplicateResult> {
  /** Each feature's r in the whole study. */
  observed: Float32Array;
}

/** With fewer features, the deconvolved power is too rough to lead with. */
const FEWEST_FEATURES = 200;

function curvesTable(thresholds: ThresholdResult[]) {
  const rows = thresholds.flatMap(({ alpha, curves }) =>
    curves.map(({ n, power, powerCi, ...rest }) => {
      return { alpha, n, power, powerLow: powerCi?.[0], powerHigh: powerCi?.[1], ...rest };
    }),
  );
  return tableArtefact("curves.tsv", Object.keys(rows[0]), () => rows.map(Object.values));
}

function warningsFor({ binary }: Study, { sizes }: ReplicateResult["settings"], people: number): Warning[] {
  const far = `Power is extrapolated beyond ${2 * people} people, twice the study, and tends to be too high there.`;
  const sparse =
    "Deconvolution takes chance correlations as normal, which rare lesions are not: go by the split figure.";
  return warningsOf({ extrapolated: sizes.some((size) => size > 2 * people) && far, "binary-maps": binary && sparse });
}

export async function replicate(
  given: Study,
  options: ReplicateOptions,
  context: RunContext = {},
): Promise<ReplicateOutcome> {
  const stamp = startResult("replicate", { threads: threadCount(context) });
  const { study, model, structure, settings } = prepare(given, resolveOptions(replicateOptions, options));
  const { rows } = study;
  const { people, df } = model;
  const { alpha: alphas, sizes, seed } = settings;

  const observed = sharedArray(Float32Array, rows[0].length);
  observed.set((await observe(rows, model, undivided(context))).r);
  const varying = observed.reduce((count, r) => count + Number(r !== 0), 0);
  if (!varying) {
    const problem = "No feature varies between people once the covariates are removed.";
    throw new InputError("constant-maps", { culprit: "--maps", problem, fix: "Check that the maps differ." });
  }
  const shuffled = { rows, model, shuffler: { structure, seed, kind: "shuffle" as const }, scale: Math.sqrt(df - 1) };
  const related = structure.units.length < people;
  const designEffect = related ? Math.max(1, await nullVariance(shuffled, varying, undivided(context))) : 1;
  const widening = Math.sqrt(designEffect);
  const criticalRs = (freedom: number) =>
    alphas.map((alpha) => Math.fround(Math.tanh(widening * fisherZ(criticalR(alpha, freedom)))));
  const studyCuts = criticalRs(df);
  const hits = studyCuts.map((cut) => observed.reduce((count, r) => count + Number(Math.abs(r) > cut), 0));

  const scale = shuffled.scale / widening;
  const toZ = (r: number) => scale * fisherZ(r);
  const cuts = studyCuts.map(toZ);
  const fit = await fitEffects(observed.map(toZ), cuts);
  const planting = { ...shuffled, scale, cuts, effects: fit.effects };
  const worlds = await apart("worlds", context, (context) =>
    simulateWorlds(planting, hits.some(Boolean) ? settings.permutations : 0, context),
  );

  const design = designColumns(model);
  const resampling = { rows, basis: model.basis, design, sizes, observed, studyCuts };
  const resampled = settings.resamples
    ? await resample({ ...resampling, ...drawSamples(design, structure, settings, criticalRs) }, hits, context)
    : undefined;

  const informationAt = (n: number) => (df - 1 + n - people) / (df - 1);
  const thresholds = alphas.map((alpha, cut): ThresholdResult => {
    const deconvolved = (n: number) => ({ n, ...powerOf(fit, worlds(), cut, alpha, informationAt(n)) });
    return {
      alpha,
      thresholdR: studyCuts[cut],
      significant: hits[cut],
      sameSize: deconvolved(people),
      twiceSize: deconvolved(2 * people),
      curves: sizes.map((n, size) => ({
        ...deconvolved(n),
        ...(resampled?.[cut][size] ?? NOT_RESAMPLED),
        apparentOnNoise: apparentPowerOnNoise(alpha, informationAt(n)),
        biased: n > people / 10,
        extrapolated: n > 2 * people,
      })),
    };
  });
  const result: ReplicateResult = {
    subjects: people,
    features: observed.length,
    featureKind: featureKind(study.space),
    families: settings.family === undefined ? undefined : structure.units.length,
    sites: settings.site === undefined ? undefined : new Set(structure.sites).size,
    dropped: study.dropped,
    designEffect,
    lead: varying < FEWEST_FEATURES || study.binary ? "splitReplication" : "power",
    ...thresholds[0],
    otherThresholds: thresholds.slice(1),
    ...stamp(settings, [...study.warnings, ...warningsFor(study, settings, people)]),
  };
  return { result, observed, artefacts: [curvesTable(thresholds)] };
}
