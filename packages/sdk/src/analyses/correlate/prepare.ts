// Everything that can be refused is refused here, before any computing.
import { type Design, designOf, scoreWarnings } from "../../design/design.js";
import type { Model } from "../../design/model.js";
import type { Structure } from "../../design/structure.js";
import { findGroups } from "../../design/unnamed.js";
import { InputError, type Warning } from "../../errors.js";
import { badOption, type Settings } from "../../registry/options.js";
import { type Folds, makeFolds } from "../../resampling/folds.js";
import { flipCount, type Shuffler, shuffleCount } from "../../resampling/shuffles.js";
import { reliabilityCeiling } from "../../stats/attenuation.js";
import { type Connectivity, neighboursOf } from "../../study/neighbours.js";
import type { Study } from "../../study/study.js";
import { countOf } from "../../wording.js";
import type { correlateOptions } from "./descriptor.js";
import { parseRule, type Rule } from "./held-out/rule.js";
import { screenOf } from "./held-out/shuffled-folds.js";
import { formsClusters, type Method, type Test } from "./inference/test.js";
import type { CorrelateSettings } from "./result.js";

type Given = Settings<typeof correlateOptions>;

export interface Prepared extends Design {
  settings: CorrelateSettings;
  test: Test;
  rule: Rule;
  /** Empty without the held-out estimate. */
  folds: Folds;
  ceiling?: number;
  warnings: Warning[];
}

const LEAST_PEOPLE = 12;
const LEAST_FOR_FIVE_FOLDS = 15;
const HELD_OUT_DRAWS = 999;
export const TAILS = { both: 0, positive: 1, negative: -1 } as const;

/** Paired maps with no score are a test of the mean difference. */
export const testsMean = ({ oneSample, score, formula }: Given, paired: boolean): boolean =>
  oneSample || (paired && !score?.length && formula === undefined);

function tooFew(count: number, noun: string): InputError {
  return new InputError("too-few-people", {
    culprit: `${count} ${noun}`,
    problem: `Too few ${noun}: ${count}. The held-out estimate needs at least ${LEAST_PEOPLE}.`,
    fix: "Include more, or give --no-held-out for the whole-brain test alone.",
  });
}

function foldsFor(given: Given & { folds: string }, { study, models, structure }: Design) {
  if (structure.people < LEAST_PEOPLE) throw tooFew(structure.people, "people");
  const units = given.family ? `families in "${given.family}"` : "different maps";
  if (structure.units.length < LEAST_PEOPLE) throw tooFew(structure.units.length, units);
  const made = makeFolds(given, study.table, structure);
  const training = structure.people - Math.max(...made.folds.map((tested) => tested.length));
  const columns = Math.max(...models.map((model) => model.people - model.df));
  if (training - columns < 2) {
    throw new InputError("too-few-people", {
      culprit: "--folds",
      problem: `Too few people: a fold trains on ${training}, for a design of ${countOf(columns, "column")}.`,
      fix: "Use more folds or fewer covariates, or give --no-held-out.",
    });
  }
  if (made.folds.every((tested) => tested.length < 2)) {
    throw badOption("folds", given.folds, "folds of two or more people, since each is centred on its own mean");
  }
  return made;
}

/** A mean has nothing to shuffle, and groups of unequal variance may not be swapped: both take sign flips. */
export function drawsFor(
  models: Model[],
  structure: Structure,
  { permutations, seed, tail }: Pick<Given, "permutations" | "seed" | "tail">,
) {
  const flips = models.some((model) => model.test === "one-sample" || model.varianceGroups);
  const distinct = flips ? flipCount(structure, tail === "both") : shuffleCount(structure);
  const enumerated = flips && permutations > 0 && distinct <= permutations + 1;
  const shuffler: Shuffler = { structure, seed, kind: enumerated ? "all-flips" : flips ? "flip" : "shuffle" };
  return { shuffler, draws: enumerated ? distinct - 1 : permutations, distinct };
}

/** Cluster tests need their own clusters in the table; otherwise the first correction says what was found. */
const findingsMethod = (methods: Method[]): Method =>
  methods.find((method) => method === "cluster" || method === "mass") ?? methods[0];

/** The checks that need no data, so that a slip is caught before the maps are read. */
export function checkOptions({ correct, select, clusterP, reliability }: Given) {
  if (!correct.length) throw badOption("correct", "", "at least one correction");
  return { rule: parseRule(select, clusterP), ceiling: reliability && reliabilityCeiling(reliability) };
}

export function prepare(study: Study, given: Given): Prepared {
  const { rule, ceiling } = checkOptions(given);
  const asked = {
    ...given,
    oneSample: testsMean(given, Boolean(study.paired)),
    // A binary map's variance follows from its mean, so groups with equal means have equal variances.
    variance: study.binary ? "equal" : given.variance,
  };
  const found = findGroups(study, asked);
  const options = { ...asked, ...found.groups };
  const design = designOf(found.study, options);
  const { models, structure } = design;
  if (given.tail !== "both" && models.some((model) => model.test === "f")) {
    throw badOption("tail", given.tail, "both: a test of several columns at once has no direction");
  }
  const methods = [
    ...new Set(given.correct.flatMap((each): Method[] => (each === "cluster" ? [each, "mass"] : [each]))),
  ];
  const isSpatial = formsClusters({ methods }) || methods.includes("tfce") || rule.kind === "cluster";
  const neighbours = isSpatial ? neighboursOf(study.space, Number(given.neighbours) as Connectivity) : undefined;

  const heldOut = given.heldOut && models.some((model) => model.test !== "f");
  const foldsOption = given.folds ?? (structure.people < LEAST_FOR_FIVE_FOLDS ? "4" : "5");
  const { folds, repeats } = heldOut
    ? foldsFor({ ...options, folds: foldsOption }, design)
    : { folds: [], repeats: given.repeats };
  const { shuffler, draws, distinct } = drawsFor(models, structure, given);
  const heldOutDraws = given.heldOutPermutations ?? (heldOut ? Math.min(HELD_OUT_DRAWS, draws) : 0);

  const warnings = scoreWarnings(design);
  if (draws && Math.min(distinct, draws + 1) * given.alpha < 1) {
    warnings.push({
      code: "few-draws",
      message: `With only ${countOf(Math.min(distinct, draws + 1), "distinct draw")}, no p can be as small as ${given.alpha}.`,
    });
  }
  return {
    ...design,
    test: { methods, tail: TAILS[given.tail], shuffler, draws, clusterP: given.clusterP, neighbours },
    rule,
    folds,
    ceiling,
    warnings,
    settings: {
      ...options,
      heldOut,
      ...(study.minPeople !== undefined && { minPeople: study.minPeople }),
      folds: foldsOption,
      repeats,
      permutations: draws,
      heldOutPermutations: shuffler.kind === "all-flips" && heldOutDraws ? draws : heldOutDraws,
      findingsBy: findingsMethod(methods),
      scheme: shuffler.kind === "shuffle" ? "smith" : "sign-flip",
      enumerated: shuffler.kind === "all-flips",
      heldOutScreen: screenOf(study.space.elements.length),
    },
  };
}
