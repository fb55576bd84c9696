import { viewOf } from "../bytes.js";
import { Cursor } from "../cursor.js";
import { damaged } from "../faults.js";
import { sizeOf } from "../limits.js";
import { decodeNumbers, type NumberType, widthOf } from "../numbers.js";
import { type Variables, valueCounter } from "./value.js";

const TYPES: NumberType[] = ["float64", "float32", "int32", "int16", "uint16", "uint8"];
const BIG_ENDIAN = 1000;

/** Each matrix opens with four decimal digits: its byte order, zero, its number type, and full, text or sparse. */
export function readV4(file: string, bytes: Uint8Array): Variables {
  const littleEndian = bytes.length >= 4 && viewOf(bytes).getUint32(0, true) < BIG_ENDIAN;
  const cursor = new Cursor(file, bytes, littleEndian);
  const meet = valueCounter(file);
  const variables: Variables = [];
  while (cursor.left > 0) {
    meet(0);
    const [digits, rows, columns, complex, nameLength] = cursor.numbers("int32", 5);
    const code = littleEndian ? digits : digits - BIG_ENDIAN;
    const type = TYPES[Math.floor(code / 10)];
    if (!type || code % 10 > 2 || complex >>> 1) throw damaged(file, "it is not laid out as a MATLAB file");
    const name = cursor.text(nameLength);
    const shape = [rows, columns];
    const data = cursor.take(sizeOf(file, shape, 0) * widthOf(type) * (1 + complex));
    const what = complex ? "complex numbers" : [undefined, "text", "a version 4 sparse matrix"][code % 10];
    const read = () => decodeNumbers(data, { type, littleEndian });
    variables.push([name, what ? { kind: "other", what } : { kind: "numbers", shape, type, read }]);
  }
  return variables;
}
