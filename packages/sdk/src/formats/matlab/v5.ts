import { ByteReader } from "../byte-reader.js";
import { inflateChunks, viewOf } from "../bytes.js";
import { Cursor } from "../cursor.js";
import { damaged } from "../faults.js";
import { checkLimit, limits, MOST_INFLATION, sizeOf } from "../limits.js";
import type { NumericArray } from "../map-file.js";
import { decodeNumbers, type NumberType, widthOf } from "../numbers.js";
import { sourceOf } from "../source.js";
import { densify, type MatValue, textOfUnits, type Variables, valueCounter } from "./value.js";

const HEADER_BYTES = 128;
const [MATRIX, COMPRESSED] = [14, 15];
const ELEMENT_TYPES: Record<number, NumberType> = {
  1: "int8",
  2: "uint8",
  3: "int16",
  4: "uint16",
  5: "int32",
  6: "uint32",
  7: "float32",
  9: "float64",
  12: "int64",
  13: "uint64",
};

const [CELL, STRUCT, CHAR, SPARSE, DOUBLE, OPAQUE] = [1, 2, 4, 5, 6, 17];
/** The classes from DOUBLE on. */
const NUMBER_CLASSES = ["float64", "float32", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"];
const [LOGICAL, COMPLEX] = [0x200, 0x800];
/** Enough of a matrix for its flags, its dimensions and its name. */
const HEAD_BYTES = 4096;

interface Element {
  type: number;
  data: Uint8Array;
}

interface Head {
  name: string;
  matlabClass: number;
  flags: number;
  shape: number[];
}

function nextElement(cursor: Cursor): Element {
  const tag = cursor.uint32();
  // Up to four bytes can share eight with their tag.
  if (tag >>> 16) return { type: tag & 0xffff, data: cursor.take(4).subarray(0, tag >>> 16) };
  const data = cursor.take(cursor.uint32());
  if (tag !== COMPRESSED) cursor.take(Math.min(-data.length & 7, cursor.left));
  return { type: tag, data };
}

const within = (outer: Cursor, bytes: Uint8Array) => new Cursor(outer.name, bytes, outer.littleEndian);

const corrupt = (cursor: Cursor) => damaged(cursor.name, "one of its variables is corrupt");

function numbersIn(cursor: Cursor, { type: code, data }: Element): NumericArray {
  const type = ELEMENT_TYPES[code];
  if (!type || data.length % widthOf(type)) throw corrupt(cursor);
  return decodeNumbers(data, { type, littleEndian: cursor.littleEndian });
}

const nextNumbers = (cursor: Cursor) => numbersIn(cursor, nextElement(cursor));

const [UINT16, UTF8] = [4, 16];

function nextText(cursor: Cursor): string {
  const { type, data } = nextElement(cursor);
  if (type === UTF8) return new TextDecoder().decode(data);
  return textOfUnits(numbersIn(cursor, { type: type > UTF8 ? UINT16 : type, data }));
}

function nextMatrix(cursor: Cursor): Cursor {
  const { type, data } = nextElement(cursor);
  if (type !== MATRIX) throw corrupt(cursor);
  return within(cursor, data);
}

function readHead(matrix: Cursor): Head {
  // An empty cell or field may be stored as no bytes at all.
  if (matrix.left === 0) return { name: "", matlabClass: DOUBLE, flags: 0, shape: [0, 0] };
  const [flags] = nextNumbers(matrix);
  const matlabClass = flags & 0xff;
  const sides = matlabClass === OPAQUE ? [] : nextNumbers(matrix);
  checkLimit(matrix.name, sides.length, limits.axes, "axes");
  const { data } = nextElement(matrix);
  return { name: within(matrix, data).text(data.length), matlabClass, flags, shape: [...sides] };
}

/** Any value but a cell or a struct. `body` gives what follows its head, and is called only if that is wanted. */
function leafOf(file: string, { matlabClass, flags, shape }: Head, body: () => Promise<Cursor>): MatValue {
  if (matlabClass === CHAR) return { kind: "other", what: "text", text: async () => nextText(await body()) };
  const numberClass = matlabClass === SPARSE ? "float64" : NUMBER_CLASSES[matlabClass - DOUBLE];
  if (!numberClass) return { kind: "other", what: "a MATLAB object" };
  if (flags & COMPLEX) return { kind: "other", what: "complex numbers" };
  const size = sizeOf(file, shape, 0);
  const read = async () => {
    const matrix = await body();
    if (size === 0) return new Float64Array(0);
    const first = nextNumbers(matrix);
    if (matlabClass !== SPARSE) {
      if (first.length !== size) throw corrupt(matrix);
      return first;
    }
    const starts = nextNumbers(matrix);
    const entries = nextElement(matrix);
    // MATLAB stores a byte for each entry of a logical matrix, yet may tag them as doubles.
    const asBytes = flags & LOGICAL && entries.data.length < 8 * starts[starts.length - 1];
    return densify(file, shape, [first, starts, asBytes ? entries.data : numbersIn(matrix, entries)]);
  };
  return { kind: "numbers", shape, type: flags & LOGICAL ? "bool" : numberClass, read };
}

const isContainer = ({ matlabClass }: Head) => matlabClass === CELL || matlabClass === STRUCT;

/** The value whose head has just been read from `matrix`. */
function readValue(matrix: Cursor, head: Head, meet: (depth: number) => void, depth: number): MatValue {
  meet(depth);
  if (!isContainer(head)) {
    const body = matrix.take(matrix.left);
    return leafOf(matrix.name, head, async () => within(matrix, body));
  }
  const size = sizeOf(matrix.name, head.shape, 0);
  const nextValue = () => {
    const member = nextMatrix(matrix);
    return readValue(member, readHead(member), meet, depth + 1);
  };
  if (head.matlabClass === CELL) {
    const items: MatValue[] = [];
    while (items.length < size) items.push(nextValue());
    return { kind: "cell", items };
  }
  const [nameLength] = nextNumbers(matrix);
  const names = within(matrix, nextElement(matrix).data);
  if (names.left > 0 && !(nameLength >= 1)) throw corrupt(matrix);
  const fields: [string, MatValue[]][] = [];
  while (names.left > 0) {
    meet(depth);
    fields.push([names.text(nameLength), []]);
  }
  for (let index = 0; index < size && fields.length > 0; index++)
    for (const [, items] of fields) items.push(nextValue());
  return { kind: "struct", fields };
}

/** Inflates a compressed variable, or only its head. `size` is what the whole of it claims. */
async function unpack(file: Cursor, packed: Uint8Array, headOnly: boolean): Promise<{ matrix: Cursor; size: number }> {
  const chunkSize = headOnly ? HEAD_BYTES : Math.min(packed.length * 4, 4 << 20);
  const chunks = inflateChunks(file.name, sourceOf(file.name, packed).stream(), "deflate", chunkSize);
  const reader = new ByteReader(file.name, chunks, packed.length * MOST_INFLATION, true);
  try {
    const tag = viewOf(await reader.read(8));
    if (tag.getUint32(0, file.littleEndian) !== MATRIX) throw corrupt(file);
    const size = tag.getUint32(4, file.littleEndian);
    if (headOnly) return { matrix: within(file, await reader.peek(Math.min(size, HEAD_BYTES))), size };
    checkLimit(file.name, size, limits.wholeBytes, "bytes in one variable");
    const matrix = within(file, await reader.read(size));
    await reader.verify();
    return { matrix, size };
  } finally {
    await reader.close();
  }
}

/** Versions 5 to 7. A compressed array of numbers is inflated only when it is asked for. */
export async function readV5(name: string, bytes: Uint8Array, littleEndian: boolean): Promise<Variables> {
  const file = new Cursor(name, bytes, littleEndian, HEADER_BYTES);
  const meet = valueCounter(name);
  const variables: Variables = [];
  let heldBytes = 0;
  while (file.left > 0) {
    const { type, data } = nextElement(file);
    if (type !== MATRIX && type !== COMPRESSED) throw corrupt(file);
    const { matrix, size } = type === MATRIX ? { matrix: within(file, data), size: 0 } : await unpack(file, data, true);
    const head = readHead(matrix);
    const body = async () => {
      const whole = (await unpack(file, data, false)).matrix;
      readHead(whole);
      return whole;
    };
    meet(0);
    // MATLAB keeps the insides of its objects in a last variable with no name.
    if (!head.name) continue;
    if (type === MATRIX) variables.push([head.name, readValue(matrix, head, meet, 0)]);
    else if (!isContainer(head)) variables.push([head.name, leafOf(name, head, body)]);
    else {
      heldBytes += size;
      checkLimit(name, heldBytes, limits.wholeBytes, "bytes in its structs and cells");
      variables.push([head.name, readValue(await body(), head, meet, 0)]);
    }
  }
  return variables;
}
