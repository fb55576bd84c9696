import type { RunContext } from "../../context.js";
import { completeCases, copiesToJoin, designOf } from "../../design/design.js";
import type { Model } from "../../design/model.js";
import { type DesignOptions, neededColumns } from "../../design/terms.js";
import { findGroups } from "../../design/unnamed.js";
import { InputError } from "../../errors.js";
import { tableArtefact } from "../../formats/tables/write.js";
import { badOption, type Options, resolveOptions, type Settings } from "../../registry/options.js";
import { type Outcome, startResult } from "../../registry/result.js";
import { fisherInterval } from "../../stats/intervals.js";
import type { Vector } from "../../stats/linear.js";
import type { Study } from "../../study/study.js";
import { adjustedScore, cohensD, errorOf } from "../correlate/effect-size.js";
import { drawsFor, TAILS } from "../correlate/prepare.js";
import { rowsFor } from "../correlate/ranks.js";
import { meanSignal, signalR, testSignal } from "../correlate/signal.js";
import { type Grouping, groupColumnsOf, groupingOf, groupingWarnings } from "../decode/design/grouping.js";
import { type Applied, checkCohort, checkCoverage, checkGroups, mismatch } from "./checks.js";
import { chosenClasses, classScores, lessCovariates, testClasses, trueClasses } from "./classify.js";
import { applyOptions } from "./descriptor.js";
import { associationsOf, type Expressed, express, MEASURES } from "./expression.js";
import { absentColumns, withInherited } from "./inherited.js";
import { repeatedP, repeatedR } from "./repeated.js";
import type { ApplyResult } from "./result.js";

export type ApplyOptions = Options<typeof applyOptions>;
type Given = Settings<typeof applyOptions>;

/** The model's design, but for the columns that are named anew. None when nothing is to be tested. */
function designFor({ design }: Partial<Pick<Applied, "design">>, settings: Given): DesignOptions | undefined {
  const score = settings.score ?? design?.score;
  if (!settings.test || (score === undefined && !design?.oneSample)) return undefined;
  const renamed = settings.covariates !== undefined || settings.formula !== undefined;
  const { covariates, formula } = renamed || !design ? settings : design;
  const { oneSample, method } = design ?? {};
  return { ...settings, score: score === undefined ? [] : [score], covariates, formula, oneSample, method };
}

export function neededFor(frozen: Partial<Pick<Applied, "design">>, settings: Given): string[] {
  const design = designFor(frozen, settings);
  return design
    ? [...neededColumns(design), ...[settings.run, settings.subject].filter((name) => name !== undefined)]
    : [];
}

/** A region was made for one map a person, so only patterns look for columns of runs and people unasked. */
const groupColumnsFor = ({ analysis }: Applied, { table }: Study, settings: Given) =>
  analysis === "correlate" ? settings : groupColumnsOf(table, settings);

/** Adds the columns of families and sites that the model had, or that the table has. */
function withGroups(frozen: Applied, cohort: Study, asked: Given) {
  const inherited = withInherited(frozen.design, [cohort.table], asked);
  const design = designFor(frozen, inherited);
  if (!design) return { study: cohort, settings: inherited };
  const { subject } = groupColumnsFor(frozen, cohort, inherited);
  const { study, groups } = findGroups(cohort, { ...design, subject, categorical: Boolean(frozen.classifier) });
  const settings = { ...inherited, ...groups };
  return { study: completeCases(study, neededFor(frozen, settings)), settings };
}

function groupingFor(frozen: Applied, study: Study, settings: Given, target: Vector): Grouping {
  const { run, subject } = settings;
  if (frozen.design.oneSample && (run ?? subject) !== undefined) {
    throw badOption(
      run ? "run" : "subject",
      run ?? subject,
      "no column for a test of the mean; group its maps with --family",
    );
  }
  const grouping = groupingOf(study, groupColumnsFor(frozen, study, settings), target, copiesToJoin(study, settings));
  if (grouping.structure.units.length > 1) return grouping;
  throw new InputError("too-few-groups", {
    culprit: `--${grouping.unit === "person" ? "subject" : grouping.unit}`,
    problem: `The samples come from one ${grouping.unit}, so nothing shows how they would vary in another.`,
    fix: "Give data from more of them, or --no-test for the scores alone.",
  });
}

