import { decodeText, readUnpacked } from "../bytes.js";
import { type Contents, inOnePiece, type Reader, rowMajorOf, wholeOf } from "../contents.js";
import { damaged, unsupported } from "../faults.js";
import type { Layout } from "../layout.js";
import { limits } from "../limits.js";
import { hemisphereOf } from "../names.js";
import { toRowMajor } from "../numbers.js";
import { checkStack } from "../stack.js";
import { indicesBelow, meshOf, wholeSurface } from "../surface.js";
import { childrenOf, labelsOf, metadataOf, readXml } from "../xml.js";
import { type DataArray, dataArrayOf, externalReader } from "./data-array.js";
import { GIFTI_STRUCTURES, giftiWriter } from "./write.js";

const GEOMETRY = ["pointset", "triangle", "node_index"];

/** A vector is one map, even when stored as a row. A matrix has a map in each column. */
function mapsIn({ shape }: DataArray): { length: number; count: number } {
  const size = shape.reduce((product, side) => product * side);
  const length = shape[0] === 1 ? size : shape[0];
  return { length, count: size / length };
}

async function* eachMap(arrays: DataArray[]) {
  for (const array of arrays) {
    const { length, count } = mapsIn(array);
    const stored = await wholeOf(array);
    const values = array.rowMajor ? toRowMajor(stored, [count, length]) : stored;
    for (let index = 0; index < count; index++) yield values.subarray(index * length, (index + 1) * length);
  }
}

export const read: Reader = async (source) => {
  const { name } = source;
  const root = readXml(name, decodeText(await readUnpacked(source, limits.textBytes)), "GIFTI");
  const elements = childrenOf(root, "DataArray");
  const readExternal = externalReader(source);
  const arrays = elements.map((element, index) => dataArrayOf(name, element, index, readExternal));
  const [points, triangles, nodes] = GEOMETRY.map((wanted) => arrays.find(({ intent }) => intent === wanted));
  const data = arrays.filter(({ intent }) => !GEOMETRY.includes(intent));

  const named = [root, ...elements]
    .map((element) => metadataOf(element, "AnatomicalStructurePrimary"))
    .find((value) => value && !/^(invalid|unknown)$/i.test(value));
  const structure = [...GIFTI_STRUCTURES].find(([, long]) => long.toLowerCase() === named?.toLowerCase())?.[0] ?? named;
  const side = hemisphereOf(name);
  const contents: Contents = { format: "GIFTI", arrays };
  if (side && structure && GIFTI_STRUCTURES.has(structure) && side !== structure) {
    const message = `${name} is named for the ${side} hemisphere but says that it is the ${structure}, and was read so.`;
    contents.warnings = [{ code: "hemisphere-conflict", message }];
  }

  if (points && triangles) {
    contents.asMesh = async () => {
      if ([points, triangles].some(({ shape }) => shape.length !== 2 || shape[1] !== 3)) {
        throw damaged(name, "its vertices and triangles do not come in threes");
      }
      return meshOf(name, await rowMajorOf(points), await rowMajorOf(triangles), structure);
    };
  }
  if (data.length === 0) return contents;

  contents.asMaps = async () => {
    const { length } = mapsIn(data[0]);
    if ([...data, nodes ?? data[0]].some((array) => mapsIn(array).length !== length)) {
      throw unsupported(name, "holds arrays of different lengths", "Save each in a file of its own.");
    }
    const count = data.reduce((sum, array) => sum + mapsIn(array).count, 0);
    checkStack(name, length, count);
    // Decoding the first array shows that its length is real before a layout that long is made.
    const first = await wholeOf(data[0]);
    const decoded = data.with(0, { ...data[0], values: inOnePiece(() => first) });
    // AFNI lists the vertices that have data, and not how many the mesh has.
    const vertices =
      nodes && indicesBelow(name, "its vertices", (await wholeOf(nodes)).subarray(0, length), limits.mapElements);
    const known = structure ?? side;
    const layout: Layout = vertices
      ? {
          kind: "surface",
          parts: [
            { structure: known ?? "unknown", vertexCount: vertices.reduce((a, b) => Math.max(a, b)) + 1, vertices },
          ],
        }
      : wholeSurface(name, length, structure);
    const titles = data.flatMap(({ title }) => title ?? []);
    const extension = /\.shape\.gii(\.gz)?$/i.test(name) ? "shape.gii" : "func.gii";
    return {
      layout,
      count,
      mapNames: titles.length === count ? titles : undefined,
      labels: labelsOf(data[0].intent === "label" || !data[0].type.startsWith("float") ? root : undefined),
      maps: () => eachMap(decoded),
      write: giftiWriter({ length, extension, structure: known, vertices }),
    };
  };
  return contents;
};
