// A decoder in a sphere around every feature, on the first repeat's folds. All spheres share each null draw.

import type { RunContext } from "../../context.js";
import { gather } from "../../engine/features.js";
import type { Kernel } from "../../engine/kernel.js";
import { runStage } from "../../engine/stage.js";
import type { Task } from "../../engine/task.js";
import { badOption } from "../../registry/options.js";
import type { Folds } from "../../resampling/folds.js";
import { criticalValue } from "../../resampling/p-value.js";
import { centred, meanOf, type Vector } from "../../stats/linear.js";
import { placeOf } from "../../study/place.js";
import { type SphereBlock, type Spheres, sphereBlock, spheresOf, typicalSize } from "../../study/spheres.js";
import type { Space } from "../../study/study.js";
import { complementOf } from "./design/folds.js";
import type { Setup } from "./design/setup.js";
import { sidesOf } from "./models/iterative.js";
import { leastAt, lessonOf } from "./models/learner.js";
import { classAverages } from "./models/untuned.js";
import { columnCount, type Problem, targetAt } from "./problem.js";
import { Share } from "./share.js";
import { performanceOf, pOf } from "./tally.js";

const CENTRES = 2048;
/** Draws whose sums are held at once. */
const DRAWS = 512;
/** Newton's method takes the cube of a sphere's size. */
const MOST_FOR_SVM = 1000;
const ALPHA = 0.05;

interface Input {
  problem: Problem;
  spheres: Spheres;
  folds: Folds;
  draws: number;
}

/** What each sample adds to the balanced accuracy when it is right. A class that training lacks earns nothing. */
function creditsOf(target: Vector, trained: number[]): Vector {
  const counts = trained.map(() => 0);
  for (const own of target) counts[own]++;
  return target.map((own) => (trained[own] ? 1 / (counts[own] * counts.length) : 0));
}

/** Adds one fold to three sums for each draw and sphere. */
function* addFold(kernel: Kernel, problem: Problem, block: SphereBlock, test: number[], first: number, sums: Vector[]) {
  kernel.releaseAll();
  const { classes, model } = problem;
  const share = new Share(kernel, problem, { train: complementOf(test, problem.rows.length), test });
  const { count, trained, side } = share;
  const data = yield* share.sweep(() => {}, true);
  const centres = block.start.length - 1;
  const columns = model === "mean" ? classes : columnCount(classes);
  const [starts, members] = [block.start, block.members].map((list) => kernel.put(Int32Array, list));
  const shape = [data, block.features.length, count, trained, side, starts, members, centres, columns] as const;
  const light =
    model === "svm"
      ? kernel.createSvmSearchlight(...shape, problem.penalties?.[0] ?? 1)
      : kernel.createSearchlight(...shape);
  const [lines, balances, truth, credit] = [columns, columns, 1, 1].map((size) => share.reserve(size));
  const out = kernel.reserve(24 * centres);
  for (const [at, sum] of sums.entries()) {
    const target = targetAt(problem, first + at, share.members);
    const lesson = lessonOf(share, target);
    const credits = classes ? share.write(credit, [creditsOf(target, lesson.counts)]) : 0;
    if (classes) share.write(truth, [target]);
    else share.line(truth).set(centred(share.residual(target).subarray(trained)), trained);
    kernel.view(Float64Array, out, sum.length).set(sum);
    if (model === "svm") {
      const sides = lesson.columns.map((_, column) => sidesOf(share, lesson, column));
      share.write(
        lines,
        sides.map(({ signs }) => signs),
      );
      share.write(
        balances,
        sides.map(({ balance }) => balance),
      );
      kernel.sweepSvmSearchlight(light, lines, balances, truth, credits, out);
    } else {
      share.write(lines, model === "mean" ? classAverages(share, lesson) : lesson.columns);
      kernel.sweepSearchlight(light, lines, model === "mean", truth, credits, out);
    }
    sum.set(kernel.view(Float64Array, out, sum.length));
    yield 1;
  }
}

