import type { Warning } from "../../../errors.js";
import { warningsOf } from "../../../errors.js";
import { quoted } from "../../../formats/tables/cells.js";
import { countOf, formatCount, listOf } from "../../../wording.js";
import { WIDEST_INTERVAL } from "../model/posterior.js";
import { LARGEST_RHAT, SMALLEST_ESS } from "../model/sample.js";
import type { Measure, Posterior } from "../result.js";
import type { Arrangement } from "./arrange.js";
import type { Score } from "./measure.js";

const posteriorsOf = ({ hierarchical, score }: Measure): Posterior[] =>
  [hierarchical, score?.hierarchical].filter((posterior) => posterior !== undefined);

const named = (names: readonly string[]) => listOf(names.map(quoted), 4);

/** What the reader should know before trusting the figures. */
export function cautions(
  measures: Measure[],
  { ids, sessions }: Arrangement,
  tied: string[],
  score?: Score,
): Warning[] {
  const where = (holds: (measure: Measure) => unknown) => measures.filter(holds).map(({ name }) => name);
  const unsettled = where((measure) => posteriorsOf(measure).some(({ converged }) => !converged));
  const vague = where((measure) => posteriorsOf(measure).some(({ converged, determined }) => converged && !determined));
  const blank = where(({ icc, splitHalf, score }) => !((sessions.length > 1 ? icc : splitHalf) ?? score));
  const unscored = ids.filter((_, person) => Number.isNaN(score?.values[person]));
  return warningsOf({
    "one-session":
      sessions.length === 1 &&
      "There is one session only, so test-retest reliability cannot be measured. Reliability within a session misses what changes between days, and is usually higher. If a column does name sessions, give it with --session.",
    "first-two-sessions":
      sessions.length > 2 &&
      measures.some(({ hierarchical }) => hierarchical) &&
      `The ICC uses all ${formatCount(sessions.length)} sessions, and the model only ${named(sessions.slice(0, 2))}. --sessions chooses another pair.`,
    "not-converged":
      unsettled.length &&
      `The chains for ${named(unsettled)} did not reach an R-hat of ${LARGEST_RHAT} and ${SMALLEST_ESS} effective draws, so the model gives no estimate. Raise --max-draws, or try --noise normal.`,
    undetermined:
      vague.length &&
      `The model's correlation for ${named(vague)} is not determined by these data: its interval is wider than ${WIDEST_INTERVAL}. That takes more trials or more people.`,
    "tied-trials":
      tied.length &&
      `Most of someone's trials in ${named(tied)} have the same value, as accuracies do. Heavy tails and a noise level per person cannot be fitted to that, so the model takes normal noise of one size.`,
    "no-variation":
      blank.length && `No reliability is given for ${named(blank)}: too few people have values that differ.`,
    "missing-score":
      unscored.length &&
      `${countOf(unscored.length, "person has", "people have")} no ${quoted(score?.name ?? "")}: ${listOf(unscored, 5)}.`,
  });
}
