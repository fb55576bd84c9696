import { InputError } from "../errors.js";
import { GB, MB } from "../memory.js";
import { formatCount } from "../wording.js";
import { damaged } from "./faults.js";

/** What a file may hold. Each is checked against what the file claims, before that much memory is taken. */
export const limits = {
  /** A file or an array that is held whole, once decompressed. */
  wholeBytes: 2 * GB - 1,
  /** An image that is read map by map, once decompressed. */
  streamedBytes: 256 * GB,
  /** Voxels or vertices in one map: a 512 × 512 × 512 grid. */
  mapElements: 2 ** 27,
  mapsPerFile: 1_000_000,
  /** One array of a MATLAB v7.3 file. */
  hdf5ArrayBytes: GB,
  /** Time for one call on the HDF5 library: this much, and more for each megabyte of the file. */
  hdf5Seconds: 15,
  hdf5SecondsPerMb: 2,
  /** A sparse matrix is filled in, however small its file. This is a connectome of 5,000 nodes. */
  sparseCells: 25_000_000,
  /** A GIFTI file, or the XML in a CIFTI file. */
  textBytes: 500 * MB,
  xmlTags: 2_000_000,
  afniHeaderBytes: 64 * MB,
  /** Whatever follows the data in a compressed image, which is inflated only to reach the checksum. */
  trailingBytes: 64 * MB,
  axes: 32,
  /** Arrays in one file, counting the members of structs and cells. */
  arraysPerFile: 1_000_000,
  /** Depth of XML elements, and of MATLAB structs and cells. */
  nesting: 32,
} as const;

/** Deflate cannot pack more than this many bytes into one. */
export const MOST_INFLATION = 1032;

export function checkLimit(name: string, found: number, limit: number, unit: string): void {
  if (found <= limit) return;
  throw new InputError("too-large", {
    culprit: name,
    problem: `${name} is past the limit of ${formatCount(limit)} ${unit}.`,
    fix: "Check that it is the right file and is intact. If it is, split it or save it at a lower resolution.",
  });
}

/** The number of values in an array, once its sides are known to be whole numbers from `least` up. */
export function sizeOf(name: string, shape: readonly number[], least = 1): number {
  checkLimit(name, shape.length, limits.axes, "axes");
  if (!shape.every((side) => Number.isSafeInteger(side) && side >= least)) {
    throw damaged(name, `it gives its dimensions as ${shape.join(" × ")}`);
  }
  return shape.includes(0) ? 0 : shape.reduce((product, side) => product * side, 1);
}
