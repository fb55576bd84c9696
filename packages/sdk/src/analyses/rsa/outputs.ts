// The matrices, maps and tables that go beside the result.
import { edgeLayout } from "../../formats/edges.js";
import type { Artefact } from "../../formats/source.js";
import { tableArtefact } from "../../formats/tables/write.js";
import { firstIntegers } from "../../study/rows.js";
import type { MapSet, Study } from "../../study/study.js";
import { writeFeatures } from "../../study/write.js";
import type { Region } from "./compare/compare.js";
import type { Model } from "./models.js";
import { type Pairs, pairCount, squareOf } from "./rdm.js";
import type { Fit, RsaFields } from "./result.js";

/** What one way of analysing adds to a result. */
export interface Outputs {
  fields: Fit & Partial<RsaFields>;
  maps?: MapSet;
  artefacts: Artefact[];
}

/** Names that are safe in any file system, and distinct even where it ignores case. */
export function fileStems(names: readonly string[]): string[] {
  const stems = names.map((name) => name.replace(/[^\p{L}\p{N}-]+/gu, "_").slice(0, 60) || "_");
  const clash = new Set(stems.map((stem) => stem.toLowerCase())).size < stems.length;
  return clash ? stems.map((stem, at) => `${at + 1}_${stem}`) : stems;
}

export function matrixArtefact(stem: string, labels: readonly string[], pairs: Pairs): Artefact {
  return tableArtefact(`${stem}.tsv`, ["condition", ...labels], () => {
    const [square, side] = [squareOf(pairs), labels.length];
    return labels.map((label, row) => [
      label,
      ...Array.from(square.subarray(row * side, (row + 1) * side), (value) => Number(value.toPrecision(9))),
    ]);
  });
}

/** A row per person and a column per model and region: a table of features, as `correlate` reads them. */
export function peopleArtefact(ids: readonly string[], regions: readonly Region[], fits: readonly Fit[]): Artefact[] {
  const columns = fits.flatMap(({ models }, at) =>
    models.map(({ name, people, r }) => ({
      name: regions.length > 1 ? `${regions[at].name}_${name}` : name,
      values: people ?? [r],
    })),
  );
  const rows = () => ids.map((id, person) => [id, ...columns.map(({ values }) => values[person])]);
  return columns.length
    ? [tableArtefact("people.tsv", ["participant_id", ...columns.map(({ name }) => name)], rows)]
    : [];
}

/** The mean RDM and the models, as values over the pairs of conditions. */
export function matrixMaps(labels: string[], rdm: Pairs, models: readonly Model[]): MapSet {
  const space = {
    layout: edgeLayout(labels.length, "lower", labels),
    elements: firstIntegers(pairCount(labels.length)),
  };
  return { space, layers: { rdm, ...Object.fromEntries(models.map(({ pairs }, m) => [`model_${m + 1}`, pairs])) } };
}

/** Each region painted with its r, for each model. */
export function regionMaps(
  study: Study,
  regions: readonly Region[],
  fits: readonly Fit[],
  alpha: number,
): Omit<Outputs, "fields"> {
  const paint = (values: number[], outside: number) => {
    const map = new Float32Array(study.space.elements.length).fill(outside);
    for (const [at, { features = [] }] of regions.entries()) for (const feature of features) map[feature] = values[at];
    return map;
  };
  const stems = fileStems(fits[0].models.map(({ name }) => name));
  const layers: MapSet["layers"] = {};
  for (const m of stems.keys()) {
    layers[`r_${m + 1}`] = paint(
      fits.map(({ models }) => models[m].r),
      Number.NaN,
    );
    layers[`passed_${m + 1}`] = paint(
      fits.map(({ models }) => Number((models[m].pFwe ?? 2) <= alpha)),
      0,
    );
  }
  const artefacts = stems.flatMap((stem, m) => writeFeatures(study, `${stem}_r`, layers[`r_${m + 1}`]));
  return { maps: { space: study.space, layers }, artefacts };
}
