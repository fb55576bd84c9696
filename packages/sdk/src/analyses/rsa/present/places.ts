// Where each model fits: by region, or by sphere.

import type { Block, Section } from "../../../report/presentation.js";
import { placeName } from "../../../study/place-name.js";
import type { MapSet } from "../../../study/study.js";
import { countOf, formatCount, formatP, formatR, pCell, span, withSpan } from "../../../wording.js";
import { tableOf } from "../../table-block.js";
import type { RsaResult, SearchlightModel } from "../result.js";
import { bestFirst, fitSentence, populationOf, symbolOf } from "./words.js";

const MOST_SHOWN = 12;

function brainFigure(result: RsaResult, m: number, name: string, maps?: MapSet, found?: SearchlightModel): Block[] {
  const values = maps?.layers[`r_${m + 1}`];
  if (!maps || !values) return [];
  const caption = `The fit of ${name} in each ${found ? "sphere" : "region"}. What does not pass correction is faded.`;
  const peaks = found?.clusters.map(({ id, peak }) => ({ id, feature: peak.feature })) ?? [];
  const [unit, passed] = [`Fit (${symbolOf(result)})`, maps.layers[`passed_${m + 1}`]];
  return [
    {
      kind: "brain",
      id: `map_${m + 1}`,
      caption,
      space: maps.space,
      values,
      unit,
      passed,
      peaks,
      clusters: maps.layers[`clusters_${m + 1}`],
      focus: found?.peak.feature,
    },
  ];
}

const regionsBy = ({ regions = [] }: RsaResult, m: number) =>
  bestFirst(regions.map((region) => ({ ...region.models[m], region })));

export function regionHeadline(result: RsaResult): string[] {
  const { regions } = result;
  if (!regions?.[0].models.length) return [];
  const bests = regions[0].models.slice(0, 3).map((_, m) => regionsBy(result, m)[0]);
  return [
    ...bests.map((best) => `The best region for ${best.name} is ${best.region.name}: ${fitSentence(result, best)}.`),
    `The best of ${countOf(regions.length, "region")} is likely an overestimate.`,
  ];
}

export const regionSections = (result: RsaResult, maps?: MapSet): Section[] =>
  (result.regions?.[0].models ?? []).map(({ name }, m) => {
    const caption = `95% intervals are over ${populationOf(result)}, and do not allow for picking the best region.`;
    const table = tableOf(`regions_${m + 1}`, caption, regionsBy(result, m), [
      ["Region", ({ region }) => region.name, false],
      [symbolOf(result), ({ r, ci }) => withSpan(r, ci)],
      ["Mantel p", ({ p }) => pCell(p)],
      ["Corrected p", ({ pFwe }) => pCell(pFwe)],
      ["Implied", ({ dimension }) => dimension && withSpan(dimension.r, dimension.ci)],
      ["MDS R²", ({ mds }) => mds && withSpan(mds.adjustedR2, mds.ci)],
      ["Partial r", ({ partial }) => partial && withSpan(partial.r, partial.ci)],
      ["Ceiling", ({ region: { noiseCeiling } }) => noiseCeiling && span([noiseCeiling.lower, noiseCeiling.upper])],
    ]);
    return {
      title: `${name}, by region`,
      blocks: [{ ...table, shown: MOST_SHOWN }, ...brainFigure(result, m, name, maps)],
    };
  });

function searchSentence(result: RsaResult, { name, peak, survivors }: SearchlightModel): string {
  const passing = peak.pFwe === null ? "" : ` ${countOf(survivors, "centre passes", "centres pass")} correction.`;
  const p = peak.pFwe === null ? "" : `, corrected p ${formatP(peak.pFwe)}`;
  return `The peak for ${name} is at ${placeName(peak)}: ${symbolOf(result)} = ${formatR(peak.r)}${p}.${passing}`;
}

export function searchlightHeadline(result: RsaResult): string[] {
  if (!result.searchlight) return [];
  const { centres, failed, meanSize, models, test } = result.searchlight;
  const speaksFor = {
    people: " The test speaks for other people, with these conditions.",
    conditions: " The test speaks for this person alone.",
    none: "",
  };
  return [
    `Computed ${countOf(centres, "sphere")} of about ${Math.round(meanSize)} features${failed ? `; ${formatCount(failed)} could not be` : ""}.`,
    ...models.slice(0, 3).map((model) => searchSentence(result, model)),
    `The search inflates a peak.${speaksFor[test]}`,
  ];
}

export const searchlightSections = (result: RsaResult, maps?: MapSet): Section[] =>
  (result.searchlight?.models ?? []).map((model, m) => {
    const table = tableOf(
      `clusters_${m + 1}`,
      "Clusters of sphere centres. A peak as found is inflated by the search.",
      model.clusters,
      [
        ["#", ({ id }) => String(id)],
        ["Centres", ({ size }) => formatCount(size)],
        ["Peak", ({ peak }) => placeName(peak), false],
        ["Region", ({ peak }) => peak.label, false],
        ["As found", ({ peak }) => formatR(peak.r)],
        ["Corrected", ({ peak: { corrected } }) => corrected && withSpan(corrected.r, corrected.ci)],
        ["Corrected p", ({ pFwe }) => pCell(pFwe)],
        ["Survives", ({ survives }) => (survives ? "yes" : "no"), false],
      ],
    );
    const blocks: Block[] = [
      { kind: "text", text: searchSentence(result, model), detail: m < 3 },
      ...brainFigure(result, m, model.name, maps, model),
      ...(model.clusters.length ? [{ ...table, locates: `map_${m + 1}`, shown: MOST_SHOWN }] : []),
    ];
    return { title: `Where ${model.name} fits`, blocks };
  });
