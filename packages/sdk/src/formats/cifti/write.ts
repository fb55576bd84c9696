import { joinBytes } from "../bytes.js";
import { type Edges, squareOf } from "../edges.js";
import { checkLength, type MapWriter } from "../map-file.js";
import { baseName } from "../names.js";
import { encodeHeader, HEADER_BYTES } from "../nifti/header.js";
import { bytesOf } from "../numbers.js";
import { escapeXml, toXml } from "../xml.js";
import type { Axis } from "./axes.js";

export const CIFTI_EXTENSION = 32;

const INTENTS = {
  dscalar: [3006, "ConnDenseScalar"],
  pscalar: [3008, "ConnParcelScalr"],
  pconn: [3003, "ConnParcels"],
} as const;

function encodeCifti(kind: keyof typeof INTENTS, shape: number[], axes: string, values: Float32Array): Uint8Array {
  const encoder = new TextEncoder();
  const xml = encoder.encode(
    `<?xml version="1.0" encoding="UTF-8"?>\n<CIFTI Version="2"><Matrix>${axes}</Matrix></CIFTI>`,
  );
  const extension = new Uint8Array(Math.ceil((xml.length + 8) / 16) * 16);
  extension.set(bytesOf(Int32Array.of(extension.length, CIFTI_EXTENSION)));
  extension.set(xml, 8);
  const [intent, intentName] = INTENTS[kind];
  const header = encodeHeader(2, "float32", {
    dim: [6, 1, 1, 1, 1, ...shape, 1],
    pixdim: Array(8).fill(1),
    intent: [intent],
    intentName: [...encoder.encode(intentName)],
    dataOffset: [HEADER_BYTES[2] + 4 + extension.length],
  });
  // The byte after the header says that an extension follows.
  header[HEADER_BYTES[2]] = 1;
  return joinBytes([header, extension, bytesOf(values)]);
}

/** Writes a dscalar or a pscalar over the input's own vertices, voxels or parcels. */
export function scalarWriter({ kind, length, element }: Axis): MapWriter {
  const extension = kind === "parcels" ? "pscalar" : "dscalar";
  return (stem, values) => [
    {
      name: `${stem}.${extension}.nii`,
      async bytes() {
        checkLength(values, length);
        const axes = [
          '<MatrixIndicesMap AppliesToMatrixDimension="0" IndicesMapToDataType="CIFTI_INDEX_TYPE_SCALARS">',
          `<NamedMap><MapName>${escapeXml(baseName(stem))}</MapName></NamedMap></MatrixIndicesMap>`,
          toXml(element, { AppliesToMatrixDimension: "1" }),
        ];
        return encodeCifti(extension, [1, length], axes.join(""), new Float32Array(values));
      },
    },
  ];
}

/** Writes a symmetric pconn with NaN on the diagonal. */
export const connectomeWriter =
  ({ length, element }: Axis, edges: Edges): MapWriter =>
  (stem, values) => [
    {
      name: `${stem}.pconn.nii`,
      async bytes() {
        checkLength(values, edges.from.length);
        const matrix = squareOf(edges, new Float32Array(values));
        return encodeCifti("pconn", [length, length], toXml(element, { AppliesToMatrixDimension: "0,1" }), matrix);
      },
    },
  ];
