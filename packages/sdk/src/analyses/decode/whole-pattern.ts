// The decoder on all features: its estimate, baselines, curves and weights.

import { groupPositions } from "../../collections.js";
import type { RunContext } from "../../context.js";
import { randomAt, shuffle } from "../../resampling/random.js";
import { dot, lengthOf, meanOf, orthonormalise, unitResidual, type Vector } from "../../stats/linear.js";
import { complementOf } from "./design/folds.js";
import type { Setup } from "./design/setup.js";
import { differenceOf, drawsOf, estimateOf } from "./estimates.js";
import { AS_WELL, balanceOf } from "./global-signal.js";
import { sharedGram } from "./gram.js";
import { leastAt } from "./models/learner.js";
import type { Problem, Split } from "./problem.js";
import type { DecodeResult } from "./result.js";
import { runSplits, type SplitOutput } from "./split.js";
import { type Answers, performanceOf, pOf, sumOf } from "./tally.js";

const LEARNING_SHARES = [0.25, 0.5, 0.75];

/** For each smaller size, the folds with some of their training units. */
function learningSplits({ folds, problem, settings }: Setup): Split[][] {
  const { unitOf, covariates } = problem;
  const sizes = LEARNING_SHARES.map((share) =>
    folds.map((test, fold) => {
      const all = complementOf(test, unitOf.length);
      const units = shuffle(
        groupPositions(all.map((sample) => unitOf[sample])),
        randomAt(settings.seed, "learning", fold),
      );
      const kept = units.slice(0, Math.floor(share * units.length));
      return { train: kept.length < 2 ? [] : kept.flat().map((at) => all[at]), test };
    }),
  );
  return sizes.filter((splits) => splits.every(({ train }) => train.length >= covariates.length + 4));
}

function forScore({ folds, problem: { target }, settings }: Setup, outputs: SplitOutput[]) {
  const predicted = new Array<number>(target.length).fill(0);
  const pooled = { brain: [...predicted], score: [...predicted] };
  let [error, plainError] = [0, 0];
  for (const [fold, output] of outputs.entries()) {
    const { full, plain } = output.predicted as NonNullable<SplitOutput["predicted"]>;
    for (const [at, sample] of folds[fold].entries()) {
      predicted[sample] += full[at] / settings.repeats;
      pooled.brain[sample] += output.answers.said[at] / settings.repeats;
      pooled.score[sample] += output.answers.truth[at] / settings.repeats;
      error += (target[sample] - full[at]) ** 2;
      plainError += (target[sample] - plain[at]) ** 2;
    }
  }
  return { points: { predicted, pooled }, more: { r2: 1 - error / plainError } };
}

function forClasses({ folds, levels, problem: { target }, settings }: Setup, outputs: SplitOutput[]) {
  const confusion = levels.map(() => levels.map(() => 0));
  const votes = Array.from(target, () => levels.map(() => 0));
  for (const [fold, { answers }] of outputs.entries()) {
    for (const [at, sample] of folds[fold].entries()) {
      confusion[target[sample]][answers.said[at]]++;
      votes[sample][answers.said[at]]++;
    }
  }
  return {
    points: { predicted: votes.map((counts) => leastAt(counts.map((count) => -count))) },
    more: { confusion: confusion.map((row) => row.map((count) => count / settings.repeats)) },
  };
}

function globalR({ global, exchangeable, covariates }: Problem): number {
  const unit = unitResidual(global, orthonormalise(covariates));
  return unit ? dot(unit, exchangeable) / lengthOf(exchangeable) : 0;
}

function pathOf(outputs: SplitOutput[], pooled: (tallies: Vector[]) => number): DecodeResult["path"] {
  const paths = outputs.flatMap(({ path }) => (path ? [path] : []));
  return (paths[0] ?? []).map((_, step) => ({
    penalty: Math.exp(meanOf(paths.map((path) => Math.log(path[step].penalty)))),
    training: pooled(paths.map((path) => path[step].training)),
    test: pooled(paths.map((path) => path[step].test)),
    shuffled: pooled(paths.map((path) => path[step].shuffled)),
  }));
}

export async function decodeWhole(setup: Setup, context: RunContext) {
  const { folds, firstFolds, settings } = setup;
  const problem = { ...setup.problem, gram: await sharedGram(setup.problem, context) };
  const { classes, target, model } = problem;
  const tested = folds.map((test, fold): Split => {
    const train = complementOf(test, target.length);
    const traced = settings.curves && fold < firstFolds.length;
    const shuffled = traced ? shuffle([...train.keys()], randomAt(settings.seed, "misfit", fold)) : undefined;
    return { train, test, draws: settings.permutations, baselines: true, shuffled };
  });
  const smaller = settings.curves ? learningSplits(setup) : [];
  const splits = [{ train: [...target.keys()], test: [] }, ...tested, ...smaller.flat()];
  const [whole, ...rest] = await runSplits("Decoding", problem, splits, context);
  const outputs = rest.splice(0, folds.length);
  const first = outputs.slice(0, firstFolds.length);
  const pooled = (tallies: Vector[]) => performanceOf(sumOf(tallies), classes);

  const main = estimateOf(
    setup,
    outputs.map(({ answers }) => answers),
  );
  const other = (name: keyof NonNullable<SplitOutput["baselines"]>) =>
    estimateOf(
      setup,
      outputs.map(({ baselines }) => baselines?.[name] as Answers),
    );
  const names = (["map", "global", "covariates"] as const).filter(
    (name) => name !== "covariates" || problem.covariates.length > 1,
  );
  const baselines = names.map((name) => {
    const baseline = other(name);
    return { name, value: baseline.value, ci: baseline.ci, ...differenceOf(setup, main, baseline) };
  });
  const chance = classes ? 1 / classes : 0;
  const given = other("givenGlobal");
  const lead = main.value - chance;
  const { points, more } = (classes ? forClasses : forScore)(setup, outputs);
  const weights = whole.weights ?? [];
  const curve = (group: Split[], results: SplitOutput[]) => ({
    samples: meanOf(group.map(({ train }) => train.length)),
    value: drawsOf(results, classes)[0],
  });
  const findings = {
    chance,
    heldOut: {
      ...(classes ? { accuracy: main.value } : { r: main.value }),
      ...more,
      ci: main.ci,
      p: pOf(drawsOf(outputs, classes).slice(1).sort(), main.value),
    },
    training: {
      value: pooled(first.map(({ training }) => training)),
      shuffled: settings.curves ? pooled(first.map(({ shuffled }) => shuffled as Vector)) : undefined,
    },
    penalty:
      whole.penalty === undefined
        ? undefined
        : {
            value: whole.penalty,
            relative: model === "ridge" ? whole.penalty / whole.typical : undefined,
            df: whole.df,
            byFold: outputs.map(({ penalty }) => penalty as number),
          },
    baselines,
    global: {
      given: { value: given.value, ci: given.ci },
      r: classes ? undefined : globalR(problem),
      explains: lead > 0 && baselines[1].value - chance >= AS_WELL * lead && given.ci[0] <= chance,
      weightBalance: weights.length === 1 ? balanceOf(weights[0].raw) : undefined,
    },
    path: pathOf(first, pooled),
    learning: smaller.length
      ? [...smaller.map((group) => curve(group, rest.splice(0, group.length))), curve(tested, outputs)]
      : [],
    points: { observed: [...target], ...points },
  };
  return {
    findings,
    weights,
    wholeFit: performanceOf(whole.training, classes),
    unconverged: [whole, ...outputs].some(({ unconverged }) => unconverged),
  };
}