async function associate(
  frozen: Applied,
  study: Study,
  design: DesignOptions,
  signal: Vector,
  expressed: Expressed | undefined,
  settings: Given,
  context: RunContext,
) {
  const options = { ...design, variance: study.binary ? "equal" : "unequal" } as const;
  const { models, structure } = designOf(study, options);
  const [model] = models;
  checkGroups(frozen, model);
  if (signal.every((value) => value === signal[0])) {
    const problem = "The model gives every map the same score, so there is nothing to test.";
    throw mismatch("--maps", problem, "Check that the maps differ where the model has weights.");
  }
  const grouping = groupingFor(frozen, study, settings, model.score);
  const isRepeated = grouping.scheme !== "samples";
  const measure = (values: Vector, given: Model, extraCovariates = 0) => {
    if (isRepeated) return repeatedR(values, given, grouping, extraCovariates);
    const r = signalR(values, given);
    return { r, ci: fisherInterval(r, errorOf(given, structure, extraCovariates)) };
  };
  const { shuffler, draws } = drawsFor(models, structure, settings);
  const test = { methods: [], tail: TAILS[settings.tail], shuffler, draws, clusterP: 0 };
  // Under the rank method the region's score is already a sum of ranks, as it was in training.
  const { r, ci, p } = isRepeated
    ? { ...measure(signal, model), p: repeatedP(signal, model, grouping, settings) }
    : await testSignal(signal, model, test, {}, context);
  const scheme = shuffler.kind === "shuffle" ? "smith" : "sign-flip";
  return {
    grouping,
    observed: model.score,
    settings: isRepeated ? {} : ({ permutations: draws, scheme } as const),
    findings: {
      score: model.name,
      covariates: model.covariateNames,
      r,
      ci,
      p,
      ...cohensD(model, r, ci),
      expression: expressed && associationsOf(expressed, model, measure),
      points: { brain: [...signal], score: adjustedScore(model) },
    },
  };
}

function classify(frozen: Applied, study: Study, design: DesignOptions | undefined, settings: Given) {
  const names = frozen.design.groups;
  if (!frozen.classifier || !names) return undefined;
  const raw = classScores(frozen, study);
  const { scores, covariates } = design ? lessCovariates(raw, study, design) : { scores: raw, covariates: [] };
  const said = chosenClasses(scores, names);
  const classes = { names, chosen: [...said] };
  const [target] = design?.score ?? [];
  if (target === undefined) return { scores, classes };
  const truth = trueClasses(names, study, target);
  const grouping = groupingFor(frozen, study, settings, truth);
  const test = testClasses(said, truth, names.length, grouping, settings.permutations, settings.seed);
  return { scores, classes: { ...classes, test }, grouping, truth, findings: { score: target, covariates } };
}

export async function apply(
  frozen: Applied,
  cohort: Study,
  options: ApplyOptions = {},
  context: RunContext = {},
): Promise<Outcome<ApplyResult>> {
  const finish = startResult("apply", context);
  checkCohort(frozen, cohort);
  const { study, settings } = withGroups(frozen, cohort, resolveOptions(applyOptions, options));
  const design = designFor(frozen, settings);
  const { lacking, warnings } = checkCoverage(frozen, study);
  const { features, weights, analysis } = frozen;
  const { method, oneSample } = frozen.design;
  const missing = new Set(study.lacking);

  const hasOneScore = weights.length === features.length;
  const expressed = hasOneScore && analysis !== "correlate" ? express(study.rows, frozen, missing) : undefined;
  const signal =
    analysis === "correlate"
      ? meanSignal(await rowsFor(study, { method, oneSample }, context), features, weights)
      : expressed?.dot;
  const tested = design && signal && (await associate(frozen, study, design, signal, expressed, settings, context));
  const classed = classify(frozen, study, design, settings);
  const grouping = tested?.grouping ?? classed?.grouping;
  const names = classed?.classes.names ?? [];
  const scores: [string, Vector][] = expressed
    ? MEASURES.map((name) => [name, expressed[name]])
    : signal
      ? [["region_score", signal]]
      : names.map((name, own) => [`score_${name}`, classed?.scores[own] as Vector]);

  if (design) warnings.push(...absentColumns(frozen.design, study.table, settings));
  if (grouping && grouping.scheme !== "samples") warnings.push(...groupingWarnings(grouping, settings.permutations));
  const resolved = {
    ...settings,
    test: Boolean(design),
    score: design?.score?.[0],
    covariates: design?.covariates && [...design.covariates],
    formula: design?.formula,
    run: grouping?.columns.run,
    subject: grouping?.columns.subject,
    method,
    scheme: grouping?.scheme,
    ...tested?.settings,
  };
  const result: ApplyResult = {
    source: analysis === "correlate" ? undefined : analysis === "decode" ? "decoder" : "weights",
    subjects: study.ids.length,
    groups: grouping && { unit: grouping.unit, count: grouping.structure.units.length },
    features: features.filter((feature) => !missing.has(feature)).length,
    lost: lacking,
    covariates: [],
    ...classed?.findings,
    ...tested?.findings,
    classes: classed?.classes,
    training: frozen.training,
    dropped: study.dropped,
    ids: study.ids,
    scores: scores.map(([name, values]) => ({
      name,
      values: Array.from(values, (value) => (Number.isFinite(value) ? value : null)),
    })),
    ...finish(resolved, warnings),
  };

  const named = (classes: ArrayLike<number>) => Array.from(classes, (own) => names[own]);
  const observed = classed?.truth ? named(classed.truth) : tested?.observed;
  const columns: Record<string, ArrayLike<string | number>> = {
    participant_id: study.ids,
    ...(observed && { score: observed }),
    ...Object.fromEntries(scores),
    ...(classed && { predicted: named(classed.classes.chosen) }),
  };
  const rows = () => study.ids.map((_, i) => Object.values(columns).map((column) => column[i]));
  const file = analysis === "correlate" ? "region_scores.tsv" : "pattern_scores.tsv";
  return { result, artefacts: [tableArtefact(file, Object.keys(columns), rows)] };
}
