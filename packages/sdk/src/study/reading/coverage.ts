// Which elements are analysed.

import { InputError, type Warning } from "../../errors.js";
import { elementCount, type Layout } from "../../formats/layout.js";
import { countOf, countOfFeatures, formatPercent, listOf } from "../../wording.js";
import { featureKind } from "../place.js";
import { elementsOf, heldByAtLeast, intersect, type Runs, sizeOf, subtract, unite, wholeRange } from "../runs.js";
import type { Collection, NamedMap } from "./collection.js";
import { isImage } from "./packer.js";

/** The most of the common features that one map may cost. */
export const MOST_LOST = 0.1;
/** Less of a typical map than this, and the loss is worth a warning. */
const USUAL_SHARE = 0.75;

export const countFeatures = (layout: Layout, count: number): string => countOfFeatures(count, featureKind({ layout }));

export const allMaps = ({ maps, paired = [] }: Collection): NamedMap[] => [...maps, ...paired];

/** Where each of the collection's maps has data. */
export function coverageOfEach(collection: Collection, zeroIsData: boolean): Runs[] {
  const allowed = collection.mask?.runs ?? wholeRange(elementCount(collection.layout));
  const maps = allMaps(collection);
  if (zeroIsData) return maps.map(({ gaps }) => subtract(allowed, gaps));
  const outlines = maps.map(({ runs }) => runs);
  if (maps.every(({ measuredZeros }) => !measuredZeros.length)) return outlines;
  // A narrow fold of the background is surrounded by values too, but it is zero in most people.
  const usual = heldByAtLeast(outlines, Math.ceil(maps.length / 2));
  return maps.map(({ runs, measuredZeros }) => unite(runs, intersect(measuredZeros, usual)));
}

/** For each set, how many more elements all would have in common without it. */
export function soleLosses(sets: readonly Runs[]): number[] {
  if (sets.length < 2) return sets.map(() => 0);
  const after = [...sets];
  for (let i = sets.length - 2; i >= 0; i--) after[i] = intersect(sets[i], after[i + 1]);
  let before: Runs | undefined;
  return sets.map((set, i) => {
    const others = before && after[i + 1] ? intersect(before, after[i + 1]) : (before ?? after[i + 1]);
    before = before ? intersect(before, set) : set;
    return sizeOf(others) - sizeOf(after[0]);
  });
}

const LEAVE_OUT = "Check it, or leave that person out with --where or by removing their row.";
const IF_ZERO_IS_DATA = " If zero is a measurement in these maps, give --min-people.";

function refuseCostlyMaps(collection: Collection, each: Runs[], common: number, zeroIsData: boolean): void {
  const maps = allMaps(collection);
  const sizes = each.map(sizeOf);
  if (common > 0 && sizes.every((size) => common >= (1 - MOST_LOST) * size)) return;
  const fix = LEAVE_OUT + (zeroIsData ? "" : IF_ZERO_IS_DATA);
  const empty = maps.filter((_, i) => sizes[i] === 0).map((map) => map.name);
  if (empty.length) {
    const problem = `${listOf(empty, 4)} ${empty.length > 1 ? "are" : "is"} empty: every value is ${zeroIsData ? "" : "zero or "}missing.`;
    throw new InputError("empty-map", { culprit: empty[0], problem, fix });
  }
  const losses = soleLosses(each);
  const most = losses.reduce((a, b) => Math.max(a, b));
  if (most > MOST_LOST * (common + most)) {
    const { name } = maps[losses.indexOf(most)];
    const shared = countFeatures(collection.layout, common + most);
    const problem = `${name} has no data in ${formatPercent(most / (common + most))} of the ${shared} that all the other maps cover.`;
    throw new InputError("poor-coverage", { culprit: name, problem, fix });
  }
  if (common > 0) return;
  throw new InputError("no-features", {
    culprit: "--maps",
    problem: `No ${featureKind(collection)} has data in every map.`,
    fix: `Run truer inspect on the study to see what each map covers.${zeroIsData ? "" : IF_ZERO_IS_DATA}`,
  });
}

export function namesAt(layout: Layout, runs: Runs): string {
  const names = layout.kind === "list" ? layout.names : undefined;
  return names ? `: ${listOf(Array.from(elementsOf(runs), (element) => names[element]))}` : "";
}

function lossWarnings(collection: Collection, each: Runs[], common: Runs): Warning[] {
  const { layout, mask } = collection;
  if (!isImage(layout)) {
    const lost = subtract(mask?.runs ?? wholeRange(elementCount(layout)), common);
    const message = `Left out ${countFeatures(layout, sizeOf(lost))} with a missing value${namesAt(layout, lost)}.`;
    return lost.length ? [{ code: "incomplete-features", message }] : [];
  }
  const bySize = allMaps(collection)
    .map(({ label }, i) => ({ label, size: sizeOf(each[i]) }))
    .sort((a, b) => a.size - b.size);
  const share = sizeOf(common) / bySize[bySize.length >> 1].size;
  if (share >= USUAL_SHARE) return [];
  const smallest = listOf(bySize.slice(0, 3).map(({ label }) => label));
  const message = `Only ${formatPercent(share)} of a typical map has data in everyone and is analysed. The maps that cover least are ${smallest}.`;
  return [{ code: "low-coverage", message }];
}

/** What every map covers. Stops when one map is to blame for much of what is lost. */
export function commonCoverage(collection: Collection, zeroIsData: boolean, warnings: Warning[]): Runs {
  const each = coverageOfEach(collection, zeroIsData);
  const common = each.reduce(intersect);
  refuseCostlyMaps(collection, each, sizeOf(common), zeroIsData);
  warnings.push(...lossWarnings(collection, each, common));
  return common;
}

/** Places marked in fewer people have little power, and their chance extremes would set the corrected threshold. */
export const defaultMinPeople = (people: number): number =>
  Math.max(Math.ceil(people / 20), Math.min(5, Math.ceil(people / 4)));

export function nonZeroIn({ maps, paired, layout }: Collection, covered: Runs, minPeople: number): Runs {
  const sets = maps.map(({ runs }, person) => (paired ? unite(runs, paired[person].runs) : runs));
  const kept = intersect(covered, heldByAtLeast(sets, minPeople));
  if (kept.length) return kept;
  throw new InputError("no-features", {
    culprit: "--min-people",
    problem: `No ${featureKind({ layout })} is non-zero in ${minPeople} or more of the ${countOf(maps.length, "person", "people")}.`,
    fix: "Give a lower --min-people.",
  });
}
