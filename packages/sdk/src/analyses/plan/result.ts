import type { Settings } from "../../registry/options.js";
import type { Envelope } from "../../registry/result.js";
import { type InferFields, interval, list, nullable, number, object, optional } from "../../registry/schema.js";
import type { planOptions } from "./descriptor.js";
import { effectPlanSchema } from "./from-effect.js";

const allocation = object({
  trials: number(),
  recruit: number("People that the budget pays for"),
  n: number("People left after drop-out"),
  observableR: number(),
  power: number(),
});

const estimate = object({ r: number(), ci: interval() });

export const fields = {
  n: nullable(number("People to analyse; null when the effect of --from is zero or below, so that none is enough")),
  recruit: nullable(number("People to recruit, given drop-out")),
  power: nullable(number("The power of n people")),
  ceiling: number("The largest population r that the reliabilities allow; 1 when none are given"),
  observableR: number("The population r of the measures as taken"),
  alphaPerTest: number(),
  thresholdR: nullable(number("The smallest |r| that is significant with n people")),
  typeS: nullable(number("Share of significant results with the wrong sign")),
  typeM: nullable(number("Mean |r| of significant results, as a multiple of the observable r")),
  curve: list(
    object({ n: number(), power: number(), ci: optional(interval("The power at the limits of the effect")) }),
  ),
  budget: optional(object({ best: allocation, curve: list(allocation) }, "Power for each way to spend the budget")),
  from: optional(
    object(
      {
        subjects: number(),
        heldOut: estimate,
        corrected: optional(estimate),
        plan: effectPlanSchema,
        nAssured: nullable(number("People whose power reaches the goal on average over the held-out r's uncertainty")),
      },
      "The earlier study, and what would replicate it",
    ),
  ),
};

export type PlanSettings = Settings<typeof planOptions> & {
  covariates: number;
  tail: "both" | "positive" | "negative";
};
export type PlanResult = InferFields<typeof fields> & Envelope<PlanSettings>;
export type Allocation = NonNullable<PlanResult["budget"]>["best"];
