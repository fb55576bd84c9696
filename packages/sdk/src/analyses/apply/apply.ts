import type { RunContext } from "../../context.js";
import { designOf } from "../../design/design.js";
import type { Model } from "../../design/model.js";
import type { DesignOptions } from "../../design/terms.js";
import { InputError, type Warning } from "../../errors.js";
import { tableArtefact } from "../../formats/tables/write.js";
import { flagOf, type Options, resolveOptions, type Settings } from "../../registry/options.js";
import { type Outcome, startResult } from "../../registry/result.js";
import type { Study } from "../../study/study.js";
import { formatCount, listOf } from "../../wording.js";
import { adjustedScore, cohensD } from "../correlate/effect-size.js";
import { type FrozenModel, spaceOf } from "../correlate/frozen-model.js";
import { drawsFor, TAILS } from "../correlate/prepare.js";
import { rowsFor } from "../correlate/ranks.js";
import { meanSignal, testSignal } from "../correlate/signal.js";
import { applyOptions } from "./descriptor.js";
import { associationsOf, express } from "./expression.js";
import type { ApplyResult } from "./result.js";
import type { WeightMap } from "./weight-map.js";

type Applied = FrozenModel | WeightMap;
export type ApplyOptions = Options<typeof applyOptions>;

/** With more of the region missing than this, it is no longer the model that is being tested. */
const MOST_LACKING = 0.1;
/** A published map was made under another mask, so some loss is usual. */
const MOST_LACKING_OF_MAP = 0.5;

const mismatch = (culprit: string, problem: string, fix: string) =>
  new InputError("model-mismatch", { culprit, problem, fix });

/** The model's design, but for the columns that are named anew. */
export function designFor({ design }: Applied, settings: Settings<typeof applyOptions>): DesignOptions {
  const score = settings.score ?? design.score;
  const renamed = settings.covariates !== undefined || settings.formula !== undefined;
  const { covariates, formula } = renamed ? settings : design;
  return {
    ...settings,
    score: score === undefined ? [] : [score],
    covariates,
    formula,
    oneSample: design.oneSample,
    method: design.method,
  };
}

function checkCohort(frozen: FrozenModel, study: Study): void {
  if (frozen.maps.paired !== Boolean(study.paired)) {
    const kind = frozen.maps.paired ? "differences between paired maps" : "single maps";
    throw mismatch(
      "--paired",
      `The model was made from ${kind}.`,
      `${frozen.maps.paired ? "Give" : "Leave out"} --paired.`,
    );
  }
  const { elements } = spaceOf(frozen);
  if (elements.length !== study.space.elements.length || elements.some((each, i) => each !== study.space.elements[i])) {
    throw mismatch(
      "--maps",
      "The study does not have the model's features.",
      "Read it with loadCohort(model, sources).",
    );
  }
}

/** A group's sign is only the same when the groups come in the same order. */
function checkGroups({ design: { groups } }: Applied, model: Model): void {
  if (model.test === "f")
    throw mismatch(model.name, `"${model.name}" has more than two levels.`, "Pick two with --where.");
  if (!groups || groups.join().toLowerCase() === model.groups?.join().toLowerCase()) return;
  throw mismatch(
    model.name,
    `The model compares ${listOf(groups)}, but "${model.name}" holds ${model.groups ? listOf(model.groups) : "numbers"}.`,
    "Code the groups as they were coded for the model.",
  );
}

