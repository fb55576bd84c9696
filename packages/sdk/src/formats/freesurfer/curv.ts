import { joinBytes } from "../bytes.js";
import { type Contents, inOnePiece, type Maps } from "../contents.js";
import { sizeOf } from "../limits.js";
import { checkLength, type MapWriter, type NumericArray } from "../map-file.js";
import { bytesOf, typeOf } from "../numbers.js";
import { wholeSurface } from "../surface.js";

const curvWriter =
  (vertexCount: number, triangleCount: number): MapWriter =>
  (stem, values) => [
    {
      name: `${stem}.curv`,
      async bytes() {
        checkLength(values, vertexCount);
        const counts = bytesOf(Int32Array.of(vertexCount, triangleCount, 1), false);
        return joinBytes([Uint8Array.of(255, 255, 255), counts, bytesOf(new Float32Array(values), false)]);
      },
    },
  ];

/** One value for each vertex, with results written as a curv file. */
export const vertexMaps = (name: string, values: NumericArray, triangleCount = 0): Maps => ({
  layout: wholeSurface(name, sizeOf(name, [values.length])),
  count: 1,
  maps: inOnePiece(() => values),
  write: curvWriter(values.length, triangleCount),
});

export const vertexArray = (values: NumericArray) => ({
  name: "values",
  shape: [values.length],
  type: typeOf(values),
  rowMajor: true,
  values: inOnePiece(() => values),
});

export const curvContents = (name: string, values: NumericArray, triangleCount: number): Contents => ({
  format: "FreeSurfer curv",
  arrays: [vertexArray(values)],
  asMaps: async () => vertexMaps(name, values, triangleCount),
});
