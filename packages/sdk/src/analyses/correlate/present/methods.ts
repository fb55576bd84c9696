import { withReferences } from "../../../references.js";
import type { Settings } from "../../../registry/options.js";
import type { Presentation } from "../../../report/presentation.js";
import { heldOutIntervalMethod } from "../../../stats/held-out/wording.js";
import { withoutIds } from "../../../study/people/where-words.js";
import type { studyOptions } from "../../../study/specs.js";
import { countOf, formatCount, formatR, listOf, people, sentences } from "../../../wording.js";
import type { CorrelateResult } from "../result.js";
import { droppedByReason, sampleOf } from "./checks.js";
import { measuredMethods } from "./reliability.js";
import { remedyMethods } from "./remedies.js";
import {
  CORRECTION_NAMES,
  covariatesOf,
  featureCount,
  flipsSigns,
  globalName,
  level,
  type Method,
  nullData,
  plural,
  ruleOf,
  scoresOf,
} from "./words.js";

const all = (items: readonly string[]) => listOf(items, Number.POSITIVE_INFINITY);

/** How the files were read. A study that was made from arrays has none of this. */
type Reading = Partial<Settings<typeof studyOptions>>;

function sample(result: CorrelateResult): string {
  const { dropped, timing } = result;
  const { minPeople, smooth, where, features, id } = result.settings as Reading;
  const reasons = droppedByReason(result).map(([reason, ids]) => `${reason}, n = ${formatCount(ids.length)}`);
  const covered = sentences(
    featureCount(result, result.features),
    timing.paths?.mask?.length && "within a mask",
    features?.length && `matching ${features}`,
    minPeople && `that were non-zero in at least ${people(minPeople)}`,
  );
  return sentences(
    `We analysed ${sampleOf(result)}${where ? ` with ${withoutIds(where, id)}` : ""}${dropped.length ? `, after excluding ${formatCount(dropped.length)} (${reasons.join("; ")})` : ""}.`,
    `The analysis covered ${covered}.`,
    timing.paths?.paired?.length && "Each person's second map was subtracted from their first.",
    smooth && `Maps were smoothed within the mask by a Gaussian kernel of ${smooth} mm full width at half maximum.`,
  );
}

function model(result: CorrelateResult): string {
  const { settings, featureKind } = result;
  const tests = scoresOf(result).map(({ effect: { score, model } }) => {
    const ranked = settings.method === "rank";
    const adjusted = model.covariates.length ? `, adjusting for ${all(covariatesOf(model))}` : "";
    const df = `${model.terms > 1 ? `${model.terms} and ` : ""}${formatCount(model.df)} degrees of freedom`;
    const statistic = {
      t: () => `t statistic, ${df}`,
      f: () => `F statistic, ${df}`,
      "welch-v": () => "Aspin–Welch v statistic, which allows unequal variances; Winkler et al., 2014",
      "welch-f": () => "an F statistic that allows unequal variances; Brown & Forsythe, 1974",
    }[model.statistic]();
    const test = {
      correlation: `computed the ${model.covariates.length ? "partial " : ""}${ranked ? "rank" : "Pearson"} correlation with ${score}`,
      "two-group": `compared the two levels of ${score}${model.groups ? `, ${model.groups[1]} minus ${model.groups[0]}` : ""}`,
      "one-sample": "tested the mean against zero",
      paired: "tested the mean within-person difference against zero",
      f: `tested the effect of ${score}`,
    }[model.test];
    return `At each ${featureKind} we ${test}${ranked && model.test !== "correlation" ? " on ranks" : ""}${adjusted} (${statistic}).`;
  });
  return sentences(
    ...tests,
    settings.formula && `The model was ${settings.formula}.`,
    result.model.test !== "f" &&
      (settings.tail === "both" ? "Tests were two-sided." : `Tests were one-sided, for ${settings.tail} effects.`),
  );
}

function blocks({ settings }: CorrelateResult, flips: boolean): string | undefined {
  const { family, familyType, site } = settings;
  if (flips) return family && "Members of a family shared one sign (Winkler et al., 2015).";
  const rules = [
    site && "permutations stayed within sites",
    family &&
      `families were exchanged only with families of the same size${familyType ? ` and type (${familyType})` : ""}, and people only within their family`,
  ].filter((rule) => typeof rule === "string");
  return rules.length ? `To respect dependence, ${rules.join("; ")} (Winkler et al., 2015).` : undefined;
}

