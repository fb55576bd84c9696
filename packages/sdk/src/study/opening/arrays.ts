// Arrays record no geometry, so their shape must say what they hold.
import { InputError } from "../../errors.js";
import type { MapFile, NumericArray } from "../../formats/map-file.js";
import type { StudySettings } from "../specs.js";
import { columnWriter, squareWriter, vectorWriter } from "../write.js";
import { edgeLayout, edgesOfSquare, notSymmetric, vectorLayout } from "./edges.js";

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

const sidesOf = ({ shape }: BareArray) => shape.filter((side) => side !== 1);

const identityOf = ({ file, format }: BareArray, count: number) => ({ name: file, format, count, warnings: [] });

function badShape({ file, shape }: BareArray, fix: string): InputError {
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

function vectorsFile(array: BareArray, count: number, axis: Axis, settings: StudySettings, names?: string[]): MapFile {
  const layout = vectorLayout(array.file, array.values.length / count, settings.edgeOrder, names);
  return {
    ...identityOf(array, count),
    layout,
    write: array.isText ? columnWriter(layout) : vectorWriter,
    async *maps() {
      for (let index = 0; index < count; index++) yield sliceOf(array.values, count, axis, index);
    },
  };
}

function squaresFile(array: BareArray, count: number, axis: Axis): MapFile {
  const { file, isText, values, rowNames, columnNames } = array;
  const layout = edgeLayout(Math.sqrt(values.length / count), "lower", columnNames ?? rowNames);
  return {
    ...identityOf(array, count),
    layout,
    write: squareWriter(layout, isText ? "tsv" : "npy"),
    async *maps() {
      for (let index = 0; index < count; index++) {
        const edges = edgesOfSquare(sliceOf(values, count, axis, index), layout);
        if (typeof edges !== "number") yield edges;
        else throw notSymmetric(count > 1 ? `Matrix ${index + 1} of ${file}` : file, layout, edges);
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
export function arrayAsMap(array: BareArray, settings: StudySettings): MapFile {
  const sides = sidesOf(array);
  if (sides.length === 2 && sides[0] === sides[1]) return squaresFile(array, 1, "first");
  if (sides.length < 2) {
    return vectorsFile(array, 1, "first", settings, array.shape[0] === 1 ? array.columnNames : array.rowNames);
  }
  throw badShape(array, "Give a vector or a square matrix for each person, or one array that holds everyone.");
}

function peopleAxisOf(array: BareArray, sides: number[], people: number): Axis | undefined {
  const [first, second, third] = sides;
  if (sides.length === 2) {
    if (first === second) return first === people && !array.rowNames ? undefined : "first";
    return second === people && !array.rowNames ? "last" : "first";
  }
  if (first !== third) return second === third ? "first" : "last";
  const fitting = (["first", "last"] as const).filter((axis) => isSymmetric(sliceOf(array.values, first, axis, 0)));
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** Everyone's vectors or square matrices, stacked along the first axis or the last. `people` helps to tell which. */
export function arrayAsStack(array: BareArray, people: number, settings: StudySettings): MapFile {
  const sides = array.values.length === people ? [people, 1] : sidesOf(array);
  if (sides.length < 2) return arrayAsMap(array, settings);
  const axis = sides.length > 3 ? "first" : (settings.peopleAxis ?? peopleAxisOf(array, sides, people));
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
