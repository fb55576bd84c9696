import { type Contents, inOnePiece, type OtherValue, rowMajorOf, type StoredArray } from "../contents.js";
import { damaged } from "../faults.js";
import { checkLimit, limits, sizeOf } from "../limits.js";
import type { NumericArray } from "../map-file.js";

export interface MatNumbers {
  kind: "numbers";
  shape: number[];
  type: string;
  /** Column-major. */
  read(): NumericArray | Promise<NumericArray>;
}

/** A MATLAB value, whichever version of the format held it. */
export type MatValue =
  | MatNumbers
  | { kind: "cell"; items: MatValue[] }
  /** Each field has one value for each element of the struct array. */
  | { kind: "struct"; fields: [name: string, values: MatValue[]][] }
  | ({ kind: "other" } & Omit<OtherValue, "name">);

export type Variables = [name: string, value: MatValue][];

/** MATLAB keeps text as UTF-16 code units. */
export const textOfUnits = (units: NumericArray): string => new TextDecoder("utf-16le").decode(Uint16Array.from(units));

/** Call for each value that is met, with its depth. */
export function valueCounter(file: string): (depth: number) => void {
  let count = 0;
  return (depth) => {
    checkLimit(file, depth, limits.nesting, "levels of nesting");
    checkLimit(file, ++count, limits.arraysPerFile, "arrays");
  };
}

/** Fills in a sparse matrix. Column c has the entries from starts[c] up to starts[c + 1]. */
export function densify(file: string, shape: number[], [rows, starts, entries]: NumericArray[]): Float64Array {
  const [height, width] = shape;
  checkLimit(file, height * width, limits.sparseCells, "cells in a sparse matrix");
  const corrupt = () => damaged(file, "one of its sparse matrices is corrupt");
  if (shape.length !== 2 || starts.length !== width + 1 || starts[0] !== 0) throw corrupt();
  const values = new Float64Array(height * width);
  for (let column = 0; column < width; column++) {
    if (!(starts[column] <= starts[column + 1] && starts[column + 1] <= entries.length)) throw corrupt();
    for (let at = starts[column]; at < starts[column + 1]; at++) {
      if (!(rows[at] >= 0 && rows[at] < height)) throw corrupt();
      values[column * height + rows[at]] = entries[at];
    }
  }
  return values;
}

const arrayOf = (name: string, { shape, type, read }: MatNumbers): StoredArray => ({
  name,
  shape,
  type,
  rowMajor: false,
  values: inOnePiece(read),
});

/** Items of one shape as one array, with a new first axis. */
function stacked(file: string, name: string, items: MatValue[]): StoredArray[] {
  if (items.length < 2 || !items.every((item) => item.kind === "numbers")) return [];
  const [{ shape, type }] = items;
  if (items.some((item) => item.shape.join() !== shape.join())) return [];
  const single = items.every((item) => item.type === "float32");
  const read = async () => {
    const length = sizeOf(file, shape, 0);
    checkLimit(file, items.length * length * (single ? 4 : 8), limits.wholeBytes, "bytes in one array");
    const values = new (single ? Float32Array : Float64Array)(items.length * length);
    for (const [index, item] of items.entries()) values.set(await rowMajorOf(arrayOf(name, item)), index * length);
    return values;
  };
  return [{ name, shape: [items.length, ...shape], type, rowMajor: true, values: inOnePiece(read) }];
}

/** Gives every array a dotted name. Elements are counted from 1, as in MATLAB. */
export function contentsOf(file: string, format: string, variables: Variables): Contents {
  const arrays: StoredArray[] = [];
  const others: OtherValue[] = [];
  const visit = (name: string, value: MatValue): void => {
    if (value.kind === "numbers") arrays.push(arrayOf(name, value));
    else if (value.kind === "other") others.push({ name, what: value.what, text: value.text });
    else if (value.kind === "cell") {
      for (const [index, item] of value.items.entries()) visit(`${name}.${index + 1}`, item);
      arrays.push(...stacked(file, name, value.items));
    } else {
      for (const [field, items] of value.fields) {
        for (const [index, item] of items.entries()) {
          visit(items.length > 1 ? `${name}.${index + 1}.${field}` : `${name}.${field}`, item);
        }
        arrays.push(...stacked(file, `${name}.${field}`, items));
      }
    }
  };
  for (const [name, value] of variables) visit(name, value);
  return { format, arrays, others };
}
