import type { Warning } from "../errors.js";
import type { Layout } from "./layout.js";
import type { Artefact } from "./source.js";

export type NumericArray =
  Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

/** Writes one value per element of a layout as `stem` plus the format's extension, with NaN for missing. */
export type MapWriter = (stem: string, values: Float32Array | Int32Array) => Artefact[];

/** An opened file of maps, in any format. */
export interface MapFile {
  name: string;
  format: string;
  layout: Layout;
  /** How many maps it holds: 1 for a 3D image, more for a stack. */
  count: number;
  /** Names that the file gives its maps, which may be participant ids. */
  mapNames?: string[];
  /** The repetition time, when the file is a series and records it. */
  secondsPerMap?: number;
  /** Names of integer values, when the file is an atlas that carries them. */
  labels?: Map<number, string>;
  warnings: Warning[];
  /** Each map in turn, scaled and in element order. An array is read-only, and lasts only until the loop moves on. */
  maps(): AsyncIterable<NumericArray>;
  /** Writes results in this file's own space and format. */
  write: MapWriter;
}

export interface MapOptions {
  /** The side that the first axis of an Analyze image runs towards. */
  analyzeX?: "left" | "right";
  /** The array to take from a .npz or .mat file that holds several. */
  array?: string;
}

/** A writer that is handed the wrong number of values would make a file that opens and is wrong. */
export function checkLength(values: NumericArray, expected: number): void {
  if (values.length !== expected) throw new RangeError(`Expected ${expected} values to write, not ${values.length}.`);
}
