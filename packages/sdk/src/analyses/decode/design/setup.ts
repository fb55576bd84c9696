// From a study and options to a problem and its folds, or a refusal before anything is computed.

import { codeTerm } from "../../../design/coding.js";
import { completeCases, copiesToJoin } from "../../../design/design.js";
import { checkLevels, outlyingScore } from "../../../design/slips.js";
import { hypothesesOf } from "../../../design/terms.js";
import { findGroups } from "../../../design/unnamed.js";
import { inputError } from "../../../errors.js";
import { categoryOf, findColumn, variableOf } from "../../../formats/tables/columns.js";
import { badOption, type Settings } from "../../../registry/options.js";
import { makeFolds } from "../../../resampling/folds.js";
import { centred, orthonormalise, residualOf, unitResidual, type Vector } from "../../../stats/linear.js";
import type { Study } from "../../../study/study.js";
import { formatCount } from "../../../wording.js";
import type { decodeOptions } from "../descriptor.js";
import type { ModelName, Problem } from "../problem.js";
import { usualDraws } from "../problem.js";
import { workOf } from "../split.js";
import { checkFolds, defaultFolds } from "./folds.js";
import { groupColumnsOf, groupingOf, groupingWarnings, ordersOf } from "./grouping.js";

type Given = Settings<typeof decodeOptions>;

const [LEAST_SAMPLES, MOST_SAMPLES] = [8, 4000];
const MOST_CLASSES = 100;
const MOST_PENALTIES = 100;
/** The lasso holds every prepared value in the kernel. */
const MOST_LASSO_VALUES = 2 ** 29;
const MOST_PICKS = 2 ** 24;

/** Multiply-adds that the default repeats may take. */
const CHEAP = 2e10;

export const neededBy = ({ target, covariates = [], run, subject, site }: Given): string[] =>
  [target, ...covariates, run, subject, site].filter((name) => name !== undefined);

function targetOf({ table }: Study, settings: Given) {
  const column = findColumn(table, settings.target);
  const { name } = column;
  const variable = settings.categorical ? categoryOf(column, table) : variableOf(column, table);
  const distinct = new Set(variable.kind === "number" ? variable.values : variable.codes).size;
  if (distinct < 2)
    throw inputError("constant-column", name, `"${name}" is the same in every sample.`, "Choose a target that varies.");
  if (variable.kind === "number" && distinct > 2) return { name, levels: [], values: variable.values };
  const { levels, codes } = variable.kind === "category" ? variable : categoryOf(column, table);
  checkLevels(name, { levels, codes });
  if (levels.length > MOST_CLASSES) {
    const problem = `"${name}" has ${formatCount(levels.length)} classes; the limit is ${MOST_CLASSES}.`;
    throw inputError("too-many-levels", name, problem, "Check that it is the column you meant, or merge rare classes.");
  }
  return { name, levels, values: Float64Array.from(codes) };
}

function modelOf({ model, penalties }: Given, classes: number): ModelName {
  if (!classes && (model === "lda" || model === "mean")) {
    throw badOption(
      "model",
      model,
      "ridge, map, lasso or svr for a score, or --categorical if its numbers name classes",
    );
  }
  if (penalties && (["map", "lda", "mean"].includes(model) || !penalties.length || penalties.length > MOST_PENALTIES)) {
    throw badOption("penalties", penalties.join(), `up to ${MOST_PENALTIES} values, for ridge, lasso, svr or svm`);
  }
  return model === "svr" || model === "svm" ? (classes ? "svm" : "svr") : model;
}

function topOf(select: string | undefined): number | undefined {
  if (select === undefined) return undefined;
  const top = Number(/^top:\s*(\d+)$/i.exec(select)?.[1]);
  if (top >= 1) return top;
  throw badOption("select", select, "a count of features, as in top:500");
}

function checkSize(samples: number, features: number, model: ModelName): void {
  if (samples < LEAST_SAMPLES || samples > MOST_SAMPLES) {
    const problem = `There are ${formatCount(samples)} samples; decoding takes ${LEAST_SAMPLES} to ${formatCount(MOST_SAMPLES)}.`;
    if (samples < LEAST_SAMPLES) throw inputError("too-few-people", "--maps", problem, "Give more maps.");
    throw inputError(
      "too-large",
      "--maps",
      problem,
      "Take a part with --where, or give one pattern for each run and condition.",
    );
  }
  if (model !== "lasso" || samples * features <= MOST_LASSO_VALUES) return;
  const problem = `The lasso holds at most ${formatCount(MOST_LASSO_VALUES)} values, and these maps have ${formatCount(samples * features)}.`;
  throw inputError("too-large", "--model", problem, "Give a smaller --mask, or use ridge.");
}

