// Sorts runs into each person's visits. Weights are learnt and used inside one visit, so visits are settled first.

import { groupBy } from "../../../collections.js";
import { InputError, warningsOf } from "../../../errors.js";
import { quoted } from "../../../formats/tables/cells.js";
import { compareIds } from "../../../study/people/ids.js";
import { countOf, listOf } from "../../../wording.js";
import { labelsNamed } from "../../labels-named.js";
import { FEWEST_PEOPLE } from "../icc.js";

/** The trials of one continuous scan. Their patterns are read only when they are scored. */
export interface PatternRun {
  /** For messages. */
  name: string;
  person: string;
  session: string;
  conditions: string[];
  /** The patterns of these trials, with a value for each feature. */
  read(trials: number[]): Promise<ArrayLike<number>[]>;
}

export interface Visit {
  person: string;
  session: string;
  /** `trials` are those that are in the contrast, and `sides` has 0 for its first side and 1 for its second. */
  runs: { run: PatternRun; trials: number[]; sides: number[] }[];
}

/** The names of the two sides of the contrast, and the conditions on each. */
export function sidesOf(conditions: readonly string[], given?: readonly string[]) {
  if (!given && conditions.length !== 2) {
    throw new InputError("missing-option", {
      culprit: "--contrast",
      problem: `The trials have ${countOf(conditions.length, "condition")}: ${listOf(conditions.map(quoted))}.`,
      fix: "Name the two to compare, as in --contrast A,B.",
    });
  }
  const members = labelsNamed(given ?? conditions.toReversed(), conditions, "--contrast", "condition");
  return { contrast: members.map((side) => side.join("+")) as [string, string], members };
}

export type Sides = ReturnType<typeof sidesOf>;

function sessionsOf(runs: readonly PatternRun[], given?: readonly string[]): string[][] {
  const known = [...new Set(runs.map(({ session }) => session))].sort(compareIds);
  const members = given ? labelsNamed(given, known, "--sessions", "session") : known.map((session) => [session]);
  if (members.length > 1) return members;
  throw new InputError("one-session", {
    culprit: "--sessions",
    problem: `There is one session only (${quoted(members[0]?.join("+") ?? "")}), and test-retest reliability needs two.`,
    fix: "Add the second session, or compare halves of this one with --session run --sessions 1+2,3+4.",
  });
}

/** Each run is held out in turn, and what is left must still have two trials of each side to show their spread. */
function canCrossValidate({ runs }: Visit): boolean {
  const countsOf = (sides: number[]) => [0, 1].map((side) => sides.filter((each) => each === side).length);
  const totals = countsOf(runs.flatMap(({ sides }) => sides));
  return runs.length > 1 && runs.every(({ sides }) => countsOf(sides).every((own, side) => totals[side] - own > 1));
}

export function visitsOf(all: readonly PatternRun[], { contrast, members }: Sides, wanted?: readonly string[]) {
  const sessions = sessionsOf(all, wanted);
  const chosen = all.flatMap((run) => {
    const session = sessions.find((each) => each.includes(run.session))?.join("+");
    const sideOf = (trial: number) => members.findIndex((side) => side.includes(run.conditions[trial]));
    const trials = [...run.conditions.keys()].filter((trial) => sideOf(trial) >= 0);
    return session === undefined ? [] : [{ run, session, trials, sides: trials.map(sideOf) }];
  });
  const lacks = ({ sides }: (typeof chosen)[number]) => contrast.filter((_, side) => !sides.includes(side));
  const lopsided = chosen.filter((run) => lacks(run).length);
  const candidates = groupBy(chosen, ({ run, session }) => `${run.person}\n${session}`)
    .map((runs) => ({
      person: runs[0].run.person,
      session: runs[0].session,
      runs: runs.filter((run) => !lacks(run).length),
    }))
    .sort((a, b) => compareIds(a.person, b.person));
  const visits = candidates.filter(canCrossValidate);
  const thin = candidates
    .filter((visit) => !canCrossValidate(visit))
    .map(({ person, session }) => `${person} in session ${session}`);
  const complete = groupBy(visits, ({ person }) => person).filter((own) => own.length === sessions.length).length;
  const lacking = listOf(
    lopsided.map((each) => `${each.run.name} has no ${listOf(lacks(each).map(quoted))}`),
    3,
  );
  if (complete < FEWEST_PEOPLE && thin.length) {
    throw new InputError("too-few-runs", {
      culprit: thin[0],
      problem: `${listOf(thin, 3)} ${thin.length > 1 ? "do" : "does"} not have two runs with enough trials of both conditions${lacking && ` (${lacking})`}. A run's LDA weights must come from other runs of its own session: from the run itself, or from another session, they make pure noise look reliable.`,
      fix: "Give two or more runs for each session. For parcel means alone, run extract with --atlas, and give its tables to --trials.",
    });
  }
  if (complete < FEWEST_PEOPLE) {
    throw new InputError("too-few-people", {
      culprit: "--sessions",
      problem: `${countOf(complete, "person has", "people have")} runs in every session, and reliability needs at least ${FEWEST_PEOPLE}.`,
      fix: "Check that each person has the same id in every session, or choose sessions with --sessions.",
    });
  }
  const warnings = warningsOf({
    "missing-condition": lopsided.length && `Runs without a usable trial of each condition are left out: ${lacking}.`,
    "too-few-runs": thin.length && `With too few runs to hold one out, these are left out: ${listOf(thin, 5)}.`,
  });
  return { visits, sessions: sessions.map((each) => each.join("+")), warnings };
}
