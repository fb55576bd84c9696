import { heldForTwoReads, readStart } from "../byte-reader.js";
import { requireCompanion } from "../companions.js";
import type { Reader } from "../contents.js";
import { damaged } from "../faults.js";
import type { Vector3 } from "../layout.js";
import { sizeOf } from "../limits.js";
import { extensionOf, hemisphereOf } from "../names.js";
import type { Encoding } from "../numbers.js";
import { stackReader } from "../stack.js";
import { wholeSurface } from "../surface.js";
import { analyzeGeometry, calibration } from "./analyze.js";
import { niftiGeometry } from "./geometry.js";
import { HEADER_BYTES, Header } from "./header.js";
import { niftiWriter } from "./write.js";

function encodingOf(header: Header): Encoding {
  const stored = { type: header.type, littleEndian: header.littleEndian };
  const [slope, intercept] = header.get("scaling");
  if (!Number.isFinite(slope) || slope === 0) return header.isNifti ? stored : { ...stored, ...calibration(header) };
  return { ...stored, slope, intercept: Number.isFinite(intercept) ? intercept : 0 };
}

/** By its intent code or, since some writers leave that out, by a matrix that starts at the fifth axis. */
function isCifti(header: Header): boolean {
  const [intent] = header.get("intent");
  const { shape } = header;
  const matrixOnly = header.version === 2 && shape.length > 5 && shape.slice(0, 4).every((side) => side === 1);
  return matrixOnly || (intent >= 3000 && intent < 3100 && shape.length > 5);
}

/** NIfTI-1, NIfTI-2 and Analyze, in one file or a pair. CIFTI is passed on. */
export const read: Reader = async (source, options) => {
  const paired = extensionOf(source.name) !== "nii";
  const first = paired ? await requireCompanion(source, "hdr") : await heldForTwoReads(source);
  const header = await readStart(first, Header.read);
  if (!header.isNifti && (!paired || header.version === 2)) {
    throw damaged(header.name, "its header lacks the NIfTI signature");
  }
  const { shape } = header;
  const size = sizeOf(header.name, shape);
  const [claimedOffset] = header.get("dataOffset");
  if (!(claimedOffset >= 0)) throw damaged(header.name, `its header puts the data at byte ${claimedOffset}`);
  const offset = Math.max(Math.floor(claimedOffset), paired ? 0 : HEADER_BYTES[header.version] + 4);
  const encoding = encodingOf(header);
  if (!paired && isCifti(header)) {
    const { readCifti } = await import("../cifti/read.js");
    return readCifti(first, header, offset, encoding);
  }

  const sides = [shape[0], shape[1] ?? 1, shape[2] ?? 1] as Vector3;
  const mapLength = sizeOf(header.name, sides);
  const count = size / mapLength;
  const data = paired ? await requireCompanion(source, "img") : first;
  const maps = stackReader({ source: data, offset, encodings: [encoding] }, mapLength, count);
  const { grid, warnings, conflict } = header.isNifti
    ? niftiGeometry(header, sides)
    : await analyzeGeometry(source, header, sides, options);

  return {
    format: header.isNifti ? `NIfTI-${header.version}` : "Analyze",
    arrays: [{ name: "image", shape, type: encoding.type, rowMajor: false, values: maps }],
    grid,
    warnings,
    async asMaps() {
      if (conflict) throw conflict;
      // FreeSurfer also saves one value for each vertex as a NIfTI row.
      const perVertex = mapLength === sides[0] && (mapLength > 32_767 || hemisphereOf(source.name));
      const layout = perVertex ? wholeSurface(source.name, mapLength) : { kind: "volume" as const, grid };
      return { layout, count, secondsPerMap: header.secondsPerMap, maps, write: niftiWriter(grid) };
    },
  };
};
