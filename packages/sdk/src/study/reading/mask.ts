import { InputError } from "../../errors.js";
import type { Layout } from "../../formats/layout.js";
import { baseName } from "../../formats/names.js";
import type { Source } from "../../formats/source.js";
import { formatPercent } from "../../wording.js";
import { voxelVolumeMm3 } from "../grid.js";
import { gather } from "../lookup.js";
import { lookupOnto, type Overlay, readOverlay } from "../on-space.js";
import { type Runs, sizeOf } from "../runs.js";
import type { StudySettings } from "../specs.js";
import type { Collection } from "./collection.js";
import type { Packer } from "./packer.js";

export interface Mask {
  name: string;
  /** Where it is non-zero, on the layout of the maps. */
  runs: Runs;
  /** How many of their elements it would hold if they reached everywhere. */
  fullSize: number;
}

/** Shares of the mask, or of the data if that is smaller, that must lie in the other. */
const LEAST_OVERLAP = 0.25;
const USUAL_OVERLAP = 0.7;

export async function readMask(sources: readonly Source[], settings: StudySettings): Promise<Overlay> {
  const overlay = await readOverlay(sources, settings);
  if (overlay.values.some(Boolean)) return overlay;
  const problem = `The mask ${overlay.name} is empty: every value is zero or NaN.`;
  throw new InputError("empty-mask", { culprit: overlay.name, problem, fix: "Give a mask that is non-zero inside." });
}

export function maskOn(layout: Layout, { name, layout: own, values }: Overlay, packer: Packer): Mask {
  const lookup = lookupOnto(name, own, layout);
  const whole = packer.outline(values);
  const runs = lookup ? packer.outline(gather(values, lookup)) : whole;
  if (own.kind !== "volume" || layout.kind !== "volume") return { name, runs, fullSize: sizeOf(runs) };
  return { name, runs, fullSize: (sizeOf(whole) * voxelVolumeMm3(own.grid)) / voxelVolumeMm3(layout.grid) };
}

/** A small region inside the data is fine, and so is a thin slab of data inside the mask. Little of either is not. */
export function checkOverlap({ mask, maps, warnings }: Collection, zeroIsData: boolean): void {
  if (!mask) return;
  const inside = sizeOf(mask.runs);
  let share = 0;
  for (const { runs, gaps, extent, blank } of maps) {
    const [shared, whole] = zeroIsData ? [inside - sizeOf(gaps), extent + blank] : [sizeOf(runs), extent];
    // A map with no data at all is reported as that.
    if (whole) share = Math.max(share, shared / Math.min(whole, mask.fullSize) || 0);
  }
  if (share >= USUAL_OVERLAP || maps.every((map) => !map.extent)) return;
  const problem = `The mask ${baseName(mask.name)} and the maps overlap by only ${formatPercent(share)} of the smaller of the two.`;
  const fix = "Check that both are in the same space.";
  if (share < LEAST_OVERLAP) throw new InputError("mask-overlap", { culprit: mask.name, problem, fix });
  warnings.push({ code: "mask-overlap", message: `${problem} ${fix}` });
}
