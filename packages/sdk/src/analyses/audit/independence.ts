import type { Claim } from "./result.js";

export const INDEPENDENCE = ["independent", "partly-circular", "circular", "unclear"] as const;
export type Independence = (typeof INDEPENDENCE)[number];

/** The survey of Vul et al. (2009). A question may be left out when a later answer implies it. */
export function independenceOf({ summary, chosenBy, criterion, measuredOn }: Partial<Claim>): Independence {
  if (summary === "other" || chosenBy === "other") return "unclear";
  // A peak is picked by its activity even inside an anatomical region.
  if (chosenBy === "anatomy" && summary !== "peak" && criterion !== "score") return "independent";
  if (criterion === "contrast") return "independent";
  if (criterion !== "score") return "unclear";
  if (measuredOn === "same-data") return "circular";
  if (measuredOn === "other-scans") return "partly-circular";
  return measuredOn === "other-people" ? "independent" : "unclear";
}
