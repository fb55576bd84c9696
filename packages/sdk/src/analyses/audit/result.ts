import type { Settings } from "../../registry/options.js";
import type { Envelope } from "../../registry/result.js";
import {
  flag,
  type InferFields,
  interval,
  list,
  nullable,
  number,
  object,
  oneOf,
  optional,
  text,
} from "../../registry/schema.js";
import { clusterRates } from "../clustsim/result.js";
import type { auditOptions, claimOptions } from "./descriptor.js";
import { INDEPENDENCE } from "./independence.js";

const finding = {
  r: number(),
  n: nullable(number()),
  ci: nullable(interval("Fisher's 95% interval; given only when r is independent")),
  independence: oneOf(INDEPENDENCE, "Whether the data that measured r also picked its voxels"),
  ceiling: nullable(number("The largest population r that the reliabilities allow; null without them")),
  exceedsCeiling: nullable(flag()),
  pCeiling: nullable(number("The chance of an |r| this large when the population r is at the ceiling")),
  nullR: nullable(number("What noise gives: passing.meanR, or peak.r for a peak or when there is no threshold")),
  passing: optional(
    object(
      {
        threshold: number("The |r| that a voxel needs"),
        meanR: number("Mean |r| of the voxels that pass"),
        voxels: optional(number("How many are expected to")),
        meanSignalR: optional(number("Approximate r of their mean signal, if voxels are independent")),
      },
      "Noise under the voxel threshold",
    ),
  ),
  peak: optional(
    object(
      { r: number("Its mean"), r95: number("Its 95th percentile"), p: number("The chance that it reaches r") },
      "The strongest r on noise if voxels are independent; smoothness lowers it",
    ),
  ),
  cluster: optional(
    object({ k: number(), ...clusterRates, holds: flag("Its false-alarm rate is not shown to be above 5%") }),
  ),
  verdict: text("The findings in a few words"),
};

/** One claim fills the top level; a table fills `claims`. */
export const fields = {
  ...(Object.fromEntries(Object.entries(finding).map(([name, field]) => [name, optional<unknown>(field)])) as {
    [K in keyof typeof finding]: (typeof finding)[K] & { optional: true };
  }),
  claims: optional(list(object({ label: text(), ...finding }))),
};

export type Claim = Settings<typeof claimOptions>;
export type Finding = InferFields<typeof finding>;
export type AuditResult = InferFields<typeof fields> & Envelope<Settings<typeof auditOptions>>;
