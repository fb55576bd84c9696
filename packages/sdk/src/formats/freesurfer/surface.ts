import { readStart } from "../byte-reader.js";
import { readUnpacked } from "../bytes.js";
import { type Contents, inOnePiece, type Reader } from "../contents.js";
import { Cursor } from "../cursor.js";
import { damaged, unsupported } from "../faults.js";
import { decodeNumbers } from "../numbers.js";
import { meshOf } from "../surface.js";
import { curvContents } from "./curv.js";

const [QUADS, TRIANGLES, CURV] = [0xfffffd, 0xfffffe, 0xffffff];
const NEWLINE = 10;

const uint24 = (bytes: Uint8Array, at: number) => (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2];

function triangleSurface(name: string, bytes: Uint8Array): Contents {
  // A line says who made it, and a blank line follows.
  const lineEnd = bytes.indexOf(NEWLINE, 3);
  if (lineEnd < 0) throw damaged(name, "its header is cut short");
  const cursor = new Cursor(name, bytes, false, lineEnd + (bytes[lineEnd + 1] === NEWLINE ? 2 : 1));
  const [vertexCount, triangleCount] = cursor.numbers("int32", 2);
  const points = cursor.numbers("float32", 3 * vertexCount);
  const corners = cursor.numbers("int32", 3 * triangleCount);
  return {
    format: "FreeSurfer surface",
    arrays: [
      { name: "vertices", shape: [vertexCount, 3], type: "float32", rowMajor: true, values: inOnePiece(() => points) },
      {
        name: "triangles",
        shape: [triangleCount, 3],
        type: "int32",
        rowMajor: true,
        values: inOnePiece(() => corners),
      },
    ],
    asMesh: async () => meshOf(name, points, corners),
  };
}

/** Surfaces and curv files, which are told apart by their first three bytes. */
export const read: Reader = async (source) => {
  const { name } = source;
  const magic = uint24(await readStart(source, (reader) => reader.peek(3)), 0);
  // The oldest curv files open with their number of vertices, and hold hundredths.
  const isOldCurv = magic > 0 && source.size === 6 + 2 * magic;
  if (magic < QUADS && !isOldCurv) {
    const fix = "Give NIfTI, Analyze, CIFTI, GIFTI, AFNI, FreeSurfer, NumPy or MATLAB files, with their usual names.";
    throw unsupported(name, "is not in a format that truer reads", fix);
  }
  const bytes = await readUnpacked(source);
  if (magic === TRIANGLES) return triangleSurface(name, bytes);
  const cursor = new Cursor(name, bytes, false, 3);
  if (isOldCurv) {
    const triangleCount = uint24(cursor.take(3), 0);
    const values = decodeNumbers(cursor.take(2 * magic), { type: "int16", littleEndian: false, slope: 0.01 });
    return curvContents(name, values, triangleCount);
  }
  const [vertexCount, triangleCount, valuesEach] = cursor.numbers("int32", 3);
  // Early surfaces of quadrangles share the curv file's first bytes.
  if (magic !== CURV || valuesEach !== 1) {
    throw unsupported(name, "is a surface of quadrangles, or is damaged", "Convert it to GIFTI with mris_convert.");
  }
  return curvContents(name, cursor.numbers("float32", vertexCount), triangleCount);
};
