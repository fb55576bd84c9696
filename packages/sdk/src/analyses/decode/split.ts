// Everything that is learnt in one training share and measured in its test samples, for the target and its null draws.

import type { RunContext } from "../../context.js";
import type { Kernel } from "../../engine/kernel.js";
import { runStage } from "../../engine/stage.js";
import type { Task } from "../../engine/task.js";
import { trainingBasis, type Vector } from "../../stats/linear.js";
import { type Gram, gramOf, spreadOf } from "./gram.js";
import { lasso, supportVectors } from "./models/iterative.js";
import { discriminant } from "./models/lda.js";
import { type Fit, type Learner, type Lesson, lessonOf } from "./models/learner.js";
import { ridge } from "./models/ridge.js";
import { leastSquares, mapSlope, nearestMean, univariateMap } from "./models/untuned.js";
import { columnCount, type ModelName, PASSES, type Problem, type Split, targetAt } from "./problem.js";
import { strongestFeatures } from "./selection.js";
import { Share } from "./share.js";
import { type Answers, addAnswers, judgeOf, newTally } from "./tally.js";
import { type Weights, weightsOf } from "./weights.js";

const LEARNERS: Record<ModelName, (share: Share, gram: Gram, typical: number) => Learner> = {
  ridge,
  lasso,
  svr: supportVectors,
  svm: supportVectors,
  map: univariateMap,
  lda: discriminant,
  mean: nearestMean,
};
/** Columns of targets that are fitted together. */
const LINES = 1024;

export interface Observed extends Pick<Fit, "penalty" | "df" | "unconverged"> {
  answers: Answers;
  /** Tallies of the fit to the training samples. */
  training: Vector;
  shuffled?: Vector;
  /** The mean eigenvalue, by which penalties are judged. */
  typical: number;
  dimension: number;
  /** For a score: what was predicted for each test sample, and what the covariates alone predict. */
  predicted?: { full: Vector; plain: Vector };
  baselines?: Record<"map" | "global" | "covariates" | "givenGlobal", Answers>;
  path?: { penalty: number; training: Vector; test: Vector; shuffled: Vector }[];
  weights?: Weights[];
}

export interface SplitOutput extends Observed {
  /** A tally for each draw, the observed target first. */
  tallies: Vector;
}

/** Runs a generator to its end, in place of reporting on it. */
function finish<T>(steps: Generator<number, T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

function baselinesOf(share: Share, gram: Gram, fit: Fit, target: Vector, lesson: Lesson): Observed["baselines"] {
  const { covariates, basis, problem } = share;
  const { test } = judgeOf(share);
  const { counts } = lesson;
  const withGlobal = [...covariates, share.pick(problem.global)];
  const [plain, beyond] = [share.foldsWith(covariates.slice(0, 1)), share.foldsWith(withGlobal)];
  const [map] = finish(univariateMap(share, gram).fit([lesson]));
  const partial = fit.scores.map((scores) => share.residual(scores, beyond));
  return {
    map: test(map.scores, target, counts),
    global: test(leastSquares(trainingBasis(withGlobal, share.training).slice(-1), lesson), target, counts),
    covariates: test(leastSquares(basis.slice(1), lessonOf(share, target, plain)), target, counts, plain),
    givenGlobal: test(problem.classes ? partial : fit.scores, target, counts, beyond),
  };
}

function* observe(share: Share, gram: Gram, learner: Learner, fit: Fit, target: Vector, lesson: Lesson) {
  const { problem, split, trained } = share;
  const judge = judgeOf(share);
  const tally = (answers: Answers) => addAnswers(newTally(problem.classes), problem.classes, answers);
  const { penalty, df, unconverged, scores } = fit;
  const observed: Omit<Observed, "answers" | "typical" | "dimension"> = {
    penalty,
    df,
    unconverged,
    training: tally(judge.training(scores, target, lesson.counts)),
  };
  if (!split.test.length) observed.weights = yield* weightsOf(share, fit);
  if (split.baselines) observed.baselines = baselinesOf(share, gram, fit, target, lesson);
  if (split.baselines && !problem.classes) {
    const slope = problem.model === "map" ? mapSlope(share, gram, lesson) : 1;
    const plain = share.residual(target).map((residual, i) => target[i] - residual);
    const full = plain.map((value, i) => value + slope * scores[0][i]);
    observed.predicted = { full: full.slice(trained), plain: plain.slice(trained) };
  }
  const { shuffled } = split;
  if (!shuffled) return observed;
  const wrong = target.map((value, i) => (i < trained ? target[shuffled[i]] : value));
  const misled = lessonOf(share, wrong);
  const misfit = ({ scores }: Fit) => tally(judge.training(scores, wrong, misled.counts));
  const misfits = learner.path?.(misled) ?? (yield* learner.fit([misled]));
  const path = learner.path?.(lesson) ?? [fit];
  observed.shuffled = misfit(
    misfits[
      Math.max(
        0,
        path.findIndex((step) => step.penalty === penalty),
      )
    ],
  );
  if (path.length < 2) return observed;
  observed.path = path.map(({ penalty = 0, scores }, step) => ({
    penalty,
    training: tally(judge.training(scores, target, lesson.counts)),
    test: tally(judge.test(scores, target, lesson.counts)),
    shuffled: misfit(misfits[step]),
  }));
  return observed;
}

function* scaled<T>(steps: Generator<number, T>, from: number, span: number): Generator<number, T> {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    yield from + span * step.value;
  }
}

