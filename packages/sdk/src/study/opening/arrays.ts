// Arrays record no geometry, so their shape must say what they hold.

import { InputError } from "../../errors.js";
import { rowMajorOf, type StoredArray } from "../../formats/contents.js";
import { edgeLayout } from "../../formats/edges.js";
import type { MapFile, NumericArray } from "../../formats/map-file.js";
import type { StudySettings } from "../specs.js";
import { columnWriter, squareWriter, vectorWriter } from "../write.js";
import { edgesOfSquare, notSymmetric, vectorLayout } from "./edges.js";

export interface BareArray {
  file: string;
  format: string;
  /** Results go back as text rather than as .npy. */
  isText: boolean;
  shape: number[];
  /** The last axis runs fastest. */
  values: NumericArray;
  /** Names along the first axis and along the last. */
  rowNames?: string[];
  columnNames?: string[];
}

type Axis = "first" | "last";

/** An array whose values are read only when they are asked for. */
export interface SlicedArray extends Omit<BareArray, "values"> {
  slices(count: number, axis: Axis): AsyncIterable<NumericArray>;
}

const sizeOf = ({ shape }: SlicedArray) => shape.reduce((size, side) => size * side, 1);

const sidesOf = ({ shape }: Pick<BareArray, "shape">) => shape.filter((side) => side !== 1);

const identityOf = ({ file, format }: SlicedArray, count: number) => ({ name: file, format, count, warnings: [] });

function badShape({ file, shape }: SlicedArray, fix: string): InputError {
  const problem = `${file} is a ${shape.join(" × ")} array, which leaves it unclear what its axes are.`;
  return new InputError("array-shape", { culprit: file, problem, fix });
}

export function sliceOf(values: NumericArray, count: number, axis: Axis, index: number): NumericArray {
  const length = values.length / count;
  if (axis === "first") return values.subarray(index * length, (index + 1) * length);
  const slice = new Float64Array(length);
  for (let i = 0; i < length; i++) slice[i] = values[i * count + index];
  return slice;
}

export const sliced = ({ values, ...array }: BareArray): SlicedArray => ({
  ...array,
  async *slices(count, axis) {
    for (let index = 0; index < count; index++) yield sliceOf(values, count, axis, index);
  },
});

/** Whether each slice along this axis lies in one piece in the file. */
export const isInPieces = (array: Pick<StoredArray, "shape" | "rowMajor" | "pieces">, axis: Axis): boolean =>
  Boolean(array.pieces) && (array.rowMajor ? axis === "first" : axis === "last" && sidesOf(array).length === 2);

/** Streams the slices where the file allows, and otherwise reads the array whole. */
export const slicedAsRead = (stored: StoredArray, file: string, format: string): SlicedArray => ({
  file,
  format,
  isText: false,
  shape: stored.shape,
  async *slices(count, axis) {
    if (stored.pieces && isInPieces(stored, axis)) yield* stored.pieces(sizeOf(this) / count);
    else yield* sliced({ ...this, values: await rowMajorOf(stored) }).slices(count, axis);
  },
});

function vectorsFile(
  array: SlicedArray,
  count: number,
  axis: Axis,
  settings: StudySettings,
  names?: string[],
): MapFile {
  const layout = vectorLayout(array.file, sizeOf(array) / count, settings.edgeOrder, names);
  return {
    ...identityOf(array, count),
    layout,
    write: array.isText ? columnWriter(layout) : vectorWriter,
    maps: () => array.slices(count, axis),
  };
}

function squaresFile(array: SlicedArray, count: number, axis: Axis): MapFile {
  const { file, isText, rowNames, columnNames } = array;
  const layout = edgeLayout(Math.sqrt(sizeOf(array) / count), "lower", columnNames ?? rowNames);
  return {
    ...identityOf(array, count),
    layout,
    write: squareWriter(layout, isText ? "tsv" : "npy"),
    async *maps() {
      let number = 0;
      for await (const square of array.slices(count, axis)) {
        number++;
        const edges = edgesOfSquare(square, layout);
        if (typeof edges !== "number") yield edges;
        else throw notSymmetric(count > 1 ? `Matrix ${number} of ${file}` : file, layout, edges);
      }
    },
  };
}

const isSymmetric = (square: NumericArray) =>
  typeof edgesOfSquare(square, edgeLayout(Math.sqrt(square.length), "lower")) !== "number";

/** Whether an array could only be one person's: a vector, or a symmetric matrix. */
export function isOneMap(array: BareArray): boolean {
  const sides = sidesOf(array);
  return sides.length < 2 || (sides.length === 2 && sides[0] === sides[1] && isSymmetric(array.values));
}

/** One person's vector or square matrix. */
export function arrayAsMap(array: SlicedArray, settings: StudySettings): MapFile {
  const sides = sidesOf(array);
  if (sides.length === 2 && sides[0] === sides[1]) return squaresFile(array, 1, "first");
  if (sides.length < 2) {
    return vectorsFile(array, 1, "first", settings, array.shape[0] === 1 ? array.columnNames : array.rowNames);
  }
  throw badShape(array, "Give a vector or a square matrix for each person, or one array that holds everyone.");
}

async function startsSymmetric(array: SlicedArray, count: number, axis: Axis): Promise<boolean> {
  for await (const square of array.slices(count, axis)) return isSymmetric(square);
  return false;
}

async function peopleAxisOf(array: SlicedArray, sides: number[], people: number): Promise<Axis | undefined> {
  const [first, second, third] = sides;
  if (sides.length === 2) {
    if (first === second) return first === people && !array.rowNames ? undefined : "first";
    return second === people && !array.rowNames ? "last" : "first";
  }
  if (first !== third) return second === third ? "first" : "last";
  const byFirst = await startsSymmetric(array, first, "first");
  if (byFirst === (await startsSymmetric(array, first, "last"))) return undefined;
  return byFirst ? "first" : "last";
}

/** Everyone's vectors or square matrices, stacked along the first axis or the last. `people` helps to tell which. */
export async function arrayAsStack(array: SlicedArray, people: number, settings: StudySettings): Promise<MapFile> {
  const sides = sizeOf(array) === people ? [people, 1] : sidesOf(array);
  if (sides.length < 2) return arrayAsMap(array, settings);
  const axis = sides.length > 3 ? "first" : (settings.peopleAxis ?? (await peopleAxisOf(array, sides, people)));
  if (!axis) throw badShape(array, "Say which axis runs over people: --people-axis first or --people-axis last.");
  const [count, ...rest] = axis === "first" ? sides : [...sides].reverse();
  if (rest.length === 2 && rest[0] === rest[1]) return squaresFile(array, count, axis);
  if (rest.length > 1) {
    throw badShape(array, "Give people by features, or a stack of square matrices. Save volumes as NIfTI.");
  }
  const [mapNames, names] =
    axis === "first" ? [array.rowNames, array.columnNames] : [array.columnNames, array.rowNames];
  return { ...vectorsFile(array, count, axis, settings, names), mapNames };
}
