import type { Settings } from "../../registry/options.js";
import type { Envelope } from "../../registry/result.js";
import { type Infer, list, number, object, optional, text, triple } from "../../registry/schema.js";
import { type CorrelateResult, type CorrelateSettings, fields as correlateFields } from "../correlate/result.js";
import type { demoOptions } from "./descriptor.js";

const truth = object(
  {
    planted: object({
      r: number("Of the region's activity, which no voxel measures without noise"),
      mm: triple(),
      radiusMm: number(),
      features: number(),
      bestVoxelR: number("Of the voxel at its centre"),
    }),
    peak: number("At the voxel that was reported as the peak"),
    circular: optional(number("Of the region that the circular r was measured in")),
    heldOut: optional(number("Mean over the regions that the folds picked")),
    clusters: list(object({ id: number(), r: number("Of its mean signal") })),
  },
  "Correlations with the score, given age and sex, in the simulated population",
);

export const fields = {
  ...correlateFields,
  truth,
  command: text("Repeats the analysis on the saved files, from inside the output folder"),
};

export type Truth = Infer<typeof truth>;
export type DemoResult = Omit<CorrelateResult, "settings"> &
  Envelope<CorrelateSettings & Settings<typeof demoOptions>> & { truth: Truth; command: string };
