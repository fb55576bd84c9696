import { InputError } from "../errors.js";
import type { Vector3 } from "../formats/layout.js";
import { baseName } from "../formats/names.js";
import type { Source } from "../formats/source.js";
import { badOption } from "../registry/options.js";
import { listOf, nearest } from "../wording.js";
import { type Atlas, loadAtlas, nameOfLabel } from "./atlas.js";
import { distanceBetween } from "./grid.js";
import { readOverlay, unknownSides, valuesOnSpace } from "./on-space.js";
import { fitsPattern } from "./opening/feature-names.js";
import { partsOf } from "./parts.js";
import { featureKind, positionIn } from "./place.js";
import { firstIntegers } from "./rows.js";
import type { StudySettings } from "./specs.js";
import type { Space } from "./study.js";

/** A region that was chosen before the scores were seen. */
export interface Roi {
  name: string;
  /** Ascending, and never empty. */
  features: Int32Array;
}

const badRoi = (problem: string, fix: string) => new InputError("bad-roi", { culprit: "--roi", problem, fix });

function sphereOn(space: Space, text: string): Roi {
  const numbers = text
    .replace(/^sphere:/i, "")
    .replaceAll("−", "-")
    .split(",")
    .map((part) => (part.trim() ? Number(part) : Number.NaN));
  if (numbers.length !== 4 || !numbers.every(Number.isFinite) || numbers[3] <= 0) {
    throw badOption("roi", text, "a centre and a radius in mm, such as sphere:-42,20,28,8");
  }
  const parts = partsOf(space);
  if (parts.some(({ grid }) => grid?.oriented === false)) {
    throw unknownSides("--roi", "A sphere cannot be placed in maps that do not record left and right.");
  }
  if (!parts.length || parts.some(({ grid, mesh }) => !grid && !mesh)) {
    throw badRoi(
      "A sphere cannot be placed in maps without coordinates.",
      "For surfaces, give --mesh. Otherwise name the features.",
    );
  }
  const [centre, radius] = [numbers.slice(0, 3) as Vector3, numbers[3]];
  const features: number[] = [];
  for (const part of parts) {
    for (let feature = part.first; feature < part.end; feature++) {
      if (distanceBetween(positionIn(part, feature) as Vector3, centre) <= radius + 1e-4) features.push(feature);
    }
  }
  return { name: `a sphere of radius ${radius} mm at (${centre.join(", ")})`, features: Int32Array.from(features) };
}

/** Named features are regions of their own. */
function ownAtlas({ layout, elements }: Space): Atlas {
  const names = layout.kind === "list" ? layout.names : undefined;
  if (!names)
    throw badRoi(
      "--roi names a region, and there is no atlas to find it in.",
      "Give --atlas, a mask file, or sphere:x,y,z,radius.",
    );
  return {
    name: "the features",
    labels: elements.map((element) => element + 1),
    names: Object.fromEntries(Array.from(elements, (element) => [element + 1, names[element]])),
  };
}

function regionOf(atlas: Atlas, text: string): Roi {
  const labels = [...new Set(atlas.labels)].filter(Boolean).sort((a, b) => a - b);
  const nameOf = (label: number) => nameOfLabel(atlas, label);
  const fitting = (wanted: string) =>
    labels.filter((label) => String(label) === wanted || fitsPattern(nameOf(label), wanted));
  // Some names have commas of their own.
  const wishes = fitting(text).length ? [text] : text.split(",").map((part) => part.trim());
  const chosen = new Set(
    wishes.flatMap((wanted) => {
      const found = fitting(wanted);
      if (found.length) return found;
      const meant = /^\d+$/.test(wanted) ? undefined : nearest(wanted, labels.map(nameOf));
      const fix = meant ? `Did you mean "${meant}"?` : `The regions are ${listOf(labels.map(nameOf))}.`;
      throw badRoi(`Where the maps have data, there is no region "${wanted}" in ${atlas.name}.`, fix);
    }),
  );
  const features = firstIntegers(atlas.labels.length).filter((feature) => chosen.has(atlas.labels[feature]));
  return { name: listOf([...chosen].map(nameOf), 4), features };
}

async function maskOn(space: Space, sources: readonly Source[], settings: StudySettings): Promise<Roi> {
  const values = valuesOnSpace(await readOverlay(sources, settings), space);
  const features = firstIntegers(values.length).filter((feature) => Boolean(values[feature]));
  return { name: listOf(sources.map((source) => baseName(source.name))), features };
}

/** The features inside a mask, "sphere:x,y,z,radius", or regions of the atlas by name, pattern or number. */
export async function resolveRoi(
  roi: readonly Source[] | string,
  space: Space,
  atlas?: Atlas,
  settings: StudySettings = {},
): Promise<Roi> {
  let found: Roi;
  if (typeof roi !== "string") found = await maskOn(space, roi, settings);
  else found = /^sphere:/i.test(roi) ? sphereOn(space, roi) : regionOf(atlas ?? ownAtlas(space), roi);
  if (found.features.length) return found;
  throw badRoi(
    `No analysed ${featureKind(space)} lies in ${found.name}.`,
    "Check that the region and the maps are in the same space.",
  );
}

/** The region as it was given: by its files, or else in words. */
export const roiGiven = (sources: { roi?: Source[] }, settings: { roi?: string }) =>
  sources.roi?.length ? sources.roi : settings.roi;

/** The atlas and the region that an analysis was given, on its features. */
export async function loadRegions(
  sources: Parameters<typeof loadAtlas>[0] & { roi?: Source[] },
  space: Space,
  settings: StudySettings & { roi?: string },
): Promise<{ atlas?: Atlas; roi?: Roi }> {
  const atlas = await loadAtlas(sources, space, settings);
  const given = roiGiven(sources, settings);
  return { atlas, roi: given === undefined ? undefined : await resolveRoi(given, space, atlas, settings) };
}