/** An item is a block of centres. It gives their observed values, and each draw's largest. */
export const searchlightTask: Task<Input, { values: Vector; maxima: Vector }> = {
  analysis: "decode",
  name: "searchlight",
  *run({ problem, spheres, folds, draws }, { first }, kernel) {
    const centres = Math.min(CENTRES, spheres.count - first * CENTRES);
    const block = sphereBlock(spheres, first * CENTRES, centres);
    const local = { ...problem, rows: gather(problem.rows, block.features) };
    const [values, maxima] = [new Float64Array(centres), new Float64Array(draws + 1).fill(-1)];
    let done = 0;
    for (let start = 0; start <= draws; start += DRAWS) {
      const sums = Array.from({ length: Math.min(DRAWS, draws + 1 - start) }, () => new Float64Array(3 * centres));
      for (const test of folds) {
        for (const step of addFold(kernel, local, block, test, start, sums)) {
          done += step;
          yield done / (folds.length * (draws + 1));
        }
      }
      for (const [at, sum] of sums.entries()) {
        for (let centre = 0; centre < centres; centre++) {
          const value = problem.classes ? sum[3 * centre] : performanceOf(sum.subarray(3 * centre, 3 * centre + 3), 0);
          maxima[start + at] = Math.max(maxima[start + at], value);
          if (start + at === 0) values[centre] = value;
        }
      }
    }
    return { values, maxima };
  },
};

/** Checks the request, and returns the work for later. */
export function planSearchlight({ problem, settings, firstFolds }: Setup, space: Space, radiusMm: number) {
  const { classes, rows } = problem;
  const own = (["map", "mean", "svm"] as const).find((name) => name === problem.model);
  const model = settings.searchlightModel ?? own ?? (classes ? "mean" : "map");
  if (!classes && model !== "map") throw badOption("searchlightModel", model, "map, since the target is a score");
  const spheres = spheresOf(space, radiusMm);
  const size = typicalSize(spheres);
  if (model === "svm" && size > MOST_FOR_SVM) {
    throw badOption(
      "searchlight",
      radiusMm,
      `a radius that holds at most ${MOST_FOR_SVM} features, or another --searchlight-model`,
    );
  }
  const penalties = problem.model === "svm" && problem.penalties?.length === 1 ? problem.penalties : undefined;
  const draws = settings.permutations;
  const perFit = rows.length * columnCount(classes) * (model === "svm" ? 4 * size ** 2 : 4 * size ** 0.7);
  return async (context: RunContext) => {
    const stage = {
      label: "Searchlight",
      task: searchlightTask,
      input: { problem: { ...problem, model, penalties, innerFolds: undefined }, spheres, folds: firstFolds, draws },
      count: Math.ceil(spheres.count / CENTRES),
      workPerItem: Math.min(CENTRES, spheres.count) * firstFolds.length * (draws + 1) * perFit,
      largestBatch: 1,
    };
    const blocks = await runStage(stage, context);
    const values = new Float64Array(spheres.count);
    for (const [at, block] of blocks.entries()) values.set(block.values, at * CENTRES);
    const nulls = new Float64Array(draws)
      .map((_, draw) => blocks.reduce((most, { maxima }) => Math.max(most, maxima[draw + 1]), -1))
      .sort();
    const p = values.map((value) => pOf(nulls, value) ?? 1);
    // Accuracies that tie differ by the rounding of their sums.
    const feature = leastAt(values.map((value) => -Math.fround(value)));
    return {
      values: new Float32Array(values),
      p: draws ? new Float32Array(p) : undefined,
      passed: Float32Array.from(p, (each) => Number(each <= ALPHA)),
      summary: {
        model,
        typicalSize: size,
        mean: meanOf(values),
        peak: { ...placeOf(space, feature), feature, value: values[feature], pFwe: pOf(nulls, values[feature]) },
        threshold: criticalValue(nulls, ALPHA) ?? null,
        significant: p.filter((each) => each <= ALPHA).length,
      },
    };
  };
}
