// Files of ready matrices. One may hold a matrix, a condensed vector, a stack of either, or a model's features.

import { groupPositions } from "../../../collections.js";
import { inputError } from "../../../errors.js";
import { rowMajorOf } from "../../../formats/contents.js";
import type { MapOptions } from "../../../formats/map-file.js";
import { baseName, formatOf } from "../../../formats/names.js";
import type { Source } from "../../../formats/source.js";
import { keyOf } from "../../../formats/tables/cells.js";
import type { TableOptions } from "../../../formats/tables/specs.js";
import { type BareArray, sliceOf } from "../../../study/opening/arrays.js";
import { readBareArray } from "../../../study/opening/open.js";
import { entitiesOf } from "../../../study/people/entities.js";
import { orderIn } from "../align.js";
import type { ModelInput } from "../models.js";
import { conditionsOf, LEAST_CONDITIONS, pairCount, type Rdm } from "../rdm.js";

export type Reading = Omit<TableOptions, "needed"> & MapOptions;

/** With the names of a stack's matrices, where the file gives them. */
export type MatrixFile = BareArray & { names?: string[] };

/** The MATLAB RSA toolbox saves a struct array with the fields RDM, name and color. */
async function readToolboxFile(source: Source): Promise<MatrixFile | undefined> {
  const contents = await (await import("../../../formats/readers.js")).readContents(source, {});
  const stacks = contents.arrays.filter(({ name }) => /^[^.]+\.RDM$/i.test(name));
  if (stacks.length !== 1) return undefined;
  const [stack] = stacks;
  const [variable] = stack.name.split(".");
  const texts = contents.others?.filter(
    ({ name }) => name.startsWith(`${variable}.`) && /^[^.]+(\.\d+)?\.name$/.test(name),
  );
  const names = await Promise.all((texts ?? []).map(async ({ text }) => (await text?.())?.trim() ?? ""));
  const array = { file: source.name, format: contents.format, isText: false, shape: stack.shape };
  return { ...array, values: await rowMajorOf(stack), names: names.every(Boolean) ? names : undefined };
}

export async function readMatrixFile(source: Source, reading: Reading): Promise<MatrixFile> {
  const { name } = source;
  if (["image", "mesh"].includes(formatOf(name))) {
    throw inputError("not-an-rdm", name, `${name} is an image, not a matrix.`, "Give patterns with --maps.");
  }
  const isMatlab = /\.mat$/i.test(name) && reading.array === undefined;
  return (isMatlab && (await readToolboxFile(source))) || readBareArray(source, reading);
}

const withoutExtension = (path: string) => path.replace(/\.[a-z\d]+(\.gz)?$/i, "");

const rowsOf = (values: BareArray["values"], count: number) =>
  Array.from({ length: count }, (_, row) => sliceOf(values, count, "first", row));

/** Its columns may be in another order than its rows. */
function labelledSquare({ file, values, shape: [side], rowNames, columnNames }: MatrixFile): Omit<Rdm, "name"> {
  const rows = rowsOf(values, side);
  const labels = rowNames ?? columnNames;
  // A data frame's own numbering, from 0 or 1, names nothing.
  const isNumbering = (names?: string[]) =>
    names?.every((name, at) => name.replace(/^[VX]/, "") === String(at + Number(!/^[VX]?0$/.test(names[0]))));
  if (isNumbering(rowNames) && !isNumbering(columnNames)) return { values: rows, labels: columnNames };
  if (isNumbering(columnNames)) return { values: rows, labels: isNumbering(rowNames) ? undefined : rowNames };
  if (!rowNames || !columnNames) return { values: rows, labels };
  const across = { name: `the header of ${file}`, conditions: side, labels: columnNames };
  const order = orderIn({ name: "its first column", conditions: side, labels: rowNames }, across, []);
  return { values: rows.map((row) => order.map((column) => row[column])), labels };
}

const isPairCount = (length: number) => Number.isInteger(conditionsOf(length)) && length >= pairCount(LEAST_CONDITIONS);

/** The matrices of a file, and how many successive ones belong to one person. */
function matricesIn(
  array: MatrixFile,
  conditions?: number,
): { matrices: Omit<Rdm, "name">[]; sessions: number; names?: string[] } {
  const { file, values, rowNames, columnNames } = array;
  const sides = array.shape.filter((side) => side > 1);
  const [last, beforeLast] = sides.toReversed();
  const stack = (count: number, axis: "first" | "last", side?: number) =>
    Array.from({ length: count }, (_, at) => {
      const slice = sliceOf(values, count, axis, at);
      return { values: side ? rowsOf(slice, side) : slice };
    });
  if (sides.length < 2) return { matrices: [{ values }], sessions: 1 };
  if (sides.length === 2 && last === beforeLast) {
    return { matrices: [labelledSquare({ ...array, shape: sides })], sessions: 1 };
  }
  if (last === beforeLast && sides.length <= 4) {
    return { matrices: stack(values.length / last ** 2, "first", last), sessions: sides.length === 4 ? sides[1] : 1 };
  }
  if (sides.length === 3 && sides[0] === sides[1]) return { matrices: stack(last, "last", sides[0]), sessions: 1 };
  const fits = (length: number, others: number) =>
    conditions ? length === pairCount(conditions) : isPairCount(length) && (length > others || !isPairCount(others));
  if (sides.length <= 3 && fits(last, sides[0])) {
    return {
      matrices: stack(values.length / last, "first"),
      sessions: sides.length === 3 ? sides[1] : 1,
      names: rowNames,
    };
  }
  if (sides.length === 2 && fits(sides[0], last))
    return { matrices: stack(last, "last"), sessions: 1, names: columnNames };
  const problem = `${file} is a ${array.shape.join(" × ")} array, which is neither square matrices nor their condensed triangles${conditions ? `, nor a row for each of the ${conditions} conditions` : ""}.`;
  throw inputError("not-an-rdm", file, problem, "Save a row and a column for each condition.");
}

