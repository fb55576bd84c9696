import type { Warning } from "../errors.js";
import { findArray } from "./choose-array.js";
import type { MapOptions, NumericArray } from "./map-file.js";
import type { ArrayInfo } from "./read-array.js";
import { readContents } from "./readers.js";
import type { Source } from "./source.js";

/** Of the values after scaling, ignoring NaN. `min` and `max` are null when there is no other value. */
interface Summary {
  min: number | null;
  max: number | null;
  sum: number;
  nanCount: number;
}

export interface FileDescription extends Summary {
  format: string;
  /** The array that `shape`, `dtype` and the summary describe. */
  array: string;
  shape: number[];
  dtype: string;
  /** Voxel indices to RAS+ millimetres, where the file has a grid. */
  affine: number[][] | null;
  /** True when the file does not record its orientation, so that the affine is only a convention. */
  affineAssumed: boolean;
  /** Every array of numbers in the file. */
  arrays: ArrayInfo[];
  warnings: Warning[];
}

function summarise(values: NumericArray) {
  let min = Number.POSITIVE_INFINITY;
  let max = Number.NEGATIVE_INFINITY;
  let sum = 0;
  let nanCount = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (Number.isNaN(value)) nanCount++;
    else sum += value;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return { min, max, sum, nanCount };
}

/** Describes an image, a mesh or an array file by its first array, or by the one that `options.array` names. */
export async function describeFile(source: Source, options: MapOptions = {}): Promise<FileDescription> {
  const contents = await readContents(source, options);
  const { format, grid, arrays, warnings = [] } = contents;
  const { name, shape, type, values } = findArray(source.name, contents, options.array);
  let { min, max, sum, nanCount } = summarise(new Float64Array(0));
  for await (const piece of values()) {
    const part = summarise(piece);
    min = Math.min(min, part.min);
    max = Math.max(max, part.max);
    sum += part.sum;
    nanCount += part.nanCount;
  }
  return {
    format,
    array: name,
    shape,
    dtype: type,
    affine: grid?.affine ?? null,
    affineAssumed: grid?.oriented === false,
    ...(min <= max ? { min, max } : { min: null, max: null }),
    sum,
    nanCount,
    arrays: arrays.map(({ name, shape }) => ({ name, shape })),
    warnings,
  };
}
