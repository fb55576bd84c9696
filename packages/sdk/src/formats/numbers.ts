import { viewOf } from "./bytes.js";
import type { NumericArray } from "./map-file.js";

const arrayTypes = {
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  uint64: BigUint64Array,
  int64: BigInt64Array,
  float16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
};

export type NumberType = keyof typeof arrayTypes;

export const isNumberType = (name: string): name is NumberType => Object.hasOwn(arrayTypes, name);

export const widthOf = (type: NumberType): number => arrayTypes[type].BYTES_PER_ELEMENT;

export const typeOf = (values: NumericArray): NumberType =>
  Object.keys(arrayTypes).find((type) => values instanceof arrayTypes[type as NumberType]) as NumberType;

/** How numbers lie in a file. A value is the stored number × slope + intercept. */
export interface Encoding {
  type: NumberType;
  littleEndian: boolean;
  slope?: number;
  intercept?: number;
}

/** Reverses each number's bytes in place. They must start at a multiple of their width. */
function swapBytes(bytes: Uint8Array, width: number): void {
  if (width === 2) {
    const halves = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
    for (let i = 0; i < halves.length; i++) halves[i] = (halves[i] << 8) | (halves[i] >> 8);
  } else if (width > 2) {
    const view = viewOf(bytes);
    const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
    if (width === 4) for (let i = 0; i < words.length; i++) words[i] = view.getInt32(4 * i);
    else {
      for (let i = 0; i < words.length; i += 2) {
        const high = view.getInt32(4 * i);
        words[i] = view.getInt32(4 * i + 4);
        words[i + 1] = high;
      }
    }
  }
}

function halfFloat(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const finite = exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  const size = exponent < 31 ? finite : fraction ? Number.NaN : Number.POSITIVE_INFINITY;
  return bits & 0x8000 ? -size : size;
}

/** Turns bytes into numbers, with no copy where the bytes allow it. Each call may overwrite the last one's result. */
export function numberDecoder(): (bytes: Uint8Array, encoding: Encoding) => NumericArray {
  let aligned = new Uint8Array(0);
  let converted = new Float64Array(0);
  return (bytes, { type, littleEndian, slope = 1, intercept = 0 }) => {
    const width = widthOf(type);
    let usable = bytes;
    if (width > 1 && (!littleEndian || bytes.byteOffset % width)) {
      if (aligned.length !== bytes.length) aligned = new Uint8Array(bytes.length);
      aligned.set(bytes);
      if (!littleEndian) swapBytes(aligned, width);
      usable = aligned;
    }
    const count = bytes.length / width;
    const stored = new arrayTypes[type](usable.buffer as ArrayBuffer, usable.byteOffset, count);
    const wide = stored instanceof BigInt64Array || stored instanceof BigUint64Array;
    const scaled = slope !== 1 || intercept !== 0;
    if (!wide && !scaled && type !== "float16") return stored;

    if (converted.length !== count) converted = new Float64Array(count);
    const values = converted;
    if (wide) for (let i = 0; i < count; i++) values[i] = Number(stored[i]);
    else if (type === "float16") for (let i = 0; i < count; i++) values[i] = halfFloat(stored[i]);
    else values.set(stored);
    if (scaled) for (let i = 0; i < count; i++) values[i] = values[i] * slope + intercept;
    return values;
  };
}

export const decodeNumbers = (bytes: Uint8Array, encoding: Encoding): NumericArray => numberDecoder()(bytes, encoding);

/** The array's own memory when little-endian, and a copy otherwise. */
export function bytesOf(values: NumericArray, littleEndian = true): Uint8Array {
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  if (littleEndian) return bytes;
  const swapped = bytes.slice();
  swapBytes(swapped, values.BYTES_PER_ELEMENT);
  return swapped;
}

/** Reorders values that run first axis fastest, as in MATLAB, so that the last axis runs fastest. */
export function toRowMajor(values: NumericArray, shape: readonly number[]): NumericArray {
  const sides = shape.filter((side) => side !== 1);
  if (sides.length < 2 || values.length === 0) return values;
  const reordered = new (values.constructor as new (length: number) => NumericArray)(values.length);
  const rows = sides[0];
  const rowLength = values.length / rows;
  // Where each stored column lands within a row.
  let places = Int32Array.of(0);
  let stride = rowLength;
  for (const side of sides.slice(1)) {
    stride /= side;
    const before = places;
    places = new Int32Array(before.length * side);
    for (let i = 0, at = 0; i < side; i++) for (const place of before) places[at++] = place + i * stride;
  }
  // A few columns at a time, so that neither array is walked a cache line per value.
  for (let first = 0; first < rowLength; first += 32) {
    const last = Math.min(first + 32, rowLength);
    for (let row = 0; row < rows; row++) {
      for (let column = first; column < last; column++) {
        reordered[row * rowLength + places[column]] = values[column * rows + row];
      }
    }
  }
  return reordered;
}