function checkSeparable(target: Vector, classes: number, basis: Vector[], name: string): void {
  const indicator = (own: number) => target.map((value) => Number(value === own));
  const columns = classes ? Array.from({ length: classes }, (_, own) => indicator(own)) : [target];
  if (columns.every((column) => unitResidual(column, basis))) return;
  const problem = `The covariates fully determine ${classes > 2 ? "a class of " : ""}"${name}", so nothing is left to predict.`;
  throw inputError("collinear-design", name, problem, "Leave the covariate or the site out.");
}

function withGroups(given: Study, asked: Given) {
  const complete = completeCases(given, neededBy(asked));
  const { subject } = groupColumnsOf(complete.table, asked);
  const { study, groups } = findGroups(complete, { ...asked, subject, score: [asked.target] });
  const settings = { ...asked, ...groups };
  return { study: completeCases(study, neededBy(settings)), settings };
}

export function setUp(given: Study, asked: Given, narrow: (study: Study) => Pick<Problem, "rows" | "global">) {
  const { study, settings } = withGroups(given, asked);
  const { table } = study;
  const { rows, global } = narrow(study);
  checkSize(rows.length, rows[0]?.length ?? 0, settings.model);
  const { name, levels, values: target } = targetOf(study, settings);
  const classes = levels.length;
  const model = modelOf(settings, classes);
  const [{ adjusted }] = hypothesesOf({ score: [name], covariates: settings.covariates, site: settings.site });
  const terms = adjusted.map((term) => codeTerm(term, table, false));
  const covariates = [target.map(() => 1), ...terms.flatMap(({ columns }) => columns.map(({ values }) => values))];
  const basis = orthonormalise(covariates);
  checkSeparable(target, classes, basis, name);

  const grouping = groupingOf(study, groupColumnsOf(table, settings), target, copiesToJoin(study, settings));
  const { structure, unit } = grouping;
  const unitOf = new Int32Array(rows.length);
  for (const [at, members] of structure.units.entries()) for (const sample of members) unitOf[sample] = at;
  const top = topOf(settings.select);
  const usual = usualDraws(model, top !== undefined);
  const permutations = settings.permutations ?? usual;
  if (top && Math.min(top, rows[0].length) * permutations > MOST_PICKS) {
    throw badOption(
      "select",
      settings.select,
      `at most ${formatCount(Math.floor(MOST_PICKS / permutations))} features, or fewer --permutations`,
    );
  }
  const innerFolds = settings.innerFolds ?? (model === "ridge" && unit === "sample" ? undefined : 5);
  const { scale, penalties, shrinkage, seed } = settings;
  const exchangeable = classes ? target : residualOf(target, basis);
  const unshuffled = {
    rows,
    target,
    exchangeable,
    classes,
    covariates,
    global: centred(global),
    unitOf,
    model,
    scale,
    top,
    penalties,
    innerFolds,
    shrinkage,
  };

  const usualFolds = settings.folds === undefined || structure.units.length < 2 ? defaultFolds(grouping) : 5;
  const count = settings.folds ?? String(usualFolds);
  // The default ignores --permutations, so that skipping the test does not change the estimate.
  const affordable = [20, 5].find((times) => times * Number(count) * workOf(unshuffled, usual) <= CHEAP) ?? 1;
  const wanted = Number(count) === structure.units.length ? 1 : (settings.repeats ?? affordable);
  const { folds, repeats } = makeFolds({ folds: count, repeats: wanted, seed }, table, structure);
  const warnings = [
    ...study.warnings,
    ...(classes ? [] : outlyingScore(name, target, study.ids)),
    ...checkFolds(folds, unshuffled, name, levels),
    ...groupingWarnings(grouping, permutations),
  ];
  const problem: Problem = { ...unshuffled, orders: ordersOf(grouping, seed, permutations) };
  return {
    study,
    name,
    levels,
    covariateNames: terms.map((term) => term.name),
    grouping,
    problem,
    folds,
    /** The folds of the first repeat. */
    firstFolds: folds.slice(0, folds.length / repeats),
    warnings,
    settings: {
      ...settings,
      ...grouping.columns,
      model,
      folds: count,
      repeats,
      innerFolds,
      permutations,
      scheme: grouping.scheme,
    },
  };
}

export type Setup = ReturnType<typeof setUp>;
