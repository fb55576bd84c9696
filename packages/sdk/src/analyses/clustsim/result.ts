import type { Settings } from "../../registry/options.js";
import type { Envelope } from "../../registry/result.js";
import { type InferFields, interval, list, nullable, number, object } from "../../registry/schema.js";
import type { clustsimOptions } from "./descriptor.js";

export const clusterRates = {
  alpha: nullable(number("Share of noise maps with a cluster of at least k voxels; null without --k")),
  alphaCi: nullable(interval("Its 95% Monte Carlo interval")),
  kRequired: number("The smallest cluster size that noise reaches in at most the settings' alpha of maps"),
  voxelRate: nullable(number("Share of voxels that are in a cluster of at least k; null without --k")),
};

const threshold = {
  p: number(),
  neighbours: number(),
  ...clusterRates,
  meanLargest: number("Mean size of each map's largest cluster"),
  curve: list(object({ k: number(), alpha: number() }), "The false-alarm rate of each cluster size"),
};

export const fields = {
  ...clusterRates,
  voxels: number("Voxels searched"),
  thresholds: list(object(threshold), "Each p with each neighbourhood. The fields above repeat the first"),
};

export type ClustsimSettings = Settings<typeof clustsimOptions> & {
  grid: number[];
  voxel: number[];
  fwhm: number[];
  /** With one tail, each field of noise gives two maps: itself and its negative. */
  scheme: "independent" | "mirrored-pairs";
  /** How many residual maps the smoothness was estimated from. */
  residualMaps?: number;
};

export type Threshold = InferFields<typeof threshold>;
export type ClustsimResult = InferFields<typeof fields> & Envelope<ClustsimSettings>;