function inference(result: CorrelateResult): string {
  const { settings, corrections, featureKind } = result;
  if (!corrections.length) return "No correction for multiple comparisons was applied.";
  const flips = flipsSigns(result);
  const describe: Record<Method, () => string> = {
    maxt: () => `the ${featureKind}-wise maximum statistic (Nichols & Holmes, 2002)`,
    cluster: () => `cluster extent (${featureKind === "edge" ? "Zalesky et al., 2010" : "Nichols & Holmes, 2002"})`,
    mass: () => "cluster mass (Bullmore et al., 1999)",
    tfce: () => "threshold-free cluster enhancement (E = 0.5, H = 2, integrated exactly; Smith & Nichols, 2009)",
    fdr: () => "the false discovery rate (Benjamini & Hochberg, 1995)",
  };
  const methods = corrections.map(({ method }) => method);
  const familywise = methods.filter((method) => method !== "fdr");
  const across = result.otherScores.length ? `, over all ${plural(result)} and scores together,` : "";
  const draws = formatCount(settings.crossedDraws ?? settings.permutations);
  const touching = {
    voxel: `${settings.neighbours}-neighbour connectivity`,
    vertex: "mesh neighbours, with each vertex weighted by its area",
    edge: "edges that share a node",
    feature: "no neighbours",
  }[featureKind];
  return sentences(
    familywise.length &&
      `We controlled the family-wise error rate at ${level(settings.alpha)}${across} using ${all(familywise.map((method) => describe[method]()))}.`,
    methods.includes("fdr") &&
      `We controlled ${describe.fdr()} at ${level(settings.alpha)}, using permutation p-values from a null distribution pooled over ${plural(result)}.`,
    methods.length > 1 && `Reported findings were defined by ${CORRECTION_NAMES[settings.findingsBy]}.`,
    methods.some((method) => method === "cluster" || method === "mass") &&
      `Clusters were formed at uncorrected p < ${level(settings.clusterP)}.`,
    familywise.some((method) => method !== "maxt") &&
      `Adjacency was defined by ${touching}${result.model.test === "f" ? "" : ", and positive and negative effects were clustered separately"}.`,
    settings.permutations > 0 &&
      (flips
        ? `The null distribution came from ${settings.enumerated ? `all ${formatCount(settings.permutations + 1)} possible` : `${draws} random`} sign flips${result.model.covariates.length || result.model.statistic !== "t" ? " of the null model's residuals" : ""} (Winkler et al., 2014).`
        : `The null distribution came from ${draws} permutations of the tested term${result.model.covariates.length ? " after removing the covariates from it" : ""} (the Smith procedure; Winkler et al., 2014).`),
    settings.crossedDraws &&
      `They were drawn in blocks that crossed ${settings.crossedSide ?? 16} rearrangements of each half of the sample, the observed labelling among them, and their number was set by a pilot run to match the precision of ${formatCount(settings.permutations)} independent draws.`,
    settings.permutations > 0 && blocks(result, flips),
  );
}

function heldOut(result: CorrelateResult): string | undefined {
  const { settings, heldOut, featureKind, model } = result;
  if (!heldOut) return undefined;
  const count = Number(settings.folds);
  const split = Number.isInteger(count)
    ? `${count}-fold cross-validation over people${settings.repeats > 1 ? `, repeated ${settings.repeats} times` : ""}${settings.family ? ", with families kept in one fold" : ""}`
    : `cross-validation that left out one level of ${settings.folds} at a time`;
  const centred = model.test !== "one-sample" && model.test !== "paired";
  return sentences(
    `Because choosing and measuring a region in the same people inflates effect sizes (Vul et al., 2009), we estimated the effect by ${split}.`,
    `In each training set we ${model.covariates.length ? "fitted the covariates and " : ""}selected ${ruleOf(result)} ${/^top/i.test(settings.select) ? "" : `(or the single strongest ${featureKind} if there were none) `}and summed them, each signed by its training effect, into a region score scaled by its training standard deviation.`,
    centred
      ? "Region scores and the tested term were centred within each test fold, and their sums of products were pooled over all folds into one held-out correlation."
      : "The test folds' region scores were pooled, without centring, into one held-out effect.",
    heldOut.d !== undefined && "This was also expressed as Cohen's d.",
    heldOutIntervalMethod(settings.family ? "families" : "people", settings.repeats),
    heldOut.p !== null &&
      `Its one-sided p-value came from ${countOf(settings.heldOutPermutations, flipsSigns(result) ? "sign flip" : "permutation")}, each of which repeated the selection in every fold.`,
    heldOut.p !== null &&
      settings.heldOutScreen > 0 &&
      `In this test, for the observed and the null data alike, ${plural(result)} whose whole-sample correlation fell more than ${settings.heldOutScreen} standard errors short of what selection in a fold implies were screened out; the reported estimate used no screen.`,
  );
}

function comparisons(result: CorrelateResult): string {
  const { circular, shuffled, global, settings, peak, clusters } = result;
  const [score, brain] = (settings.reliability ?? []).map((value) => formatR(value));
  return sentences(
    circular &&
      `For comparison we computed the circular estimate, selecting ${ruleOf(result)} and measuring their signed mean in the whole sample${shuffled ? `, and its average over ${countOf(shuffled.draws, "draw")} of ${nullData(scoresOf(result)[0])}` : ""}.`,
    [peak, ...clusters].some(({ corrected }) => corrected) &&
      `Effect sizes at reported peaks and clusters were corrected for selection (the winner's curse) by empirical-Bayes adaptive shrinkage of the whole z map (Stephens, 2017), with a cluster's ${plural(result)} sharing the mixture component of its peak; each interval spans the Fisher z interval about the corrected estimate and that about the observed value, lowered by a Bonferroni allowance for the rival ${plural(result)}.`,
    global &&
      `To check for a non-specific effect, we tested ${globalName(global)}${global.heldOutGiven ? " and re-estimated the held-out effect adjusting for it" : ""}.`,
    result.reliability
      ? measuredMethods(result, result.reliability)
      : result.ceiling !== undefined &&
          `The reliability ceiling${result.heldOut?.disattenuated ? " and the disattenuated correlation assume" : " assumes"} reliabilities of ${score} for the score and ${brain} for the region score (Spearman, 1904).`,
  );
}

export function methodsOf(result: CorrelateResult): Pick<Presentation, "methods" | "references"> {
  const methods = [
    sentences(sample(result), model(result)),
    inference(result),
    heldOut(result),
    comparisons(result),
    remedyMethods(scoresOf(result)[0]),
    `Analyses were run with truer ${result.version} (random seed ${result.settings.seed}).`,
  ].filter((paragraph): paragraph is string => Boolean(paragraph));
  return withReferences(methods);
}