/** Fits draws `first` up to `end` on one set of features, and adds to their tallies. */
function* learn(share: Share, first: number, end: number, tallies: Vector): Generator<number, Observed | undefined> {
  const { problem, members, trained } = share;
  const { classes } = problem;
  const gram = yield* gramOf(share);
  const { trace, dimension } = spreadOf(share, gram);
  const typical = trace / (trained - 1) || 1;
  const learner = LEARNERS[problem.model](share, gram, typical);
  const judge = judgeOf(share);
  const [width, together] = [newTally(classes).length, Math.floor(LINES / columnCount(classes))];
  let observed: Observed | undefined;
  for (let start = first; start < end; start += together) {
    const targets = Array.from({ length: Math.min(together, end - start) }, (_, at) =>
      targetAt(problem, start + at, members),
    );
    const lessons = targets.map((target) => lessonOf(share, target));
    const [from, span] = [(start - first) / (end - first), targets.length / (end - first)];
    for (const [at, fit] of (yield* scaled(learner.fit(lessons), from, span)).entries()) {
      const answers = judge.test(fit.scores, targets[at], lessons[at].counts);
      addAnswers(tallies.subarray((start + at) * width, (start + at + 1) * width), classes, answers);
      if (start + at) continue;
      const rest = yield* scaled(observe(share, gram, learner, fit, targets[0], lessons[0]), span, 0);
      observed = { ...rest, answers, typical, dimension };
    }
  }
  return observed;
}

function* runSplit(kernel: Kernel, problem: Problem, split: Split): Generator<number, SplitOutput> {
  const draws = (split.draws ?? 0) + 1;
  const tallies = new Float64Array(draws * newTally(problem.classes).length);
  const share = new Share(kernel, problem, split);
  if (!problem.top || problem.top >= share.rows[0].length) {
    return { ...((yield* learn(share, 0, draws, tallies)) as Observed), tallies };
  }
  let observed: Observed | undefined;
  for (const [draw, features] of (yield* strongestFeatures(share, draws, problem.top)).entries()) {
    kernel.releaseAll();
    const narrow = new Share(kernel, problem, { ...split, features });
    const found = yield* scaled(learn(narrow, draw, draw + 1, tallies), draw / draws, 1 / draws);
    observed ??= found;
  }
  return { ...(observed as Observed), tallies };
}

export const splitTask: Task<{ problem: Problem; splits: Split[] }, SplitOutput[]> = {
  analysis: "decode",
  name: "split",
  *run({ problem, splits }, { first, count }, kernel) {
    const outputs: SplitOutput[] = [];
    for (let at = 0; at < count; at++) {
      kernel.releaseAll();
      outputs.push(yield* scaled(runSplit(kernel, problem, splits[first + at]), at / count, 1 / count));
    }
    return outputs;
  },
};

/** Rough multiply-adds for one split. */
export function workOf(problem: Omit<Problem, "orders">, draws: number, features = problem.rows[0].length): number {
  const { model, classes, top, scale } = problem;
  const samples = problem.rows.length;
  const kept = Math.min(top ?? features, features);
  const decomposing = model === "ridge" || model === "lda" ? 25 * samples ** 3 : 0;
  const preparing = (scale || top ? samples * kept * (samples / 2 + 30) : 0) + decomposing + 1e6;
  const passes = PASSES[model] + (model === "lasso" ? (600 * kept) / samples : 0);
  const fitting = columnCount(classes) * samples ** 2 * passes + 3e4;
  return preparing + (draws + 1) * (fitting + (top ? preparing + 2 * samples * features : 0));
}

export async function runSplits(label: string, problem: Problem, splits: Split[], context: RunContext) {
  const work = splits.reduce((sum, { draws = 0, features }) => sum + workOf(problem, draws, features?.length), 0);
  const workPerItem = work / splits.length;
  const stage = { label, task: splitTask, input: { problem, splits }, count: splits.length, workPerItem };
  return (await runStage({ ...stage, largestBatch: Math.ceil(1e8 / workPerItem) }, context)).flat();
}
