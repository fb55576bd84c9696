// All that is said of one measured column.

import { fisherError, fisherInterval } from "../../../stats/intervals.js";
import { centred, clampedR, dot, lengthOf, meanOf } from "../../../stats/linear.js";
import { completeColumns, intraclassIfDefined } from "../icc.js";
import { posteriorOf } from "../model/posterior.js";
import type { Sample } from "../model/sample.js";
import { type NoiseModel, pooled, type Standardised, standardise } from "../model/standardise.js";
import { projectConsistency, projectIcc } from "../projection.js";
import type { Measure } from "../result.js";
import { effectOf, hasRepeats, type Session, trialCount, trialErrorOf } from "./cells.js";
import { internalConsistencyOf, splitHalfOf } from "./within-session.js";

const FEWEST_WITH_SCORE = 5;

/** A value for each person, NaN where it is missing. */
export interface Score {
  name: string;
  values: Float64Array;
}

/** A model to sample, and what its sample then adds to the measure. */
export interface Fit extends Standardised {
  complete(sample: Sample): void;
}

export interface Measured {
  measure: Measure;
  /** Everyone's plain effect in each session. */
  effects: Float64Array[];
  fits: Fit[];
}

type Settings = NoiseModel & { hierarchical: boolean; goal: number };

function relateToScore(sessions: Session[], { name, values }: Score, settings: Settings) {
  const session = pooled(sessions);
  const [measure, score] = completeColumns([session.map(effectOf), values]);
  const [x, y] = [measure, score].map((column) => centred(Float64Array.from(column)));
  const r = clampedR(dot(x, y) / (lengthOf(x) * lengthOf(y)));
  if (measure.length < FEWEST_WITH_SCORE || Number.isNaN(r)) return undefined;
  const observed = { r, ci: fisherInterval(r, fisherError(measure.length, 0)) };
  const related: NonNullable<Measure["score"]> = {
    name,
    subjects: measure.length,
    observed,
    points: { measure, score },
  };
  const model = settings.hierarchical ? standardise([session], settings, values) : undefined;
  const fit: Fit | undefined = model && {
    ...model,
    complete(sample) {
      related.hierarchical = posteriorOf(sample, model);
    },
  };
  return { related, fit };
}

function retestFit(measure: Measure, pair: Session[], settings: Settings): Fit | undefined {
  const model = standardise(pair, settings);
  if (!model) return undefined;
  return {
    ...model,
    complete(sample) {
      measure.hierarchical = posteriorOf(sample, model);
    },
  };
}

export function measureOf(name: string, sessions: Session[], score: Score | undefined, settings: Settings): Measured {
  const effects = sessions.map((session) => Float64Array.from(session, effectOf));
  const points = completeColumns(effects);
  const measure: Measure = { name, subjects: points[0].length, points };
  if (sessions.length > 1) measure.icc = intraclassIfDefined(points);

  const cells = sessions.flat().filter(({ length }) => length);
  if (cells.filter(hasRepeats).length > cells.length / 2) {
    measure.trials = meanOf(cells.map(trialCount));
    measure.splitHalf = splitHalfOf(sessions[0]);
    measure.internalConsistency = internalConsistencyOf(sessions[0]);
    const whole = sessions.flatMap((session) =>
      session.filter((_, person) => effects.every((each) => Number.isFinite(each[person]))),
    );
    const trialError = trialErrorOf(whole);
    if (measure.icc && trialError.variance > 0)
      measure.projection = projectIcc(points, trialError, measure.trials, settings.goal);
    if (sessions.length === 1 && measure.internalConsistency)
      measure.projection = projectConsistency(measure.internalConsistency, measure.trials, settings.goal);
  }
  const retest = measure.icc && settings.hierarchical ? retestFit(measure, sessions.slice(0, 2), settings) : undefined;
  const withScore = score && relateToScore(sessions, score, settings);
  if (withScore) measure.score = withScore.related;
  return { measure, effects, fits: [retest, withScore?.fit].filter((fit) => fit !== undefined) };
}
