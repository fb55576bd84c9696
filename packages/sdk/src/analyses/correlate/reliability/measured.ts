import type { RunContext } from "../../../context.js";
import { InputError, unsaid, type Warning } from "../../../errors.js";
import type { Study } from "../../../study/study.js";
import { formatR } from "../../../wording.js";
import type { Analysed } from "../effect.js";
import type { Prepared } from "../prepare.js";
import type { CorrelateResult } from "../result.js";
import { derive, plansOf } from "./carry.js";
import { retestedIn, retestReliability } from "./retest.js";
import { type GivenReliability, knownFrom } from "./saved.js";

/** Each takes the place of its side of `reliability`. */
export interface MeasuredReliabilities {
  /** A second session's maps on the study's features, of all of its people or of some. */
  retest?: Study;
  scoreReliability?: GivenReliability;
  brainReliability?: GivenReliability;
}

type Changes = Pick<CorrelateResult, "ceiling" | "heldOut" | "reliability">;

function checkUse(
  { models, study, settings }: Prepared,
  { retest, scoreReliability, brainReliability }: MeasuredReliabilities,
) {
  const flag = retest ? "--retest" : scoreReliability === undefined ? "--brain-reliability" : "--score-reliability";
  const refuse = (problem: string, fix: string) =>
    new InputError("bad-reliability", { culprit: flag, problem: `${flag} ${problem}.`, fix });
  if (models.length > 1) throw refuse("serves one score, and there are several", "Run each score on its own.");
  if (models[0].test === "f" || models[0].test === "one-sample")
    throw refuse(
      "bounds a correlation, and this test is not one",
      "Leave it out, or give a --score of numbers or two groups.",
    );
  if (!retest) return;
  if (brainReliability !== undefined)
    throw refuse("and --brain-reliability both give the brain's reliability", "Keep one.");
  if (!settings.heldOut) throw refuse("measures the held-out score", "Leave out --no-held-out.");
  if (study.paired)
    throw refuse(
      "takes one map per person, and the study's are differences",
      "Save both sessions' differences as maps.",
    );
}

/** Checks what is given before the long work starts. The function it returns completes the first score's result. */
export function startReliability(prepared: Prepared, measured: MeasuredReliabilities) {
  if (Object.values(measured).every((given) => given === undefined)) return undefined;
  checkUse(prepared, measured);
  const { settings } = prepared;
  const [givenScore, givenBrain] = settings.reliability ?? [];
  const known = (given: GivenReliability | undefined, option: string) =>
    given === undefined ? undefined : knownFrom(given, option);
  const score = known(measured.scoreReliability ?? givenScore, "scoreReliability");
  const saved = known(measured.brainReliability ?? givenBrain, "brainReliability");
  const retested = measured.retest && retestedIn(prepared, measured.retest);

  return async (
    { effect, model, estimates }: Analysed,
    context: RunContext,
  ): Promise<{ changes: Changes; warnings: Warning[] }> => {
    const brain =
      retested && estimates ? await retestReliability(prepared, retested, estimates.foldRegions(), context) : saved;
    const derived = derive(score, brain, effect.heldOut);
    const found = derived?.disattenuated;
    const disattenuated = found && { ...found, beyondOne: Math.abs(found.r) > 1 };
    const plan = derived && plansOf(derived, { covariates: model.covariateNames.length, tail: settings.tail });
    const changes = {
      ceiling: derived?.ceiling.r,
      heldOut: effect.heldOut && { ...effect.heldOut, disattenuated },
      reliability: { score, brain, ceilingCi: derived?.ceiling.ci, plan },
    };
    const warnings = Object.entries({ score, "brain measure": brain }).flatMap(([name, reliability]) => {
      if (!reliability?.ci || reliability.ci[0] > 0) return [];
      const outcome =
        reliability.r > 0 ? "so the ceiling may be zero too" : "so no ceiling or disattenuated r is given";
      const message = `The reliability of the ${name}, ${formatR(reliability.r)}, cannot be told from zero, ${outcome}.`;
      return [{ code: "unreliable", message }];
    });
    const ofRetest = unsaid(measured.retest?.warnings ?? [], prepared.study.warnings);
    return { changes, warnings: [...ofRetest, ...warnings] };
  };
}
