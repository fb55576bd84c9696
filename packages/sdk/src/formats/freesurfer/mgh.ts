import { affineThrough, isUsable } from "../affine.js";
import { heldForTwoReads, readStart } from "../byte-reader.js";
import { gzip, joinBytes, viewOf } from "../bytes.js";
import type { Maps, Reader } from "../contents.js";
import { Cursor } from "../cursor.js";
import { damaged } from "../faults.js";
import type { Grid, Vector3 } from "../layout.js";
import { sizeOf } from "../limits.js";
import { checkLength, type MapWriter } from "../map-file.js";
import { bytesOf, type NumberType } from "../numbers.js";
import { stackReader } from "../stack.js";
import { wholeSurface } from "../surface.js";

const HEADER_BYTES = 284;
/** The scan parameters that may follow the data. */
const FOOTER_BYTES = 20;
const [INT, FLOAT] = [1, 3];
const TYPES: Record<number, NumberType> = { 0: "uint8", [INT]: "int32", [FLOAT]: "float32", 4: "int16", 10: "uint16" };
/** What nibabel assumes of a file that records none: 1 mm coronal slices about the origin. */
const ASSUMED_GEOMETRY = [1, 1, 1, -1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 0, 0];
const FSAVERAGE_VERTICES = [40_962, 163_842];

/** `geometry` is the voxel sizes, the direction of each axis, and the position of the centre. */
const affineOf = (shape: Vector3, geometry: number[]) =>
  affineThrough(
    (row, column) => geometry[3 + 3 * column + row] * geometry[column],
    shape.map((side) => side / 2),
    geometry.slice(12),
  );

function mghWriter(input: Uint8Array, length: number, packed: boolean): MapWriter {
  return (stem, values) => [
    {
      name: `${stem}.${packed ? "mgz" : "mgh"}`,
      async bytes() {
        checkLength(values, length);
        const header = input.slice();
        // One frame, its type, and no degrees of freedom.
        header.set(bytesOf(Int32Array.of(1, values instanceof Int32Array ? INT : FLOAT, 0), false), 16);
        const file = joinBytes([header, bytesOf(values, false), new Uint8Array(FOOTER_BYTES)]);
        return packed ? gzip(file) : file;
      },
    },
  ];
}

/** MGH and MGZ: volumes, and overlays with one value for each vertex. */
export const read: Reader = async (file) => {
  const source = await heldForTwoReads(file);
  const { name } = source;
  const header = await readStart(source, async (reader) => new Uint8Array(await reader.read(HEADER_BYTES)));
  const cursor = new Cursor(name, header, false);
  const [version, width, height, depth, count, code] = cursor.numbers("int32", 7);
  const type = TYPES[code];
  if (version !== 1 || !type) throw damaged(name, "it does not start with an MGH header");
  const sides: Vector3 = [width, height, depth];
  const shape = count === 1 ? sides : [...sides, count];
  const length = sizeOf(name, shape) / count;
  const maps = stackReader({ source, offset: HEADER_BYTES, encodings: [{ type, littleEndian: false }] }, length, count);

  const goodRas = viewOf(cursor.take(2)).getInt16(0);
  const affine = affineOf(sides, goodRas ? [...cursor.numbers("float32", 15)] : ASSUMED_GEOMETRY);
  const grid: Grid = { shape: sides, affine, oriented: goodRas > 0 && isUsable(affine) };
  // FreeSurfer may fold a long overlay into a few slices.
  const perVertex = sides.includes(length) || (height === 1 && FSAVERAGE_VERTICES.includes(length));

  const asMaps = async (): Promise<Maps> => ({
    layout: perVertex
      ? wholeSurface(name, length)
      : { kind: "volume", grid: isUsable(affine) ? grid : { ...grid, affine: affineOf(sides, ASSUMED_GEOMETRY) } },
    count,
    maps,
    write: mghWriter(header, length, !/\.mgh$/i.test(name)),
  });
  return { format: "MGH", arrays: [{ name: "image", shape, type, rowMajor: false, values: maps }], grid, asMaps };
};
