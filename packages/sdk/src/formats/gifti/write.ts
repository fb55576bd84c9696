import { ascii, deflate } from "../bytes.js";
import { checkLength, type MapWriter } from "../map-file.js";
import { baseName } from "../names.js";
import { bytesOf, typeOf } from "../numbers.js";
import { escapeXml } from "../xml.js";

export const GIFTI_STRUCTURES = new Map([
  ["left", "CortexLeft"],
  ["right", "CortexRight"],
]);

interface Target {
  length: number;
  extension: "func.gii" | "shape.gii";
  structure?: string;
  /** The vertex of each value, when they are not simply all in order. */
  vertices?: Int32Array;
}

const metadata = (key: string, value?: string) =>
  value ? `<MetaData><MD><Name>${key}</Name><Value>${escapeXml(value)}</Value></MD></MetaData>` : "<MetaData/>";

async function dataArray(intent: string, values: Float32Array | Int32Array, title?: string): Promise<string> {
  const data = btoa(ascii(await deflate(bytesOf(values))));
  return `<DataArray Intent="NIFTI_INTENT_${intent}" DataType="NIFTI_TYPE_${typeOf(values).toUpperCase()}"
 ArrayIndexingOrder="RowMajorOrder" Dimensionality="1" Dim0="${values.length}" Encoding="GZipBase64Binary"
 Endian="LittleEndian" ExternalFileName="" ExternalFileOffset="">
${metadata("Name", title)}
<Data>${data}</Data>
</DataArray>`;
}

export const giftiWriter =
  ({ length, extension, structure, vertices }: Target): MapWriter =>
  (stem, values) => [
    {
      name: `${stem}.${extension}`,
      async bytes() {
        checkLength(values, length);
        const arrays = [await dataArray(extension === "shape.gii" ? "SHAPE" : "NONE", values, baseName(stem))];
        if (vertices) arrays.unshift(await dataArray("NODE_INDEX", vertices));
        return new TextEncoder().encode(`<?xml version="1.0" encoding="UTF-8"?>
<GIFTI Version="1.0" NumberOfDataArrays="${arrays.length}">
${metadata("AnatomicalStructurePrimary", GIFTI_STRUCTURES.get(structure ?? "") ?? structure)}
<LabelTable/>
${arrays.join("\n")}
</GIFTI>
`);
      },
    },
  ];
