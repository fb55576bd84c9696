// Sorts trials by person, session and condition, once for all the regions that were measured on them.

import { InputError, type Warning } from "../../../errors.js";
import { quoted } from "../../../formats/tables/cells.js";
import type { Category } from "../../../formats/tables/columns.js";
import type { Dropped } from "../../../study/study.js";
import { countOf, listOf } from "../../../wording.js";
import { labelsNamed } from "../../labels-named.js";
import { FEWEST_PEOPLE } from "../icc.js";

/** A column of labels, one per trial. */
export type Labels = Pick<Category, "levels" | "codes"> & { name: string };

export interface TrialLabels {
  subject: Labels;
  session?: Labels;
  condition?: Labels;
}

export interface Arrangement {
  ids: string[];
  sessions: string[];
  contrast?: [string, string];
  /** The rows of each group, in the order of the file. Conditions run fastest, B before A, then people. */
  groups: number[][];
  dropped: Dropped[];
  warnings: Warning[];
}

const MOST_SESSIONS = 100;

/** For each level, its place among `wanted`, or -1. A wanted item such as 1+2 takes several levels. */
function placesOf({ name, levels }: Labels, wanted: readonly string[], flag: string): number[] {
  const members = labelsNamed(wanted, levels, flag, `value of ${quoted(name)}`);
  return levels.map((level) => members.findIndex((labels) => labels.includes(level)));
}

function contrastOf(condition: Labels | undefined, given?: readonly string[]): [string, string] | undefined {
  if (condition && given) return [given[0], given[1]];
  if (condition?.levels.length === 2) return [condition.levels[1], condition.levels[0]];
  if (!condition && !given) return undefined;
  throw new InputError("missing-option", {
    culprit: condition ? "--contrast" : "--condition",
    problem: condition
      ? `${quoted(condition.name)} has ${countOf(condition.levels.length, "value")}: ${listOf(condition.levels.map(quoted))}.`
      : "--contrast names two conditions, but no column of conditions is named.",
    fix: condition ? "Name the two to compare, as in --contrast A,B." : "Name that column with --condition.",
  });
}

function sessionsOf(session: Labels | undefined, given?: readonly string[]): string[] {
  if (!session) {
    if (!given) return ["1"];
    const problem = "--sessions names sessions, but no column of sessions is named.";
    throw new InputError("missing-option", { culprit: "--session", problem, fix: "Name that column with --session." });
  }
  const { name, levels } = session;
  if (given?.length) return [...given];
  if (levels.length > 1 && levels.length <= MOST_SESSIONS) return levels;
  const isOne = levels.length < 2;
  throw new InputError(isOne ? "one-session" : "too-many-sessions", {
    culprit: name,
    problem: isOne
      ? `${quoted(name)} holds one session only (${quoted(levels[0] ?? "")}), and test-retest reliability needs two.`
      : `${quoted(name)} has ${countOf(levels.length, "value")}, more than the ${MOST_SESSIONS} sessions allowed.`,
    fix: isOne
      ? "Add the second session, or leave out --session for the reliability within this one."
      : "Name the column that tells the visits apart, or choose some with --sessions.",
  });
}

export function tooFewPeople(count: number, sessions: number, dropped: readonly Dropped[]): InputError {
  const example = dropped.length ? ` (${dropped[0].id}: ${dropped[0].reason})` : "";
  return new InputError("too-few-people", {
    culprit: "--subject",
    problem: `${count ? `Only ${countOf(count, "person has", "people have")}` : "Nobody has"} ${sessions > 1 ? "values in every session" : "usable values"}${example}, and reliability needs at least ${FEWEST_PEOPLE}.`,
    fix: "Check that each person has the same id in every session, and that the right columns are named.",
  });
}

/** Empties the cells that lack a condition, and says who is incomplete and why. */
function reviewCells(arrangement: Arrangement): void {
  const { ids, sessions, contrast, groups, dropped, warnings } = arrangement;
  const conditions = contrast ? 2 : 1;
  const lopsided: string[] = [];
  const absent: string[] = [];
  for (const [person, id] of ids.entries()) {
    const reasons = sessions.flatMap((name, session) => {
      const first = (session * ids.length + person) * conditions;
      const empty = groups.slice(first, first + conditions).map((rows) => !rows.length);
      const where = sessions.length > 1 ? ` in session ${name}` : "";
      if (!empty.includes(true)) return [];
      if (!contrast || !empty.includes(false)) {
        absent.push(`${id}${where}`);
        return [`no values${where}`];
      }
      groups.fill([], first, first + conditions);
      const reason = `no ${quoted(contrast[empty[0] ? 1 : 0])} trials${where}`;
      lopsided.push(`${id} has ${reason}`);
      return [reason];
    });
    if (reasons.length) dropped.push({ id, reason: listOf(reasons) });
  }
  if (lopsided.length) {
    const message = `An effect needs both conditions, but ${listOf(lopsided, 5)}. Those sessions are left out.`;
    warnings.push({ code: "missing-condition", message });
  }
  if (absent.length) {
    const message = `There are no values for ${listOf(absent, 5)}. An ICC takes only the people who have every session.`;
    warnings.push({ code: "missing-session", message });
  }
}

export function arrangeTrials(
  { subject, session, condition }: TrialLabels,
  wanted: { contrast?: readonly string[]; sessions?: readonly string[] },
  regions?: readonly { values: ArrayLike<number | null> }[],
): Arrangement {
  const isBlank = (row: number) => regions?.every(({ values }) => !Number.isFinite(values[row]));
  const ids = subject.levels;
  const sessions = sessionsOf(session, wanted.sessions);
  const contrast = contrastOf(condition, wanted.contrast);
  const sessionOf = session && placesOf(session, sessions, "--sessions");
  const conditionOf = condition && contrast && placesOf(condition, contrast.toReversed(), "--contrast");
  const conditions = contrast ? 2 : 1;
  const groups = Array.from({ length: sessions.length * ids.length * conditions }, (): number[] => []);
  let unlabelled = 0;
  subject.codes.forEach((person, row) => {
    const inSession = session ? sessionOf?.[session.codes[row]] : 0;
    const inCondition = condition ? conditionOf?.[condition.codes[row]] : 0;
    if (person < 0 || inSession === undefined || inCondition === undefined) unlabelled++;
    else if (inSession >= 0 && inCondition >= 0 && !isBlank(row))
      groups[(inSession * ids.length + person) * conditions + inCondition].push(row);
  });

  const arrangement: Arrangement = { ids, sessions, contrast, groups, dropped: [], warnings: [] };
  if (unlabelled) {
    const message = `Left out ${countOf(unlabelled, "row")} with no id, session or condition.`;
    arrangement.warnings.push({ code: "unlabelled-trials", message });
  }
  reviewCells(arrangement);
  const complete = ids.length - arrangement.dropped.length;
  if (complete < FEWEST_PEOPLE) throw tooFewPeople(complete, sessions.length, arrangement.dropped);
  return arrangement;
}