function warningsFor(
  frozen: Applied,
  study: Study,
  settings: Settings<typeof applyOptions>,
  lacking: number,
  weighted: number,
): Warning[] {
  const warnings = [...study.warnings];
  const share = `${formatCount(lacking)} of the ${frozen.analysis === "correlate" ? "region" : "pattern"}'s ${formatCount(weighted)} features`;
  if (lacking > (frozen.analysis === "weights" ? MOST_LACKING_OF_MAP : MOST_LACKING) * weighted) {
    throw mismatch(
      "--maps",
      `Some of the new maps lack ${share}.`,
      "Check their coverage with truer inspect, and leave out those that are cut short.",
    );
  }
  if (lacking)
    warnings.push({
      code: "region-incomplete",
      message: `Some of the new maps lack ${share}, which are left out for everyone.`,
    });
  for (const name of ["site", "family"] as const) {
    if (frozen.design[name] === undefined || settings[name] !== undefined) continue;
    warnings.push({
      code: `no-${name}`,
      message: `The model's cohort had a ${name} column, and ${flagOf(name)} is not given for this one.`,
    });
  }
  return warnings;
}

export async function apply(
  frozen: Applied,
  cohort: Study,
  options: ApplyOptions = {},
  context: RunContext = {},
): Promise<Outcome<ApplyResult>> {
  const finish = startResult("apply", context);
  const settings = resolveOptions(applyOptions, options);
  if (frozen.analysis !== "weights") checkCohort(frozen, cohort);
  else if (frozen.space !== cohort.space) {
    throw mismatch(
      "--weights",
      "The weights were read for another study.",
      "Read them with readWeightMap(sources, cohort).",
    );
  }
  const design: DesignOptions = { ...designFor(frozen, settings), variance: cohort.binary ? "equal" : "unequal" };
  const { study, models, structure } = designOf(cohort, design);
  const [model] = models;
  checkGroups(frozen, model);
  const missing = new Set(study.lacking);
  const lacking = frozen.features.filter((feature) => missing.has(feature)).length;
  const outside = frozen.analysis === "weights" ? frozen.outside : 0;
  const lost = outside + frozen.features.filter((feature, at) => missing.has(feature) && frozen.weights[at]).length;
  const warnings = warningsFor(frozen, study, settings, lost, outside + frozen.weights.filter(Boolean).length);

  const expressed = frozen.analysis === "correlate" ? undefined : express(study.rows, frozen, missing);
  const signal = expressed?.dot ?? meanSignal(await rowsFor(study, design, context), frozen.features, frozen.weights);
  const { shuffler, draws } = drawsFor(models, structure, settings);
  const test = { methods: [], tail: TAILS[settings.tail], shuffler, draws, clusterP: 0 };
  // Under the rank method the region's score is already a sum of ranks, as it was in training.
  const { r, ci, p } = await testSignal(signal, model, test, {}, context);
  const resolved = {
    ...settings,
    score: design.score?.[0],
    covariates: design.covariates && [...design.covariates],
    formula: design.formula,
  };
  const result: ApplyResult = {
    source: expressed && (frozen.analysis === "decode" ? "decoder" : "weights"),
    subjects: study.ids.length,
    features: frozen.features.length - lacking,
    score: model.name,
    covariates: model.covariateNames,
    r,
    ci,
    p,
    ...cohensD(model, r, ci),
    training: frozen.training,
    expression: expressed && { ...associationsOf(expressed, model, structure), lost },
    dropped: study.dropped,
    ids: study.ids,
    points: { brain: [...signal], score: adjustedScore(model) },
    ...finish(
      {
        ...resolved,
        permutations: draws,
        method: frozen.design.method,
        scheme: shuffler.kind === "shuffle" ? "smith" : "sign-flip",
      } as const,
      warnings,
    ),
  };
  if (expressed) {
    const measures = ["dot", "cosine", "pearson", "global"] as const;
    const rows = () => study.ids.map((id, i) => [id, model.score[i], ...measures.map((name) => expressed[name][i])]);
    return { result, artefacts: [tableArtefact("pattern_scores.tsv", ["participant_id", "score", ...measures], rows)] };
  }
  const rows = () => study.ids.map((id, i) => [id, model.score[i], signal[i]]);
  return { result, artefacts: [tableArtefact("region_scores.tsv", ["participant_id", "score", "region_score"], rows)] };
}
