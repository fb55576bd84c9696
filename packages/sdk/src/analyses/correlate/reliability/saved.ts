import { InputError } from "../../../errors.js";
import type { Source } from "../../../formats/source.js";
import { badOption, flagOf } from "../../../registry/options.js";
import type { ReliabilityResult } from "../../reliability/result.js";
import type { Known } from "./schema.js";

/** A number, or a result of `reliability`. */
export type GivenReliability = number | ReliabilityResult;

/** The reliability of the scores as collected. The hierarchical correlation would undo too little attenuation. */
export function knownFrom(given: GivenReliability, option: string): Known {
  if (typeof given === "number") {
    if (given > 0 && given <= 1) return { r: given, from: "given" };
    throw badOption(option, given, "a number above 0 and at most 1, or the result.json of truer reliability");
  }
  const flag = flagOf(option);
  const refuse = (what: string, fix: string) =>
    new InputError("bad-reliability", { culprit: flag, problem: `${flag} holds ${what}.`, fix });
  if (given.analysis !== "reliability")
    throw refuse(`a result of ${given.analysis}`, "Give the result.json that truer reliability wrote.");
  const [measure, ...others] = given.regions ?? [given];
  if (others.length) throw refuse(`${others.length + 1} regions`, "Run reliability on one, with --value or --roi.");
  const { icc, internalConsistency, subjects } = measure;
  if (icc?.consistencyCi) return { r: icc.consistency, ci: icc.consistencyCi, from: "icc", subjects };
  if (internalConsistency) return { ...internalConsistency, from: "internal-consistency", subjects };
  throw refuse(
    "the reliabilities of single features, which say little about a region's pooled score",
    "Give the second session's maps with --retest, or run reliability with --roi.",
  );
}

/** From the file, or else from the text that stands in its place. */
export async function readReliability(option: string, [file]: Source[] = [], text?: string) {
  if (!file && text !== undefined && Number.isNaN(Number(text)))
    throw badOption(option, text, "a number, or the path of a result.json that exists");
  const given = file
    ? ((await (await import("../../../stored/result.js")).reopen(file)).result as ReliabilityResult)
    : text === undefined
      ? undefined
      : Number(text);
  // A fault shows now, rather than after the maps are read.
  if (given !== undefined) knownFrom(given, option);
  return given;
}
