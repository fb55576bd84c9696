import { badOption } from "../../../registry/options.js";

/** How a region is picked from a map of correlations. */
export type Rule =
  { kind: "p"; p: number } | { kind: "top"; count: number } | { kind: "cluster"; p: number; extent: number };

export function parseRule(text: string, clusterP: number): Rule {
  const [, kind, number] = /^(p|top|cluster)\s*:\s*(\S+)$/.exec(text.toLowerCase()) ?? [];
  const value = Number(number);
  if (kind === "p" && value > 0 && value <= 1) return { kind, p: value };
  if (kind === "top" && Number.isInteger(value) && value > 0) return { kind, count: value };
  if (kind === "cluster" && value > 0 && value < Infinity) return { kind, p: clusterP, extent: value };
  throw badOption(
    "select",
    text,
    "p:0.001 (uncorrected p), top:100 (the strongest) or cluster:20 (clusters this large)",
  );
}
