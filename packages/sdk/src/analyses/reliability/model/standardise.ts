// From trials in their own units to the data of a model.
import { meanOf, sdOf, squaresOf } from "../../../stats/linear.js";
import { type Cell, hasRepeats, type Session, trialCount } from "../trials/cells.js";
import type { ModelData } from "./chains.js";

export interface NoiseModel {
  noise: "student" | "normal";
  equalNoise: boolean;
}

export interface Standardised {
  data: ModelData;
  subjects: number;
  /** The trials repeat the same values so often that only normal noise of one size can be fitted. */
  isTied: boolean;
}

/** Past this share of equal trials, the Student likelihood grows without bound as a cell's scale shrinks. */
const MOST_TIED = 2 / 3;

function longestRun(sorted: Float64Array): number {
  let [longest, run] = [1, 1];
  for (let i = 1; i < sorted.length; i++) {
    run = sorted[i] === sorted[i - 1] ? run + 1 : 1;
    longest = Math.max(longest, run);
  }
  return longest;
}

function isMostlyTied(cell: Cell): boolean {
  const df = trialCount(cell) - cell.length;
  return df > 1 && cell.reduce((sum, trials) => sum + longestRun(trials) - 1, 0) >= MOST_TIED * df;
}

/** Everyone's mean in each condition. */
function centresOf(session: Session): number[] {
  const filled = session.filter(({ length }) => length);
  return (filled[0] ?? []).map((_, condition) => meanOf(filled.map((cell) => meanOf(cell[condition]))));
}

/** Moves everyone's mean in each condition to `targets`. At zero, the priors on the means hold in any units. */
function recentred(session: Session, targets: readonly number[] = []): Session {
  const shifts = centresOf(session).map((centre, condition) => (targets[condition] ?? 0) - centre);
  return session.map((cell) => cell.map((trials, condition) => trials.map((value) => value + shifts[condition])));
}

/** Sorted trials make the draws independent of the order of the rows. */
const sortedSession = (session: Session): Session => session.map((cell) => cell.map((trials) => trials.toSorted()));

/** Each person's trials as one cell, without the shifts between sessions that everyone shares or that both conditions do. */
export function pooled(sessions: readonly Session[]): Session {
  if (sessions.length === 1) return sessions[0];
  const centres = centresOf(sessions[0]);
  const aligned = sessions.map((session) =>
    recentred(session, centres).map((cell) => {
      const baseline = cell.length > 1 ? meanOf(cell.map(meanOf)) : 0;
      return cell.map((trials) => trials.map((value) => value - baseline));
    }),
  );
  return sessions[0].map((_, person) => {
    const cells = aligned.map((session) => session[person]).filter(({ length }) => length);
    return (cells[0] ?? []).map((_, condition) => Float64Array.from(cells.flatMap((cell) => [...cell[condition]])));
  });
}

function standardScores(scores: Float64Array): Float64Array {
  const present = scores.filter(Number.isFinite);
  const [mean, spread] = [meanOf(present), sdOf(present)];
  return scores.map((score) => (score - mean) / spread);
}

/**
 * The model of two sessions, or of one session and a score per person.
 * Undefined when the trials say nothing of their noise: most people have single values, or values that never vary.
 */
export function standardise(
  given: readonly Session[],
  { noise, equalNoise }: NoiseModel,
  scores?: Float64Array,
): Standardised | undefined {
  const sessions = given.map((session) => recentred(sortedSession(session)));
  const cells = sessions.flat().filter(({ length }) => length);
  const groups = cells.flat();
  const df = groups.reduce((sum, { length }) => sum + length - 1, 0);
  const unit = Math.sqrt(groups.reduce((sum, trials) => sum + squaresOf(trials), 0) / df);
  const vary = groups.some((trials) => trials[0] !== trials[trials.length - 1]);
  if (!vary || cells.filter(hasRepeats).length < cells.length / 2) return undefined;

  const conditions = cells[0].length;
  const people = given[0].length + (given[0].length % 2);
  const counts = new Int32Array(2 * people * conditions);
  const values = new Float64Array(df + groups.length);
  let filled = 0;
  for (const [index, session] of sessions.entries()) {
    for (const [person, cell] of session.entries()) {
      for (const [condition, trials] of cell.entries()) {
        counts[(index * people + person) * conditions + condition] = trials.length;
        for (let i = 0; i < trials.length; i++) values[filled++] = trials[i] / unit;
      }
    }
  }
  const isTied = cells.some(isMostlyTied);
  const student = noise === "student" && !isTied;
  return {
    data: {
      people,
      conditions,
      counts,
      values,
      student,
      equalNoise: equalNoise || isTied,
      scores: scores && standardScores(scores),
    },
    subjects: given[0].filter((_, person) => given.some((session) => session[person].length)).length,
    isTied,
  };
}
