import type { RunContext } from "../../../context.js";
import { eachApart } from "../../../engine/keeping.js";
import { threadCount } from "../../../engine/stage.js";
import type { Warning } from "../../../errors.js";
import type { Artefact } from "../../../formats/source.js";
import { tableArtefact } from "../../../formats/tables/write.js";
import { pickSettings, type Settings } from "../../../registry/options.js";
import { type Outcome, startResult } from "../../../registry/result.js";
import type { FeatureGroup } from "../../../study/atlas.js";
import type { RollCall } from "../../../study/roll-call.js";
import type { Study } from "../../../study/study.js";
import { writeFeatures } from "../../../study/write.js";
import { countOf } from "../../../wording.js";
import type { Preparation } from "../../extract/result.js";
import { trialOptions } from "../descriptor.js";
import { briefly } from "../regions.js";
import type { Measure, ReliabilityResult } from "../result.js";
import { arrangeTrials } from "../trials/arrange.js";
import { labelled, reliability } from "../trials/from-trials.js";
import { rollCallOfTrials } from "../trials/roll-call.js";
import { scoreVisits } from "./score-visits.js";
import type { discriminantOptions } from "./specs.js";
import { type PatternRun, type Sides, type Visit, visitsOf } from "./visits.js";
import { estimateOf, SCORE_NAMES, SCORES, type ScoreName, type Way, waysFor } from "./ways.js";

export interface PatternStudy extends Pick<Study, "space" | "write"> {
  runs: PatternRun[];
  sides: Sides;
  parcels: FeatureGroup[];
  warnings: Warning[];
  preparation?: Preparation;
}

export type CompareSettings = Settings<typeof trialOptions> & Settings<typeof discriminantOptions>;
type Measures = Record<ScoreName, Measure[]>;

/**
 * Halves of one session share the runs that their weights came from, so they agree even on noise, and more trials
 * would also improve the weights. Split-half figures and projections would mislead, and are dropped.
 */
function retestOnly(measure: Measure, { features }: FeatureGroup): Measure {
  const { name, subjects, icc, hierarchical, trials } = briefly(measure);
  return { name, subjects, icc, hierarchical, trials, features: features.length };
}

function bothWarnings([ofMean, ofLda]: Warning[][]): Warning[] {
  const isIn = (others: Warning[]) => (warning: Warning) => others.some(({ message }) => message === warning.message);
  const own = (warnings: Warning[], others: Warning[], score: ScoreName) =>
    warnings
      .filter((each) => !isIn(others)(each))
      .map(({ code, message }) => ({ code, message: `${SCORES[score]}: ${message}` }));
  return [...ofMean.filter(isIn(ofLda)), ...own(ofMean, ofLda, "mean"), ...own(ofLda, ofMean, "lda")];
}

function layersOf({ space, parcels }: PatternStudy, measures: Measures, ways: Way[]): Record<string, Float32Array> {
  const layers = ways.flatMap(({ id, score, by }) =>
    ["", "_low", "_high"].map((ending, part) => {
      const layer = new Float32Array(space.elements.length).fill(Number.NaN);
      for (const [parcel, { features }] of parcels.entries()) {
        const estimate = estimateOf(measures[score][parcel], by);
        if (!estimate) continue;
        const value = part ? estimate.ci[part - 1] : estimate.r;
        for (let i = 0; i < features.length; i++) layer[features[i]] = value;
      }
      return [id + ending, layer];
    }),
  );
  return Object.fromEntries(layers);
}

function comparisonTable(measures: Measures, ways: Way[]): Artefact {
  const header = ["name", "features", ...ways.flatMap(({ id }) => [id, `${id}_low`, `${id}_high`])];
  return tableArtefact("reliability.tsv", header, () =>
    measures.mean.map(({ name, features }, parcel) => [
      name,
      features,
      ...ways.flatMap(({ score, by }) => {
        const estimate = estimateOf(measures[score][parcel], by);
        return [estimate?.r, estimate?.ci[0], estimate?.ci[1]];
      }),
    ]),
  );
}

/** For each trial, in the order in which they are scored. */
function labelsOf(visits: readonly Visit[], contrast: readonly string[]) {
  const trials = visits.flatMap((visit) => visit.runs.flatMap(({ sides }) => sides.map((side) => ({ visit, side }))));
  return {
    subject: trials.map(({ visit }) => visit.person),
    session: trials.map(({ visit }) => visit.session),
    condition: trials.map(({ side }) => contrast[side]),
  };
}

/** Who `comparePatterns` would take. No pattern is read. */
export function rollCallOfPatterns(study: PatternStudy, settings: CompareSettings): RollCall {
  const { contrast } = study.sides;
  const { visits, sessions, warnings } = visitsOf(study.runs, study.sides, settings.sessions);
  const arrangement = arrangeTrials(labelled(labelsOf(visits, contrast)), { contrast, sessions });
  return rollCallOfTrials(arrangement, [...study.warnings, ...warnings]);
}

/** Each parcel's reliability as a mean and as an LDA score, by the ICC and by the hierarchical model. */
export async function comparePatterns(
  study: PatternStudy,
  settings: CompareSettings,
  context: RunContext,
): Promise<Outcome<ReliabilityResult>> {
  const finish = startResult("reliability", { threads: threadCount(context) });
  const { space, parcels, preparation } = study;
  const { contrast } = study.sides;
  const { visits, sessions, warnings } = visitsOf(study.runs, study.sides, settings.sessions);
  const members = parcels.map(({ features }) => Int32Array.from(features));
  const { shrinkage } = settings;
  const scores = await scoreVisits(visits, { parcels: members, features: space.elements.length, shrinkage }, context);

  const labels = labelsOf(visits, contrast);
  const options = { ...pickSettings(trialOptions, settings), contrast, sessions };
  const outcomes = await eachApart(SCORE_NAMES, context, (score, context) => {
    const regions = parcels.map(({ name }, parcel) => ({ name, values: scores[parcel][score] }));
    const onProgress: RunContext["onProgress"] = (progress) =>
      context.onProgress?.({ ...progress, stage: `${progress.stage} (${SCORES[score]})` });
    return reliability({ ...labels, regions }, options, { ...context, onProgress });
  });

  const results = outcomes.map(({ result }) => result);
  const [mean, lda] = results.map((result) =>
    (result.regions ?? [result]).map((each, at) => retestOnly(each, parcels[at])),
  );
  const ways = waysFor(settings.hierarchical);
  const layers = layersOf(study, { mean, lda }, ways);
  const effects = outcomes.flatMap(({ artefacts }, at) =>
    artefacts
      .filter(({ name }) => name === "people.tsv")
      .map((each) => ({ ...each, name: `people-${SCORE_NAMES[at]}.tsv` })),
  );
  const [{ subjects, trials: perVisit, dropped }] = results;
  return {
    result: {
      source: "patterns",
      name: parcels.length > 1 ? countOf(parcels.length, "parcel") : parcels[0].name,
      subjects,
      trials: perVisit,
      sessions,
      contrast,
      comparison: { mean, lda, preparation },
      dropped,
      ...finish({ ...settings, contrast }, [
        ...study.warnings,
        ...warnings,
        ...bothWarnings(results.map((each) => each.warnings)),
      ]),
    },
    maps: { space, layers },
    artefacts: [
      comparisonTable({ mean, lda }, ways),
      ...effects,
      ...Object.entries(layers).flatMap(([id, layer]) => writeFeatures(study, `maps/${id}`, layer)),
    ],
  };
}
