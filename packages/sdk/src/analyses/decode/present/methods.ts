import { withReferences } from "../../../references.js";
import { heldOutIntervalMethod } from "../../../stats/held-out/wording.js";
import { countOf, formatCount, listOf, sentences } from "../../../wording.js";
import type { GroupColumns } from "../design/grouping.js";
import { STRETCH } from "../estimates.js";
import type { DecodeResult } from "../result.js";
import { featuresOf, MODEL_NAMES, PENALTY_NAMES, UNITS } from "./words.js";

export function drawsOf({ scheme, run, family, site }: GroupColumns & { scheme?: string }): string {
  const block = run ? "run" : "person";
  if (scheme === "swap") return `swapped whole sequences of targets between ${UNITS[block]}`;
  if (scheme === "shift") return `shifted the targets circularly within each ${block}`;
  if (scheme === "groups") return "exchanged targets between whole groups";
  return `shuffled the targets${family ? ", keeping families whole" : ""}${site ? `, within each ${site}` : ""}`;
}

function tuningOf({
  settings: { model, penalties, innerFolds, shrinkage },
  penalty,
}: DecodeResult): string | undefined {
  if (model === "lda") return `The covariance was shrunk by ${shrinkage}.`;
  if (!penalty) return undefined;
  if (penalties?.length === 1) return `${PENALTY_NAMES[model]} was fixed at ${penalties[0]}.`;
  const inner = innerFolds ? `up to ${innerFolds} inner folds` : "leave-one-out error";
  return `The penalty ${PENALTY_NAMES[model]} was chosen by ${inner} within each training share.`;
}

function keptWhole({ groups: { unit, count }, settings }: DecodeResult): string {
  if (unit === "sample") return "";
  if (unit === "family" && !settings.family) return ", that kept identical maps together";
  return `, that kept each of the ${formatCount(count)} ${UNITS[unit]} whole`;
}

export function methodsOf(result: DecodeResult) {
  const { settings, covariates, groups, classes, searchlight, regions } = result;
  const steps = [
    covariates.length && `removal of ${listOf(covariates, 20)}`,
    settings.scale && "scaling of each feature",
    settings.select && `selection of features (${settings.select})`,
  ].filter((step) => typeof step === "string");
  const methods = [
    sentences(
      `We predicted ${result.target} from ${featuresOf(result, result.features)} in ${countOf(result.samples, "sample")} with ${MODEL_NAMES[settings.model]}.`,
      `Cross-validation used ${result.foldCount} folds${settings.repeats > 1 ? `, repeated ${settings.repeats} times` : ""}${keptWhole(result)}.`,
      steps.length && `The ${listOf(steps)} used the training samples only.`,
      tuningOf(result),
      classes.length
        ? "Accuracy is balanced: the mean, over classes, of the share of held-out samples classed correctly."
        : "Held-out scores were divided by their training SD, centred within each fold, and pooled into one correlation.",
      classes.length
        ? `Its interval is Wilson's, for the precision that a jackknife over ${UNITS[groups.unit]} showed, stretched by ${STRETCH} because folds share training data.`
        : heldOutIntervalMethod(UNITS[groups.unit], settings.repeats),
      settings.permutations &&
        `The one-sided p comes from ${formatCount(settings.permutations)} draws (seed ${settings.seed}) that ${drawsOf(settings)} and repeated every step.`,
      "Baselines were measured in the same folds, and leads over them have paired jackknife intervals. Weights were turned into patterns following Haufe et al. (2014).",
    ),
    sentences(
      regions && `The decoder was also run within each of ${countOf(regions.rows.length, "region")}.`,
      searchlight &&
        `A searchlight (Kriegeskorte et al., 2006) of radius ${settings.searchlight} mm used ${MODEL_NAMES[searchlight.model]}.`,
      (regions || searchlight) &&
        `This used the first repeat's folds${settings.permutations ? ", and was corrected by each draw's maximum" : ""}.`,
      `The analysis used truer ${result.version}.`,
    ),
  ];
  return withReferences(methods);
}
