import { InputError } from "../errors.js";
import { listOf, nearest } from "../wording.js";
import type { Contents, StoredArray } from "./contents.js";
import { unsupported } from "./faults.js";

export const listArrayNames = (arrays: readonly StoredArray[]): string =>
  listOf(arrays.map(({ name, shape }) => `${name} (${shape.join(" × ") || "one number"})`));

/** The array called `wanted`, or else the first that holds anything. */
export function findArray(file: string, { arrays, others = [] }: Contents, wanted?: string): StoredArray {
  const found =
    wanted === undefined
      ? (arrays.find(({ shape }) => !shape.includes(0)) ?? arrays[0])
      : arrays.find(({ name }) => name === wanted);
  if (found) return found;

  const other = others.find(({ name }) => wanted === undefined || name === wanted);
  const fix = "Save the values as a plain array of real numbers.";
  if (other) throw unsupported(file, `holds ${other.what} in ${other.name}`, fix);
  if (wanted === undefined || arrays.length === 0) throw unsupported(file, "holds no array of numbers", fix);
  const names = arrays.map(({ name }) => name);
  const near = nearest(wanted, names.slice(0, 1000));
  throw new InputError("unknown-array", {
    culprit: wanted,
    problem: `${file} has no array called ${wanted}.`,
    fix: `${near ? `Did you mean ${near}? ` : ""}It holds ${listArrayNames(arrays)}.`,
  });
}
