// Which features of the scans are analysed.
import { InputError } from "../../../errors.js";
import { elementCount, type Layout } from "../../../formats/layout.js";
import { baseName } from "../../../formats/names.js";
import type { Source } from "../../../formats/source.js";
import type { Sources } from "../../../registry/analysis.js";
import { type Atlas, loadAtlas } from "../../../study/atlas.js";
import { readOnSpace, valuesOnSpace } from "../../../study/on-space.js";
import { readMask } from "../../../study/reading/mask.js";
import { firstIntegers } from "../../../study/rows.js";
import type { StudySettings } from "../../../study/specs.js";
import type { Space } from "../../../study/study.js";
import type { extractInputs } from "../descriptor.js";

export type RegionSources = Pick<Sources<typeof extractInputs>, "mask" | "atlas" | "atlasNames">;

/** Where at least half of the brain masks that fMRIPrep leaves beside the runs agree. */
async function ownMasks(runs: readonly Source[], whole: Space): Promise<Uint8Array> {
  const votes = new Int32Array(whole.elements.length);
  for (const bold of runs) {
    const name = baseName(bold.name).replace(/(?:_desc-[^_]+)?_bold\./i, "_desc-brain_mask.");
    const mask = name === baseName(bold.name) ? undefined : await bold.sibling?.(name);
    if (!mask) {
      const problem = `No mask is given, and ${bold.name} has no brain mask beside it.`;
      throw new InputError("missing-option", { culprit: "--mask", problem, fix: "Give --mask or --atlas." });
    }
    const values = await readOnSpace(mask, whole);
    for (let element = 0; element < votes.length; element++) if (values[element]) votes[element]++;
  }
  return Uint8Array.from(votes, (count) => Number(2 * count >= runs.length));
}

/**
 * The mask decides; without one the atlas does, and without either the runs' own masks, or a whole surface.
 * With `parcelsOnly`, features that the atlas leaves out are never kept.
 */
export async function chooseFeatures(
  layout: Layout,
  sources: RegionSources,
  settings: StudySettings,
  { runs = [], parcelsOnly = false }: { runs?: readonly Source[]; parcelsOnly?: boolean },
): Promise<{ space: Space; atlas?: Atlas }> {
  const whole = { layout, elements: firstIntegers(elementCount(layout)) };
  const mask = sources.mask?.length ? await readMask(sources.mask, settings) : undefined;
  const atlas = await loadAtlas(sources, whole, settings);
  const hasOwn = !mask && !atlas && layout.kind === "volume" && runs.length > 0;
  const inside = mask ? valuesOnSpace(mask, whole) : hasOwn ? await ownMasks(runs, whole) : atlas?.labels;
  const elements = whole.elements.filter(
    (element) => (!inside || inside[element]) && !(parcelsOnly && atlas?.labels[element] === 0),
  );
  const labels = atlas && elements.map((element) => atlas.labels[element]);
  if (!elements.length || labels?.every((label) => !label)) {
    throw new InputError("mask-overlap", {
      culprit: mask?.name ?? "--mask",
      problem: `No part of the images lies inside ${mask?.name ?? "the masks"}${atlas ? ` and ${atlas.name}` : ""}.`,
      fix: "Check that they are all in the same space.",
    });
  }
  return { space: { layout, elements }, atlas: atlas && labels && { ...atlas, labels } };
}
