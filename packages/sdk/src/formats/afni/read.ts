import { type Affine, affineFrom, isUsable } from "../affine.js";
import { decodeText, readUnpacked } from "../bytes.js";
import { requireCompanion } from "../companions.js";
import type { Reader } from "../contents.js";
import { damaged, unsupported } from "../faults.js";
import type { Vector3 } from "../layout.js";
import { limits, sizeOf } from "../limits.js";
import type { Encoding, NumberType } from "../numbers.js";
import { checkStack, stackReader } from "../stack.js";
import { Attributes } from "./attributes.js";
import { afniWriter, FROM_DICOM } from "./write.js";

const BRICK_TYPES: NumberType[] = ["uint8", "int16", "int32", "float32", "float64"];
const SECONDS_PER_UNIT = new Map([
  [77_001, 1e-3],
  [77_002, 1],
]);

function affineOf(head: Attributes): Affine {
  const directions = head.required("ORIENT_SPECIFIC", 3);
  const origin = head.required("ORIGIN", 3);
  const steps = head.required("DELTA", 3);
  // Only this attribute can be oblique. Old files lack it.
  const real = head.numbers("IJK_TO_DICOM_REAL");
  const affine = affineFrom((row, column) => {
    const axis = directions.findIndex((direction) => direction >> 1 === row);
    const cardinal = column === 3 ? origin[axis] : column === axis ? steps[axis] : 0;
    return FROM_DICOM[row] * (real ? real[4 * row + column] : cardinal);
  });
  if (!isUsable(affine)) throw damaged(head.name, "its affine is degenerate");
  return affine;
}

function encodingsOf(head: Attributes, count: number): Encoding[] {
  const order = head.strings("BYTEORDER_STRING")?.[0];
  if (order !== "LSB_FIRST" && order !== "MSB_FIRST") throw damaged(head.name, "it gives no byte order");
  const types = head.required("BRICK_TYPES", count);
  const factors = head.numbers("BRICK_FLOAT_FACS") ?? [];
  return Array.from({ length: count }, (_, brick) => {
    const type = BRICK_TYPES[types[brick]];
    if (!type) throw unsupported(head.name, "holds values that are not real numbers", "Convert it with 3dcalc.");
    return { type, littleEndian: order === "LSB_FIRST", slope: factors[brick] || 1 };
  });
}

function secondsPerMap(head: Attributes): number | undefined {
  const unit = SECONDS_PER_UNIT.get(head.numbers("TAXIS_NUMS")?.[2] ?? 0) ?? 0;
  const step = unit * (head.numbers("TAXIS_FLOATS")?.[1] ?? 0);
  return step > 0 ? step : undefined;
}

/** A .HEAD and its .BRIK, in which each sub-brick has a type and a scale factor of its own. */
export const read: Reader = async (source) => {
  const headFile = await requireCompanion(source, "HEAD");
  const head = new Attributes(headFile.name, decodeText(await readUnpacked(headFile, limits.afniHeaderBytes)));
  const sides = head.required("DATASET_DIMENSIONS", 3) as Vector3;
  const [, count] = head.required("DATASET_RANK", 2);
  const shape = [...sides, count];
  const mapLength = sizeOf(head.name, shape) / count;
  checkStack(head.name, mapLength, count);
  const encodings = encodingsOf(head, count);
  const grid = { shape: sides, affine: affineOf(head), oriented: true };
  const maps = stackReader({ source: await requireCompanion(source, "BRIK"), offset: 0, encodings }, mapLength, count);
  const labels = head.strings("BRICK_LABS");
  // AFNI calls unnamed sub-bricks #0, #1 and so on, which must not pass for ids.
  const named = labels?.length === count && !labels.some((label) => /^#\d+$/.test(label));
  return {
    format: "AFNI",
    arrays: [{ name: "image", shape, type: encodings[0].type, rowMajor: false, values: maps }],
    grid,
    asMaps: async () => ({
      layout: { kind: "volume", grid },
      count,
      secondsPerMap: secondsPerMap(head),
      mapNames: named ? labels : undefined,
      maps,
      write: afniWriter(head, grid),
    }),
  };
};
