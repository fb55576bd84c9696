import { startsOf } from "../../../collections.js";
import type { RunContext } from "../../../context.js";
import { eachApart } from "../../../engine/keeping.js";
import { threadCount } from "../../../engine/stage.js";
import { InputError, type Warning } from "../../../errors.js";
import { quoted } from "../../../formats/tables/cells.js";
import { categoryOf } from "../../../formats/tables/columns.js";
import { type Options, resolveOptions, type Settings } from "../../../registry/options.js";
import { type Outcome, startResult } from "../../../registry/result.js";
import { keysBeside, keysOf } from "../../../study/people/ids.js";
import { countOf, listOf } from "../../../wording.js";
import { trialOptions } from "../descriptor.js";
import { sampleModels } from "../model/sample.js";
import { effectsArtefact, regionsArtefact } from "../outputs.js";
import { briefly, medianIcc } from "../regions.js";
import type { ReliabilityResult } from "../result.js";
import { type Arrangement, arrangeTrials, type Labels, type TrialLabels } from "./arrange.js";
import { cautions } from "./cautions.js";
import { sessionsOf } from "./cells.js";
import { type Measured, measureOf, type Score } from "./measure.js";

type LabelArray = ArrayLike<string | number | null>;

export interface TrialRegion {
  name: string;
  /** One per trial. NaN is missing. */
  values: ArrayLike<number>;
}

/** A behavioural score, by participant id. */
export interface PersonScores {
  name: string;
  ids: readonly (string | number)[];
  values: ArrayLike<number>;
}

/** Arrays with one entry per trial. A table of scores is the case of one trial per person and session. */
export interface Trials {
  subject: LabelArray;
  session?: LabelArray;
  condition?: LabelArray;
  /** One measure, or many that were taken on the same trials. */
  regions: readonly TrialRegion[];
  score?: PersonScores;
}

export type ReliabilityOptions = Options<typeof trialOptions>;
type TrialSettings = Settings<typeof trialOptions>;

/** Regions are sampled this many at a time, so that only their draws are in memory. */
const REGIONS_AT_ONCE = 32;

function scoreOf({ name, ids, values }: PersonScores, people: readonly string[]): Score {
  const known = keysOf(people);
  const byKey = new Map(keysBeside(ids.map(String), known).map((key, row) => [key, values[row]]));
  return { name, values: Float64Array.from(known.keys, (key) => byKey.get(key) ?? Number.NaN) };
}

async function measureRegions(
  arrangement: Arrangement,
  regions: readonly TrialRegion[],
  score: Score | undefined,
  settings: TrialSettings,
  context: RunContext,
) {
  const measured: Omit<Measured, "fits">[] = [];
  const tied: string[] = [];
  const firsts = startsOf(regions.length, REGIONS_AT_ONCE);
  await eachApart(firsts, context, async (first, context) => {
    context.signal?.throwIfAborted();
    const some = regions
      .slice(first, first + REGIONS_AT_ONCE)
      .map(({ name, values }) => measureOf(name, sessionsOf(arrangement, values), score, settings));
    const fits = some.flatMap(({ fits }) => fits);
    const onProgress: RunContext["onProgress"] = ({ stage, done, total }) =>
      context.onProgress?.({ stage, done: first + Math.floor((some.length * done) / total), total: regions.length });
    const models = fits.map(({ data }) => data);
    const samples = await sampleModels(models, settings, regions.length > 1 ? { ...context, onProgress } : context);
    for (const [index, fit] of fits.entries()) fit.complete(samples[index]);
    for (const { measure, effects, fits } of some) {
      measured.push({ measure, effects });
      if (fits.some(({ isTied }) => isTied)) tied.push(measure.name);
    }
  });
  return { measured, tied };
}

function requireAnswer(measured: Omit<Measured, "fits">[], sessions: number, score?: Score): void {
  const measures = measured.map(({ measure }) => measure);
  const names = listOf(measures.map(({ name }) => quoted(name)));
  if (score && !measures.some((measure) => measure.score)) {
    throw new InputError("too-few-people", {
      culprit: score.name,
      problem: `${quoted(score.name)} cannot be correlated with ${names}: ${countOf(score.values.filter(Number.isFinite).length, "person has", "people have")} both, and it takes at least 5 whose values differ.`,
      fix: "Check that the ids are spelled alike in both tables.",
    });
  }
  if (measures.some(({ icc, splitHalf, score }) => (sessions > 1 ? icc : splitHalf) ?? score)) return;
  if (sessions === 1 && measures.every(({ trials }) => trials === undefined)) {
    throw new InputError("one-session", {
      culprit: "--session",
      problem: `There is one session only, and one value of ${names} per person, so nothing is measured twice.`,
      fix: "Name the column of sessions with --session, or give the single trials.",
    });
  }
  throw new InputError("no-variation", {
    culprit: measures[0].name,
    problem: `Too few people have values of ${names} that differ, so there is no order of people to repeat.`,
    fix: "Check that --value names the measured column.",
  });
}

export async function reliabilityOfLabelled(
  labels: TrialLabels,
  { regions, score: scores }: Pick<Trials, "regions" | "score">,
  settings: TrialSettings,
  context: RunContext,
  earlier: Warning[] = [],
): Promise<Outcome<ReliabilityResult>> {
  const finish = startResult("reliability", { threads: threadCount(context) });
  const arrangement = arrangeTrials(labels, settings, regions);
  const { ids, sessions, contrast, dropped } = arrangement;
  const score = scores && scoreOf(scores, ids);
  const { measured, tied } = await measureRegions(arrangement, regions, score, settings, context);
  requireAnswer(measured, sessions.length, score);

  const measures = measured.map(({ measure }) => measure);
  const several = measures.length > 1;
  const summary = several
    ? {
        name: countOf(measures.length, "region"),
        subjects: ids.length - dropped.length,
        icc: medianIcc(measures),
        trials: measures.find(({ trials }) => trials)?.trials,
        regions: measures.map(briefly),
      }
    : measures[0];
  const warnings = [...earlier, ...arrangement.warnings, ...cautions(measures, arrangement, tied, score)];
  return {
    result: {
      source: summary.trials === undefined ? "scores" : "trials",
      sessions,
      contrast,
      ...summary,
      dropped,
      ...finish({ ...settings, contrast }, warnings),
    },
    artefacts: [regionsArtefact(measures), effectsArtefact(ids, sessions, measured)],
  };
}

function labelsOf(name: string, values: LabelArray): Labels {
  const cells = Array.from(values, (value) => (value === null || Number.isNaN(value) ? null : String(value)));
  return { name, ...categoryOf({ name, cells }) };
}

export const labelled = ({ subject, session, condition }: Omit<Trials, "regions">): TrialLabels => ({
  subject: labelsOf("subject", subject),
  session: session && labelsOf("session", session),
  condition: condition && labelsOf("condition", condition),
});

export function reliability(trials: Trials, options: ReliabilityOptions = {}, context: RunContext = {}) {
  const { subject, session, condition, regions } = trials;
  const arrays = [session ?? subject, condition ?? subject, ...regions.map(({ values }) => values)];
  if (!regions.length || arrays.some(({ length }) => length !== subject.length)) {
    throw new InputError("bad-arrays", {
      culprit: "regions",
      problem: regions.length ? "The arrays of the trials differ in length." : "There are no regions.",
      fix: "Give subject, session, condition and the values of one or more regions, each with one entry per trial.",
    });
  }
  return reliabilityOfLabelled(labelled(trials), trials, resolveOptions(trialOptions, options), context);
}
