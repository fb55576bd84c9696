import { designOf, scoreWarnings } from "../../design/design.js";
import type { Model } from "../../design/model.js";
import type { Structure } from "../../design/structure.js";
import type { DesignOptions } from "../../design/terms.js";
import { findGroups } from "../../design/unnamed.js";
import { InputError } from "../../errors.js";
import { badOption, type Settings } from "../../registry/options.js";
import { halfSize } from "../../resampling/bootstrap.js";
import { ascending } from "../../stats/spacing.js";
import type { Study } from "../../study/study.js";
import { formatCount } from "../../wording.js";
import type { replicateOptions } from "./descriptor.js";
import type { ReplicateSettings } from "./result.js";

type Given = Settings<typeof replicateOptions>;

const MOST_THRESHOLDS = 12;
const MOST_SIZES = 40;
const MOST_MULTIPLE = 20;
const FEWEST_PERMUTATIONS = 40;
const LEAST_DF = 10;
/** Numbers that describe the draws, all held at once by every thread. */
const MOST_DRAWN = 50_000_000;
const LADDER = [25, 33, 50, 70, 100, 135, 200, 265, 375, 525, 725, 1000, 1430, 2000, 2800, 4000, 8000, 16_000, 32_000];

export const designOptionsOf = ({
  score,
  covariates,
  family,
  familyType,
  site,
  ignoreGroups,
}: Given): DesignOptions => ({
  score: [score],
  covariates,
  family,
  familyType,
  site,
  ignoreGroups,
  variance: "equal",
});

export function checkOptions({ alpha, sizes, permutations }: Given): void {
  if (!alpha.length || alpha.length > MOST_THRESHOLDS)
    throw badOption("alpha", alpha, `1 to ${MOST_THRESHOLDS} values`);
  if (sizes && (!sizes.length || sizes.length > MOST_SIZES))
    throw badOption("sizes", sizes, `1 to ${MOST_SIZES} values`);
  if (permutations > 0 && permutations < FEWEST_PERMUTATIONS) {
    throw badOption("permutations", permutations, `at least ${FEWEST_PERMUTATIONS} for a 95% interval, or 0 for none`);
  }
}

function sizesFor(given: number[] | undefined, { people, df }: Model, structure: Structure): number[] {
  const columns = people - df;
  if (!given) {
    const landmarks = [Math.floor(people / 10), halfSize(structure), people];
    const apart = (size: number) => landmarks.every((landmark) => Math.abs(Math.log(size / landmark)) > 0.12);
    const steps = LADDER.filter((size) => size < people && apart(size));
    return ascending([...steps, ...landmarks].filter((size) => size - columns >= LEAST_DF));
  }
  const odd = given.find((size) => size < columns + 2 || size > MOST_MULTIPLE * people);
  if (odd === undefined) return ascending(given);
  throw badOption("sizes", odd, `sizes from ${columns + 2} to ${formatCount(MOST_MULTIPLE * people)} for this design`);
}

export function prepare(given: Study, asked: Given) {
  checkOptions(asked);
  const found = findGroups(given, designOptionsOf(asked));
  const options = { ...asked, ...found.groups };
  const { study, models, structure } = designOf(found.study, designOptionsOf(options));
  const [model] = models;
  if (model.test === "f") {
    throw new InputError("several-groups", {
      culprit: options.score,
      problem: `"${options.score}" has ${model.probes.length + 1} groups, and replicate follows one correlation per feature.`,
      fix: "Choose a column of numbers, or keep two groups with --where.",
    });
  }
  if (model.df < LEAST_DF || structure.units.length < LEAST_DF) {
    const fewest = model.df < LEAST_DF ? `${model.people - model.df + LEAST_DF} people` : `${LEAST_DF} families`;
    const problem = `There are too few people to say what would replicate: this design needs at least ${fewest}.`;
    throw new InputError("too-few-people", { culprit: options.score, problem, fix: "Use truer plan instead." });
  }
  const sizes = sizesFor(options.sizes, model, structure);
  const perDraw = sizes[sizes.length - 1] + (sizes.length * (model.people - model.df + 1) ** 2) / 2;
  const most = Math.floor(MOST_DRAWN / perDraw / (options.splits ? 5 : 1));
  if (options.resamples > most) {
    throw badOption("resamples", options.resamples, `at most ${formatCount(most)} for these sizes and covariates`);
  }
  const settings: ReplicateSettings = { ...options, alpha: [...new Set(options.alpha)], sizes, scheme: "nested" };
  const warnings = [...study.warnings, ...scoreWarnings({ study, models })];
  return { study: { ...study, warnings }, model, structure, settings };
}
