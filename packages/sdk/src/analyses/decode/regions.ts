// The decoder within each region of an atlas, on the first repeat's folds.

import { groupPositions, startsOf } from "../../collections.js";
import type { RunContext } from "../../context.js";
import { eachApart } from "../../engine/keeping.js";
import { InputError } from "../../errors.js";
import { randomAt, shuffle } from "../../resampling/random.js";
import { meanOf } from "../../stats/linear.js";
import { type Atlas, nameOfLabel } from "../../study/atlas.js";
import { complementOf } from "./design/folds.js";
import type { Setup } from "./design/setup.js";
import { drawsOf, estimateOf } from "./estimates.js";
import type { Split } from "./problem.js";
import type { DecodeResult } from "./result.js";
import { runSplits, workOf } from "./split.js";
import { pOf } from "./tally.js";

/** A sliver of a region would otherwise set the size at which all are compared. */
const LEAST_EQUAL = 10;
/** Regions are decoded this many splits at a time, so that their null draws need not all be held. */
const SPLITS_AT_ONCE = 2000;
/** Multiply-adds that the default subsamples may take. */
const AFFORDABLE = 1e12;

export async function decodeRegions(setup: Setup, atlas: Atlas, context: RunContext): Promise<DecodeResult["regions"]> {
  const { problem, firstFolds, settings } = setup;
  const { classes } = problem;
  const regions = groupPositions(atlas.labels)
    .filter(([first]) => atlas.labels[first])
    .sort((a, b) => atlas.labels[a[0]] - atlas.labels[b[0]]);
  if (!regions.length) {
    const fix = "Check that the atlas and the maps share a space.";
    throw new InputError("empty-atlas", {
      culprit: atlas.name,
      problem: `No region of ${atlas.name} holds an analysed feature.`,
      fix,
    });
  }
  const sizes = regions.map(({ length }) => length).sort((a, b) => a - b);
  const equalFeatures = sizes.find((size) => size >= LEAST_EQUAL) ?? sizes[0];
  const folds = firstFolds.map((test) => ({ train: complementOf(test, problem.target.length), test }));
  const inFolds = (rest: Partial<Split>): Split[] => folds.map((fold) => ({ ...fold, ...rest }));

  const perSubsample = 2 * regions.length * folds.length * workOf({ ...problem, top: undefined }, 0, equalFeatures);
  const subsamples = settings.subsamples ?? (100 * perSubsample <= AFFORDABLE ? 100 : 20);

  const plans = regions.map((members) => {
    const label = atlas.labels[members[0]];
    const subsets =
      members.length < equalFeatures ? 0 : Math.min(subsamples, members.length > equalFeatures ? Infinity : 1);
    const drawn = Array.from({ length: subsets }, (_, at) =>
      Int32Array.from(
        shuffle(members.slice(), randomAt(settings.seed, `region ${label}`, at)).slice(0, equalFeatures),
      ).sort(),
    );
    const splits = [
      ...inFolds({ features: Int32Array.from(members), draws: settings.permutations }),
      ...[false, true].flatMap((unitLength) => drawn.flatMap((features) => inFolds({ features, unitLength }))),
    ];
    return { name: nameOfLabel(atlas, label), features: members.length, drawn, splits };
  });

  const maxima = new Float64Array(settings.permutations).fill(-1);
  const together = Math.ceil(SPLITS_AT_ONCE / (folds.length * (1 + 2 * subsamples + settings.permutations / 100)));
  const firsts = startsOf(plans.length, together);
  const groups = await eachApart(firsts, context, async (first, context) => {
    const some = plans.slice(first, first + together);
    const label = `Decoding regions ${first + 1} to ${first + some.length} of ${plans.length}`;
    const outputs = await runSplits(
      label,
      problem,
      some.flatMap(({ splits }) => splits),
      context,
    );
    return some.map(({ name, features, drawn }) => {
      const own = outputs.splice(0, folds.length);
      const { value, ci } = estimateOf(
        setup,
        own.map(({ answers }) => answers),
      );
      const nulls = drawsOf(own, classes).subarray(1);
      for (const [draw, each] of nulls.entries()) maxima[draw] = Math.max(maxima[draw], each);
      const [dot, cosine] = [0, 1].map(() =>
        meanOf(drawn.map(() => drawsOf(outputs.splice(0, folds.length), classes)[0])),
      );
      const dimension = meanOf(own.map((output) => output.dimension));
      return {
        name,
        features,
        dimension,
        value,
        ci,
        p: pOf(nulls.sort(), value),
        equal: drawn.length ? { dot, cosine } : undefined,
      };
    });
  });
  maxima.sort();
  return { equalFeatures, subsamples, rows: groups.flat().map((row) => ({ ...row, pFwe: pOf(maxima, row.value) })) };
}
