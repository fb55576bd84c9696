import { type Affine, assumedAffine, mirrorX } from "../affine.js";
import { findCompanion } from "../companions.js";
import type { Vector3 } from "../layout.js";
import type { MapOptions } from "../map-file.js";
import type { Source } from "../source.js";
import type { Geometry } from "./geometry.js";
import type { Header } from "./header.js";

/** Where the header has no scale factor, SPM2 maps the range of stored numbers onto the calibrated range. */
export function calibration(header: Header): { slope?: number; intercept?: number } {
  const [highest, lowest] = header.numbersAt(124, "float32", 2);
  const [storedHighest, storedLowest] = header.numbersAt(140, "int32", 2);
  const slope = (highest - lowest) / (storedHighest - storedLowest);
  return Number.isFinite(slope) && slope !== 0 ? { slope, intercept: lowest - slope * storedLowest } : {};
}

function headerAffine(header: Header, shape: Vector3): Affine {
  // SPM keeps the origin, counted from 1, in the header's `originator` text.
  const origin = header.numbersAt(253, "int16", 3);
  const hasOrigin = origin.some(Boolean) && origin.every((at, axis) => at > -shape[axis] && at < 2 * shape[axis]);
  return assumedAffine(shape, header.voxelSizes, hasOrigin ? origin.map((at) => at - 1) : undefined);
}

/** The side that the voxel axis nearest to x runs towards, which is nearly always the first axis. */
function sideOf([xSteps]: Affine): "left" | "right" {
  const longest = xSteps.slice(0, 3).reduce((best, step) => (Math.abs(step) > Math.abs(best) ? step : best));
  return longest < 0 ? "left" : "right";
}

/** An SPM .mat beside the pair has the last word, then `analyzeX`. With neither, the side is unknown. */
export async function analyzeGeometry(
  source: Source,
  header: Header,
  shape: Vector3,
  { analyzeX }: MapOptions,
): Promise<Geometry> {
  const matFile = await findCompanion(source, "mat");
  const spm = matFile && (await (await import("./spm-mat.js")).readSpmMat(matFile));
  if (spm?.sided) {
    const side = sideOf(spm.affine);
    const message = `${matFile?.name} says that x runs to the ${side}, so --analyze-x was not applied to its image.`;
    const warnings = analyzeX && analyzeX !== side ? [{ code: "analyze-x-ignored", message }] : [];
    return { grid: { shape, affine: spm.affine, oriented: true }, warnings };
  }
  const assumed = spm ? mirrorX(spm.affine) : headerAffine(header, shape);
  const affine = analyzeX && analyzeX !== sideOf(assumed) ? mirrorX(assumed) : assumed;
  return { grid: { shape, affine, oriented: analyzeX !== undefined }, warnings: [] };
}
