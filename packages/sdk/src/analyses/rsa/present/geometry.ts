// The matrices themselves, and their map.

import type { Block, Section } from "../../../report/presentation.js";
import type { MapSet } from "../../../study/study.js";
import { capitalised, countOf, formatPercent, formatR, pCell, withSpan } from "../../../wording.js";
import { tableOf } from "../../table-block.js";
import { squareOf } from "../rdm.js";
import type { RsaResult } from "../result.js";
import { bestFirst, DISTANCE_NAMES } from "./words.js";

const MOST_DRAWN = 6;

function matrixBlocks({ labels, models, subjects, settings }: RsaResult, maps?: MapSet): Block[] {
  if (!maps?.layers.rdm) return [];
  const figure = (id: string, caption: string, unit: string): Block[] =>
    maps.layers[id] ? [{ kind: "matrix", id, caption, unit, labels, values: squareOf(maps.layers[id]) }] : [];
  const unit = capitalised(settings.distance ? DISTANCE_NAMES[settings.distance] : "dissimilarity");
  const drawn = bestFirst(models.map((model, m) => ({ ...model, id: `model_${m + 1}` }))).slice(0, MOST_DRAWN);
  return [
    ...figure("rdm", subjects > 1 ? `The mean RDM of ${subjects} people.` : "The RDM.", unit),
    ...drawn.flatMap(({ id, name }) => figure(id, `The model ${name}.`, "Predicted dissimilarity")),
  ];
}

function mdsBlocks({ mds, labels, models, subjects }: RsaResult): Block[] {
  if (!mds) return [];
  const { x, y, groups, shares, dimensions } = mds;
  const [xAxis, yAxis] = [0, 1].map((at) => `Dimension ${at + 1} (${formatPercent(shares[at] ?? 0)})`);
  const caption = `Classical MDS of the ${subjects > 1 ? "mean " : ""}RDM. Conditions with like patterns lie close together.`;
  const held = formatPercent(shares.slice(0, dimensions).reduce((sum, share) => sum + share));
  const about = `How much of a model's own dimension lies in the first ${countOf(dimensions, "MDS dimension")}, which hold ${held} of the variance. R is on the scale of a correlation between dimensions.`;
  const effects = bestFirst(models).flatMap(({ name, mds }) => (mds ? { name, ...mds } : []));
  const table = tableOf("mds", about, effects, [
    ["Model", ({ name }) => name, false],
    ["Its dimensions", ({ dimensions }) => String(dimensions)],
    ["Adjusted R²", ({ adjustedR2, ci }) => withSpan(adjustedR2, ci)],
    ["R", ({ adjustedR2 }) => formatR(Math.sqrt(Math.max(0, adjustedR2)))],
    ["p", ({ p }) => pCell(p)],
  ]);
  return [...(effects.length ? [table] : []), { kind: "map", id: "mds", caption, xAxis, yAxis, x, y, labels, groups }];
}

export const geometrySections = (result: RsaResult, maps?: MapSet): Section[] => [
  { title: "Dimensions by MDS", blocks: mdsBlocks(result) },
  { title: "The matrices", blocks: matrixBlocks(result, maps), detail: true },
];
