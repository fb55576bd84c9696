import { damaged } from "./faults.js";
import type { Layout, Mesh } from "./layout.js";
import type { NumericArray } from "./map-file.js";
import { hemisphereOf } from "./names.js";

/** Every vertex of one mesh. Where the file names no structure, its name may. */
export function wholeSurface(name: string, vertexCount: number, named?: string): Layout {
  const vertices = new Int32Array(vertexCount);
  for (let vertex = 0; vertex < vertexCount; vertex++) vertices[vertex] = vertex;
  return { kind: "surface", parts: [{ structure: named ?? hemisphereOf(name) ?? "unknown", vertexCount, vertices }] };
}

/** The values as indices, once each is known to be below `count`. `what` names them in an error. */
export function indicesBelow(name: string, what: string, values: NumericArray, count: number): Int32Array {
  const indices = new Int32Array(values);
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] === values[i] && indices[i] >= 0 && indices[i] < count) continue;
    throw damaged(name, `${what} include number ${values[i]}, but there are only ${count}`);
  }
  return indices;
}

export function meshOf(name: string, coordinates: NumericArray, corners: NumericArray, named?: string): Mesh {
  if (!coordinates.every(Number.isFinite)) throw damaged(name, "some of its vertices have no position");
  const triangles = indicesBelow(name, "the vertices of its triangles", corners, coordinates.length / 3);
  const structure = named ?? hemisphereOf(name);
  return { coordinates: new Float32Array(coordinates), triangles, ...(structure && { structure }) };
}
