// How many folds a decoder gets, and whether it can learn and be measured in them.
import { inputError, type Warning } from "../../../errors.js";
import type { Folds } from "../../../resampling/folds.js";
import { countOf, listOf } from "../../../wording.js";
import type { Problem } from "../problem.js";
import type { Grouping } from "./grouping.js";

const MOST_RUN_FOLDS = 20;

export function defaultFolds({ structure, unit, scheme }: Grouping): number {
  const { units, people } = structure;
  if (units.length < 2 || (scheme === "groups" && units.length < 4)) {
    const problem = `The samples come from ${countOf(units.length, unit, unit === "run" ? "runs" : unit === "person" ? "people" : "families")}: too few to train on some and test on others.`;
    throw inputError(
      "too-few-groups",
      `--${unit === "person" ? "subject" : unit}`,
      problem,
      "Give data from more of them.",
    );
  }
  // A fold must hold targets that differ, or it has no correlation to add.
  const most = Math.min(scheme === "groups" ? Math.floor(units.length / 2) : units.length, Math.floor(people / 2));
  return Math.min(unit === "run" && scheme !== "groups" && units.length <= MOST_RUN_FOLDS ? units.length : 5, most);
}

/** Refuses folds in which nothing could be learnt or measured, and warns of those that add nothing. */
export function checkFolds(folds: Folds, problem: Omit<Problem, "orders">, name: string, levels: string[]): Warning[] {
  const { target, classes, unitOf, model, penalties, covariates } = problem;
  const bad = (text: string, fix: string) => inputError("bad-folds", "--folds", text, fix);
  const trains = folds.map((tested) => complementOf(tested, target.length));
  const least = covariates.length + 3;
  if (trains.some(({ length }) => length < least)) {
    throw bad(`A fold trains on fewer than ${least} samples.`, "Give more samples, more folds or fewer covariates.");
  }
  const tunes = !["lda", "mean", "map"].includes(model) && penalties?.length !== 1;
  if (tunes && trains.some((train) => train.every((sample) => unitOf[sample] === unitOf[train[0]]))) {
    throw bad(
      "A fold trains on a single group, so no penalty can be chosen without a leak.",
      "Give one value with --penalties, or use --model map.",
    );
  }
  if (!classes) {
    const flat = folds.filter((tested) => tested.every((sample) => target[sample] === target[tested[0]])).length;
    if (flat === folds.length) {
      throw bad(
        `"${name}" is constant within every test fold, so no correlation can be measured.`,
        "Give fewer, larger folds.",
      );
    }
    const message = `"${name}" is constant in ${flat} of the ${folds.length} test folds, which can only pull r towards 0.`;
    return flat ? [{ code: "constant-in-fold", message }] : [];
  }
  const known = trains.map((train) => new Set(train.map((sample) => target[sample])));
  const quoted = (keep: (own: number) => boolean) =>
    listOf(levels.filter((_, own) => keep(own)).map((level) => `"${level}"`));
  const never = quoted((own) =>
    folds.every((tested, fold) => !known[fold].has(own) || tested.every((i) => target[i] !== own)),
  );
  if (never) {
    const text = `No fold both trains and tests on ${never}, so it could never be predicted.`;
    throw inputError(
      "class-missing",
      name,
      text,
      "Leave it out with --where, or give samples of it from other runs or people.",
    );
  }
  const sometimes = quoted((own) => known.some((each) => !each.has(own)));
  const message = `Some training folds lack ${sometimes}. There its samples count as errors.`;
  return sometimes ? [{ code: "class-missing", message }] : [];
}

export function complementOf(tested: readonly number[], samples: number): number[] {
  const held = new Set(tested);
  return Array.from({ length: samples }, (_, sample) => sample).filter((sample) => !held.has(sample));
}
