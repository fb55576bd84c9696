// Intraclass correlations, after Shrout and Fleiss (1979) and McGraw and Wong (1996).

import { InputError } from "../../errors.js";
import { lengthened } from "../../stats/attenuation.js";
import { criticalR } from "../../stats/distributions.js";
import type { Interval } from "../../stats/intervals.js";
import { meanOf, squaresOf } from "../../stats/linear.js";
import type { FormsWithLimits } from "./result.js";

export const FEWEST_PEOPLE = 3;

export interface Shape {
  people: number;
  sessions: number;
}

/** The mean squares of a two-way table. */
export interface MeanSquares {
  person: number;
  session: number;
  error: number;
}

export interface Intraclass extends FormsWithLimits {
  /** The same for the mean over the sessions. */
  ofMean: FormsWithLimits;
}

/** The F that 2.5% of its distribution exceeds. */
export function upperF(numeratorDf: number, denominatorDf: number): number {
  const share = criticalR(0.025, denominatorDf, numeratorDf) ** 2;
  return (share * denominatorDf) / ((1 - share) * numeratorDf);
}

const fromRatio = (ratio: number, sessions: number): number => 1 - sessions / (ratio + sessions - 1);

const withinPeople = ({ session, error }: MeanSquares, people: number) => (session + (people - 1) * error) / people;

export const consistencyOf = ({ person, error }: MeanSquares, { sessions }: Shape): number =>
  fromRatio(person / error, sessions);

export const oneWayOf = (squares: MeanSquares, { people, sessions }: Shape): number =>
  fromRatio(squares.person / withinPeople(squares, people), sessions);

export const agreementOf = ({ person, session, error }: MeanSquares, { people, sessions }: Shape): number =>
  (person - error) / (person + (sessions - 1) * error + (sessions * (session - error)) / people);

/** Turns a ratio of mean squares into the exact 95% interval of its ICC. The quantiles are found only once. */
export function ratioLimits({ people, sessions }: Shape, errorDf = (people - 1) * (sessions - 1)) {
  const [down, up] = [upperF(people - 1, errorDf), upperF(errorDf, people - 1)];
  return {
    low: (ratio: number) => fromRatio(ratio / down, sessions),
    high: (ratio: number) => fromRatio(ratio * up, sessions),
  };
}

function ratioInterval(ratio: number, shape: Shape, errorDf?: number): Interval {
  const { low, high } = ratioLimits(shape, errorDf);
  return [low(ratio), high(ratio)];
}

function agreementInterval(squares: MeanSquares, shape: Shape): Interval {
  const { person, session, error } = squares;
  const { people, sessions } = shape;
  const r = agreementOf(squares, shape);
  if (r === 1) return [1, 1];
  // Satterthwaite's degrees of freedom. A negative weight would make them collapse, so it counts as zero.
  const weight = (sessions * Math.max(0, r)) / (people * (1 - r));
  const [ofSessions, ofError] = [weight * session, (1 + (people - 1) * weight) * error];
  const df = ((ofSessions + ofError) ** 2 * (sessions - 1)) / (ofSessions ** 2 + ofError ** 2 / (people - 1));
  const usable = Number.isFinite(df) ? df : sessions - 1;
  const limit = (factor: number) => agreementOf({ person: person * factor, session, error }, shape);
  return [limit(1 / upperF(people - 1, usable)), limit(upperF(usable, people - 1))];
}

export function meanSquaresOf(columns: readonly ArrayLike<number>[]): MeanSquares {
  const [sessions, people] = [columns.length, columns[0].length];
  const sessionMeans = columns.map(meanOf);
  let [person, error] = [0, 0];
  for (let i = 0; i < people; i++) {
    const offsets = columns.map((column, session) => column[i] - sessionMeans[session]);
    const own = meanOf(offsets);
    person += own * own;
    for (const offset of offsets) error += (offset - own) ** 2;
  }
  return {
    person: (sessions * person) / (people - 1),
    session: (people * squaresOf(sessionMeans)) / (sessions - 1),
    error: error / ((people - 1) * (sessions - 1)),
  };
}

/** The step up from one session to the mean of several has a pole, so very negative values stop at −1. */
export const steppedUp = (r: number, factor: number): number =>
  1 + (factor - 1) * r > 0 ? Math.max(-1, lengthened(r, factor)) : -1;

/** The columns without the people who lack a value in any of them. */
export function completeColumns(columns: readonly ArrayLike<number>[]): number[][] {
  const isComplete = (_: number, person: number) => columns.every((column) => Number.isFinite(column[person]));
  return columns.map((column) => Array.from(column).filter(isComplete));
}

const varies = (column: readonly number[]) => column.some((value) => value !== column[0]);

/** Undefined with too few complete people, or when they do not differ. */
export function intraclassIfDefined(given: readonly ArrayLike<number>[]): Intraclass | undefined {
  const columns = completeColumns(given);
  const shape = { people: columns[0].length, sessions: columns.length };
  if (shape.people < FEWEST_PEOPLE || !columns.some(varies)) return undefined;
  const squares = meanSquaresOf(columns);
  const withinDf = shape.people * (shape.sessions - 1);
  const single: FormsWithLimits = {
    consistency: consistencyOf(squares, shape),
    consistencyCi: ratioInterval(squares.person / squares.error, shape),
    agreement: agreementOf(squares, shape),
    agreementCi: agreementInterval(squares, shape),
    oneWay: oneWayOf(squares, shape),
    oneWayCi: ratioInterval(squares.person / withinPeople(squares, shape.people), shape, withinDf),
  };
  const step = (r: number) => steppedUp(r, shape.sessions);
  const stepped = Object.entries(single).map(([form, r]) => [form, Array.isArray(r) ? r.map(step) : step(r)]);
  return { ...single, ofMean: Object.fromEntries(stepped) };
}

/** Every form of the ICC, from one array of people's values per session. People with a NaN are left out. */
export function intraclass(sessions: readonly ArrayLike<number>[]): Intraclass {
  const isTable = sessions.length > 1 && sessions.every(({ length }) => length === sessions[0].length);
  const icc = isTable ? intraclassIfDefined(sessions) : undefined;
  if (icc) return icc;
  throw new InputError("bad-arrays", {
    culprit: "sessions",
    problem: isTable
      ? `An ICC needs ${FEWEST_PEOPLE} or more people who have every session and whose values differ.`
      : "An ICC needs two or more sessions of the same length.",
    fix: "Give one array for each session, with the people in the same order and NaN for a missing value.",
  });
}
