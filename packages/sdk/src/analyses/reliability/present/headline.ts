import { those } from "../../../collections.js";
import { medianOf } from "../../../stats/sorted.js";
import { countOf, formatCount, formatPercent, formatR, people, span } from "../../../wording.js";
import type { Measure, ReliabilityResult } from "../result.js";
import { featuresName, measureName, needSentence, trialsEach, verdictOf, withInterval } from "./words.js";

const ONE_SESSION = "One session cannot show test-retest reliability, which is usually lower.";

function ofScore({ score }: Measure): string[] {
  if (!score) return [];
  const observed = `As measured, it correlates with ${score.name} at ${withInterval(score.observed.r, score.observed.ci)}.`;
  return those([
    observed,
    score.hierarchical && `With trial noise removed, that correlation ${verdictOf(score.hierarchical)}.`,
  ]);
}

function ofOne(result: ReliabilityResult): string[] {
  const { icc, hierarchical, internalConsistency, splitHalf, subjects, source, trials, score } = result;
  const sample = `In ${people(subjects)}${trials ? ` with about ${trialsEach(result)} trials per session` : ""}`;
  if (icc) {
    const cap =
      icc.consistency > 0 &&
      `That caps its correlation with any other measure at about ${formatR(Math.sqrt(icc.consistency))}.`;
    return those([
      `${sample}, ${source === "scores" && !result.settings.value ? "the score" : measureName(result)} has a test-retest reliability (ICC) of ${withInterval(icc.consistency, icc.consistencyCi)}.`,
      cap,
      hierarchical && `With unlimited trials, the correlation between the sessions ${verdictOf(hierarchical)}.`,
      ...(score ? ofScore(result) : [needSentence(result)]),
    ]);
  }
  const consistency = internalConsistency && withInterval(internalConsistency.r, internalConsistency.ci);
  const halves = splitHalf ? `, and a split-half reliability of ${withInterval(splitHalf.r, splitHalf.ci)}` : "";
  const what =
    source === "items"
      ? `the sum of ${countOf(result.settings.items?.length ?? 0, "item")} has a Cronbach's alpha`
      : `${measureName(result)} has an internal consistency`;
  return those([
    consistency && `${sample}, ${what} of ${consistency}${halves}.`,
    consistency && ONE_SESSION,
    ...ofScore(result),
  ]);
}

function spreadOf(regions: readonly Measure[], label: string, read: (measure: Measure) => number | undefined) {
  const values = regions.flatMap((region) =>
    read(region) === undefined ? [] : { name: region.name, r: read(region) ?? 0 },
  );
  if (!values.length) return undefined;
  const [lowest, highest] = [
    values.reduce((a, b) => (b.r < a.r ? b : a)),
    values.reduce((a, b) => (b.r > a.r ? b : a)),
  ];
  const median = formatR(medianOf(values.map(({ r }) => r)));
  return `Over ${countOf(values.length, "region")}, ${label} has a median of ${median}, from ${formatR(lowest.r)} (${lowest.name}) to ${formatR(highest.r)} (${highest.name}).`;
}

function ofRegions(result: ReliabilityResult, regions: readonly Measure[]): string[] {
  const fitted = regions.flatMap(({ hierarchical }) => hierarchical ?? []);
  const known = fitted.flatMap(({ r, determined }) => (determined && r !== null ? r : []));
  const what = result.source === "scores" ? "" : ` of ${result.maps ? "a region's mean" : measureName(result)}`;
  const several = result.sessions.length > 1;
  return those([
    several
      ? spreadOf(regions, `the test-retest reliability (ICC)${what}`, ({ icc }) => icc?.consistency)
      : spreadOf(regions, `the internal consistency${what}`, (region) => region.internalConsistency?.r),
    !several && ONE_SESSION,
    fitted.length &&
      `The correlation that unlimited trials would give is determined in ${known.length ? formatCount(known.length) : "none"} of them${known.length ? `, with a median of ${formatR(medianOf(known))}` : ""}.`,
    spreadOf(
      regions,
      `the correlation with ${regions.find(({ score }) => score)?.score?.name}`,
      ({ score }) => score?.observed.r,
    ),
    "The extremes owe some of their place to chance.",
  ]);
}

function ofMaps(result: ReliabilityResult): string[] {
  const { maps, icc, regions, subjects, name } = result;
  if (!maps || !icc) return [];
  const only = regions?.length === 1 ? regions[0] : undefined;
  return those([
    `In ${people(subjects)}, the median test-retest reliability (ICC) of ${name} is ${formatR(icc.consistency)}, and the middle half lie from ${span(maps.quartiles)}.`,
    `For ${formatPercent(maps.aboveZero)} of the ${featuresName(result)} the 95% interval is above zero; chance alone gives 2.5%.`,
    only?.icc &&
      `The mean of ${only.name} has an ICC of ${withInterval(only.icc.consistency, only.icc.consistencyCi)}.`,
    ...(regions && !only ? ofRegions(result, regions) : []),
  ]);
}

export const headline = (result: ReliabilityResult): string[] =>
  result.maps ? ofMaps(result) : result.regions ? ofRegions(result, result.regions) : ofOne(result);
