import { assumedAffine, mirrorX } from "../affine.js";
import type { Vector3 } from "../layout.js";
import type { MapOptions } from "../map-file.js";
import type { Geometry } from "./geometry.js";
import type { Header } from "./header.js";

/** Where the header has no scale factor, SPM2 maps the range of stored numbers onto the calibrated range. */
export function calibration(header: Header): { slope?: number; intercept?: number } {
  const [highest, lowest] = header.numbersAt(124, "float32", 2);
  const [storedHighest, storedLowest] = header.numbersAt(140, "int32", 2);
  const slope = (highest - lowest) / (storedHighest - storedLowest);
  return Number.isFinite(slope) && slope !== 0 ? { slope, intercept: lowest - slope * storedLowest } : {};
}

export async function analyzeGeometry(header: Header, shape: Vector3, { analyzeX }: MapOptions): Promise<Geometry> {
  // SPM keeps the origin, counted from 1, in the header's `originator` text.
  const origin = header.numbersAt(253, "int16", 3);
  const hasOrigin = origin.some(Boolean) && origin.every((at, axis) => at > -shape[axis] && at < 2 * shape[axis]);
  const assumed = assumedAffine(shape, header.voxelSizes, hasOrigin ? origin.map((at) => at - 1) : undefined);
  const affine = analyzeX === "right" ? mirrorX(assumed) : assumed;
  return { grid: { shape, affine, oriented: analyzeX !== undefined }, warnings: [] };
}