/** The shortest endings of the paths that tell the files apart. */
function shortNames(files: readonly MatrixFile[]): string[] {
  const parts = files.map(({ file }) => withoutExtension(file).split("/"));
  const deepest = Math.max(...parts.map(({ length }) => length));
  for (let depth = 1; depth <= deepest; depth++) {
    const names = parts.map((path) => path.slice(-depth).join("/"));
    if (new Set(names).size === names.length) return names;
  }
  const twice = files.find((_, at) => parts.slice(0, at).some((path) => path.join() === parts[at].join()))?.file ?? "";
  throw inputError("duplicate-file", twice, `${twice} is given twice, or in two formats.`, "Give it once.");
}

/** Files of one sub- are that person's sessions, unless another entity, such as roi-, tells them apart. */
function ownersOf(files: readonly MatrixFile[]): Pick<Rdm, "person" | "region">[] {
  const entities = files.map(({ file }) => entitiesOf(file));
  if (!entities.every((own) => own.has("sub"))) return shortNames(files).map((person) => ({ person }));
  shortNames(files);
  const rests = files.map(({ file }) =>
    baseName(withoutExtension(file))
      .replace(/(^|_)(sub|ses|run)-[^_]+/g, "")
      .replace(/^_/, ""),
  );
  const isOneEach = groupPositions(entities.map((own) => keyOf(own.get("sub") ?? ""))).every((own) =>
    own.every((at) => rests[at] === rests[own[0]]),
  );
  return entities.map((own, at) => ({ person: `sub-${own.get("sub")}`, region: isOneEach ? undefined : rests[at] }));
}

/** The toolbox names its matrices "region | person | Session: 1". */
function ownerIn(name: string): Pick<Rdm, "person" | "region"> {
  const [region, ...rest] = name
    .split("|")
    .map((part) => part.trim())
    .filter((part) => !/^session\b/i.test(part));
  return rest.length ? { region, person: rest.join(" ") } : { person: region };
}

export function rdmsIn(files: readonly MatrixFile[]): Rdm[] {
  const owners = ownersOf(files);
  return files.flatMap((array, at) => {
    const { matrices, sessions, names = array.names } = matricesIn(array);
    const file = baseName(array.file);
    if (matrices.length === 1) return { ...matrices[0], name: file, ...owners[at] };
    // A stack in one person's file is that person's sessions.
    const isOwn = entitiesOf(array.file).has("sub");
    const isNamed = names?.length === matrices.length;
    return matrices.map((matrix, index) => {
      const { person, region } = isNamed
        ? ownerIn(names[index])
        : { person: String(Math.floor(index / sessions) + 1), region: undefined };
      const owner = isOwn
        ? owners[at]
        : { person: files.length > 1 ? `${owners[at].person} ${person}` : person, region };
      return { ...matrix, name: `matrix ${index + 1} of ${file}`, ...owner };
    });
  });
}

/** `conditions` tells features, which have a row for each, from a stack of condensed matrices. */
export function modelsIn(files: readonly MatrixFile[], conditions: number): ModelInput[] {
  const stems = files.length ? shortNames(files) : [];
  return files.flatMap((array, at): ModelInput[] => {
    const { shape, values, rowNames, columnNames } = array;
    const name = stems[at];
    const [rows, columns = 1] = shape;
    const isCondensed = [rows, columns].includes(pairCount(conditions));
    if (shape.length <= 2 && rows !== columns && !isCondensed) {
      if (rows === 1 && (columns === conditions || columnNames))
        return [{ name, labels: columnNames, ratings: values }];
      if (rows === conditions || rowNames) return [{ name, labels: rowNames, features: rowsOf(values, rows) }];
    }
    const { matrices, names = array.names } = matricesIn(array, conditions);
    const isNamed = names?.length === matrices.length && new Set(names).size === names.length;
    return matrices.map((matrix, index) => ({
      ...matrix,
      name: isNamed ? names[index] : matrices.length > 1 ? `${name} ${index + 1}` : name,
    }));
  });
}
